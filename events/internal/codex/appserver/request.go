package appserver

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/reentry/reentry/events/internal/codex/format"
)

// requests says what each request of the client does. A handler returns what to do
// with the response, since nothing counts until the server has agreed.
var requests = map[string]func(*process, *body) func(response *message){
	"initialize":           (*process).initialize,
	"thread/start":         (*process).open,
	"thread/resume":        (*process).open,
	"thread/fork":          (*process).open,
	"turn/start":           (*process).startTurn,
	"turn/steer":           (*process).send,
	"review/start":         (*process).requestTurn,
	"thread/shellCommand":  (*process).requestTurn,
	"thread/compact/start": (*process).compact,
	"thread/rollback":      (*process).undo,
	"thread/revert":        (*process).undo,
	"thread/queue/add":     (*process).queue,
	"thread/queue/update":  (*process).keepQueued,
	"thread/queue/start":   (*process).keepQueued,
	"thread/queue/delete":  (*process).unqueue,
	"thread/delete":        (*process).delete,
	"thread/goal/set":      (*process).setGoal,
}

// The server's version follows the client's name: "my-client/0.153.4 (Debian 12; x86_64) ...".
var agentVersion = regexp.MustCompile(`/(\d+\.\d+\.\d+\S*)`)

func (p *process) initialize(*body) func(*message) {
	return func(m *message) {
		if found := agentVersion.FindStringSubmatch(m.body.UserAgent); found != nil {
			p.version = found[1]
		}
	}
}

func (p *process) open(*body) func(*message) {
	return func(m *message) {
		opened := m.body.Thread
		if opened.ID == "" {
			return
		}
		isNew := p.threads[opened.ID] == nil || len(p.threads[opened.ID].Steps) == 0
		thread := p.hold(opened.ID).Thread
		if last := thread.Steps[len(thread.Steps)-1]; last.Action == Load && len(opened.Turns) > 0 {
			last.Turn = opened.Turns[len(opened.Turns)-1].ID
		}
		if !isNew {
			return
		}
		thread.Steps[0].Ref = opened.ForkedFrom
		if opened.Ephemeral {
			p.add(thread, Step{Action: Unstore, Reason: ReasonEphemeral})
		}
		for _, turn := range opened.Turns {
			for _, item := range turn.Items {
				if item.Type == "userMessage" {
					p.add(thread, Step{Action: Prompt, Turn: turn.ID, Text: format.Text(item.Content), Reason: ReasonInherited})
				}
			}
		}
	}
}

func (p *process) requestTurn(params *body) func(*message) {
	h := p.held[params.ThreadID]
	if h == nil {
		return func(*message) {}
	}
	h.requested = true
	return func(m *message) {
		if m.refused() {
			h.requested, h.compacting = false, false
		}
	}
}

func (p *process) compact(params *body) func(*message) {
	if h := p.held[params.ThreadID]; h != nil {
		h.compacting = true
	}
	return p.requestTurn(params)
}

func (p *process) startTurn(params *body) func(*message) {
	requested, sent := p.requestTurn(params), p.send(params)
	return func(m *message) {
		requested(m)
		sent(m)
	}
}

// send puts the step where the request is, because the input can be delivered
// before the response is written.
func (p *process) send(params *body) func(*message) {
	thread := p.thread(params.ThreadID)
	step := p.add(thread, Step{ID: p.newID("input"), Text: format.Text(params.Input)})
	thread.unrecorded = append(thread.unrecorded, step)
	return func(m *message) {
		if m.refused() {
			thread.unrecorded = slices.DeleteFunc(thread.unrecorded, func(s *Step) bool { return s == step })
		} else if step.Text != "" {
			step.Action, step.Turn = Send, m.body.Turn.ID+m.body.TurnID
		}
	}
}

func (p *process) queue(params *body) func(*message) {
	thread := p.thread(params.ThreadID)
	step := p.add(thread, Step{ID: p.newID("input"), Text: format.Text(params.Input)})
	if h := p.held[thread.ID]; h != nil && h.running != nil {
		step.Turn = h.running.Turn
	}
	clientID := params.ClientID
	thread.queued[clientID] = step
	return func(m *message) {
		if m.refused() {
			delete(thread.queued, clientID)
			return
		}
		step.Action = Queue
		thread.queued[m.body.Queued.ID] = step
	}
}

// keepQueued schedules a message anew: the user has edited or started it, so it no
// longer belongs to the turn during which it was queued.
func (p *process) keepQueued(params *body) func(*message) {
	thread := p.thread(params.ThreadID)
	queued := thread.queued[params.QueuedID]
	if queued == nil {
		return func(*message) {}
	}
	step := p.add(thread, Step{ID: queued.ID, Text: cmp.Or(format.Text(params.Input), queued.Text)})
	return func(m *message) {
		if !m.refused() {
			step.Action = Queue
		}
	}
}

func (p *process) unqueue(params *body) func(*message) {
	thread := p.thread(params.ThreadID)
	queued := thread.queued[params.QueuedID]
	return func(m *message) {
		if !m.refused() && queued != nil {
			p.add(thread, Step{Action: Withdraw, ID: queued.ID})
		}
	}
}

func (p *process) delete(params *body) func(*message) {
	id := params.ThreadID
	return func(m *message) {
		if !m.refused() {
			p.deleted(id)
		}
	}
}

// setGoal makes the goal the user's own, whichever turn first made it.
func (p *process) setGoal(params *body) func(*message) {
	thread := p.thread(params.ThreadID)
	return func(m *message) {
		if !m.refused() {
			thread.goal = nil
			p.updateGoal(thread, "", &m.body)
		}
	}
}

// undo puts the step where the response is: a revert first ends the running turn.
func (p *process) undo(params *body) func(*message) {
	id, asked := params.ThreadID, p.time
	step := Step{Action: RollBack, ID: p.newID("undo"), Turns: params.NumTurns}
	if params.BeforeTurnID != "" {
		step.Action, step.Turn = Revert, params.BeforeTurnID
	}
	return func(m *message) {
		if left := m.body.Thread.Turns; m.refused() {
			step.Action = RefuseUndo
		} else if step.Action == RollBack && len(left) > 0 {
			step.Turn = left[len(left)-1].ID
		} else if step.Action == Revert {
			_, step.Ref = format.RolloutIDs(m.body.Thread.Path)
		}
		if step.Action != RefuseUndo {
			p.hold(id) // Only a loaded thread can be undone, though the log may start later.
		}
		p.add(p.thread(id), step).Time = asked
	}
}

func (p *process) newID(kind string) string { return fmt.Sprintf("%s-%s.%d", kind, p.name, p.line) }
