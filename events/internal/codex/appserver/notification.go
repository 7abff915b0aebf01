package appserver

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/shell"
)

// notifications says what each notification of the server does.
var notifications = map[string]func(*process, *body){
	"turn/started":              (*process).turnStarted,
	"turn/completed":            (*process).turnCompleted,
	"item/started":              (*process).itemStarted,
	"item/completed":            (*process).itemCompleted,
	"hook/completed":            (*process).hookCompleted,
	"thread/tokenUsage/updated": (*process).usageUpdated,
	"thread/deleted":            func(p *process, b *body) { p.deleted(b.ThreadID) },
	"thread/closed":             func(p *process, b *body) { p.release(b.ThreadID, true) },
	"thread/archived":           func(p *process, b *body) { p.release(b.ThreadID, true) },
	"thread/goal/updated":       func(p *process, b *body) { p.updateGoal(p.thread(b.ThreadID), b.TurnID, b) },
	"thread/goal/cleared":       func(p *process, b *body) { p.thread(b.ThreadID).goal = nil },
}

func (p *process) turnStarted(b *body) {
	h := p.hold(b.ThreadID)
	h.running = p.add(h.Thread, Step{Action: StartTurn, Turn: b.Turn.ID})
	switch {
	case h.compacting:
		h.running.Reason = ReasonManual
	case p.hasRequests && !h.requested && h.goal != nil && !h.paused:
		h.running.Reason, h.running.Ref = ReasonGoal, h.goal.ID
	}
	h.requested, h.compacting, h.prompts = false, false, 0
}

func (p *process) turnCompleted(b *body) {
	h := p.hold(b.ThreadID)
	p.add(h.Thread, Step{Action: EndTurn, Turn: h.startedAs(b.Turn.ID), OK: b.Turn.Status == "completed"})
	h.running = nil
	h.unrecorded = slices.DeleteFunc(h.unrecorded, func(s *Step) bool { return s.Turn == b.Turn.ID })
}

// hookCompleted withdraws the input that a hook has kept from the model. The client is told of that.
func (p *process) hookCompleted(b *body) {
	blocks := b.Hook.Event == "userPromptSubmit" && b.Hook.Status == "blocked" ||
		b.Hook.Status == "stopped" && (b.Hook.Event == "userPromptSubmit" || b.Hook.Event == "sessionStart")
	if !blocks {
		return
	}
	thread := p.thread(b.ThreadID)
	if blocked := thread.takeUnrecorded(b.TurnID); blocked != nil {
		p.add(thread, Step{Action: Withdraw, ID: blocked.ID})
	}
}

// takeUnrecorded removes and returns the oldest input that waits for a turn, or nil.
// Input has no turn until its request is answered.
func (t *Thread) takeUnrecorded(turn string) *Step {
	i := slices.IndexFunc(t.unrecorded, func(s *Step) bool { return s.Turn == turn || s.Turn == "" })
	if i < 0 {
		return nil
	}
	step := t.unrecorded[i]
	t.unrecorded = t.unrecorded[i+1:]
	return step
}

// usageUpdated reports each response once. The server repeats the last on a resume, and after a compaction.
func (p *process) usageUpdated(b *body) {
	thread, last := p.thread(b.ThreadID), b.Usage.Last
	if h := p.held[b.ThreadID]; h != nil && h.running != nil && b.Usage.Total.Total != thread.spent && last.Input > 0 {
		p.addWork(b.ThreadID, Step{Action: Usage, Turn: h.running.Turn, Usage: format.Usage{Input: last.Input, Output: last.Output}}, "")
	}
	thread.spent = b.Usage.Total.Total
}

func (p *process) deleted(id string) {
	if thread := p.threads[id]; thread != nil && len(thread.Steps) > 0 && !thread.isDeleted {
		thread.isDeleted = true
		p.add(thread, Step{Action: Unstore, Reason: ReasonDeleted})
	}
}

// startedAs returns the id that a turn was started with. A review starts with the id of
// the subagent's turn, and goes on under its own.
func (h *holding) startedAs(turn string) string {
	if turn == h.review && h.running != nil {
		return h.running.Turn
	}
	return turn
}

func (p *process) itemStarted(b *body) {
	if b.Item.isCall() {
		step := Step{Action: Call, ID: b.Item.ID, Turn: p.hold(b.ThreadID).startedAs(b.TurnID), Name: cmp.Or(b.Item.Tool.Text(), b.Item.Type)}
		text := b.Item.Command.Text()
		step.Effect = !shell.OnlyReads(text) && format.HasEffect(step.Name, string(b.Item.Arguments))
		if text != "" {
			step.Arguments = map[string]any{"command": text}
		} else {
			_ = b.Item.Arguments.Decode(&step.Arguments) // Some calls have none.
		}
		p.addWork(b.ThreadID, step, text)
	}
}

func (p *process) itemCompleted(b *body) {
	h := p.hold(b.ThreadID)
	step := Step{ID: b.Item.ID, Turn: h.startedAs(b.TurnID)}
	switch {
	case b.Item.Type == "enteredReviewMode":
		h.review = b.TurnID
	case b.Item.Type == "userMessage":
		p.prompt(b)
	case b.Item.Type == "contextCompaction":
		step.Action = Compact
		p.add(h.Thread, step)
	case b.Item.Type == "agentMessage":
		step.Action = Reply
		p.addWork(b.ThreadID, step, b.Item.Text.Text())
	case b.Item.isCall():
		step.Action, step.OK = Result, b.Item.Status.Text() == "completed"
		if b.Item.Status.Text() == "declined" {
			step.Reason = ReasonDenied
		}
		p.addWork(b.ThreadID, step, cmp.Or(b.Item.Output.Text(), format.Text(b.Item.Parts), format.Text(b.Item.Result)))
	}
}

func (i *item) isCall() bool {
	switch i.Type {
	case "commandExecution", "fileChange", "mcpToolCall", "dynamicToolCall", "collabAgentToolCall":
		return true
	}
	return false
}

func (p *process) addWork(id string, step Step, text string) {
	if thread := p.hold(id).Thread; p.wantsWork(id) {
		step.Text = text
		p.add(thread, step)
	}
}

// prompt also tells, after the fact, what started the turn.
func (p *process) prompt(b *body) {
	h := p.hold(b.ThreadID)
	step := Step{Action: Prompt, Turn: h.startedAs(b.TurnID), Text: format.Text(b.Item.Content)}
	if b.TurnID == h.review && h.review != "" {
		step.Reason = ReasonReview
	} else if h.running == nil {
		// The log began in the middle of the turn, as a rotated one may.
		h.running, h.prompts = p.add(h.Thread, Step{Action: StartTurn, Turn: b.TurnID}), 0
	}
	if h.running != nil && h.prompts == 0 {
		h.running.Reason, h.running.Ref = "", ""
		if queued := h.queued[b.Item.ClientID]; queued != nil && b.Item.ClientID != "" {
			h.running.Reason, h.running.Ref = ReasonQueue, queued.ID
		}
	}
	h.takeUnrecorded(b.TurnID)
	h.prompts++
	step.Position = h.prompts
	p.add(h.Thread, step)
}

// updateGoal notes a goal when its objective is new. Later updates only count its use.
func (p *process) updateGoal(thread *Thread, turn string, b *body) {
	thread.paused = b.Goal.Status != "active"
	if thread.goal == nil || thread.goal.Text != b.Goal.Objective {
		thread.goal = p.add(thread, Step{Action: SetGoal, ID: p.newID("goal"), Turn: turn, Text: b.Goal.Objective})
	}
}
