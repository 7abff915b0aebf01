package codex

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// traffic is a thread's part of the app-server logs, and how far it has been taken.
type traffic struct {
	steps       []*appserver.Step
	hasRequests bool
	next        int
	// starts finds the step that starts a turn.
	starts map[string]int
	// reverts finds the step that started a rollout.
	reverts map[string]int
	// shown holds the turns that a rollout has, and whose steps thus add nothing.
	shown map[string]bool

	// holders maps each process that has the thread to how many prompts were undone
	// when it loaded it.
	holders map[string]int
	inputs  []input
}

func newTraffic(seen *appserver.Thread) traffic {
	if seen == nil {
		return traffic{}
	}
	f := traffic{
		steps: seen.Steps, hasRequests: seen.HasRequests,
		starts: map[string]int{}, reverts: map[string]int{}, shown: map[string]bool{}, holders: map[string]int{},
	}
	for i, step := range slices.Backward(f.steps) {
		switch step.Action {
		case appserver.StartTurn:
			f.starts[step.Turn] = i
		case appserver.Revert:
			f.reverts[step.Ref] = i
		}
	}
	return f
}

func (f *traffic) start(turn string) *appserver.Step {
	if i, ok := f.starts[turn]; ok {
		return f.steps[i]
	}
	return nil
}

func positionOf(step *appserver.Step) position { return position{step.File, step.Line, step.Time} }

// readTraffic emits the events of a thread that has no rollout.
func (t *thread) readTraffic() {
	first := t.traffic.steps[0]
	t.at = positionOf(first)
	t.setVersion(version(first.Version))
	t.start(first.Ref)
	t.takeSteps(len(t.traffic.steps))
}

// takeSteps takes the steps in front of the one at end.
func (t *thread) takeSteps(end int) {
	at, inheriting := t.at, t.inheriting
	for t.traffic.next < end {
		step := t.traffic.steps[t.traffic.next]
		t.traffic.next++
		t.at, t.inheriting = positionOf(step), false
		t.takeStep(step)
	}
	t.at, t.inheriting = at, inheriting
}

func (t *thread) takeStep(step *appserver.Step) {
	switch step.Action {
	case appserver.Load:
		t.load(step)
	case appserver.Exit:
		t.exit(step.Process, step.OK)
	case appserver.Send, appserver.Queue:
		t.acceptInput(step)
	case appserver.Unqueue:
		t.settleInputs(events.Event{Kind: events.InputWithdrawn}, func(in input) bool { return in.ID == step.ID })
	case appserver.SetGoal:
		t.emit(events.Event{Kind: events.WorkScheduled, ID: step.ID, Turn: step.Turn, Text: step.Text, Reason: appserver.ReasonGoal})
	case appserver.RefuseUndo:
		t.emit(events.Event{Kind: events.UndoRefused, ID: step.ID, Process: step.Process})
	case appserver.RollBack, appserver.Revert:
		t.takeUnmarkedUndo(step)
	default:
		// A kill or a migration can take a prompt out of a turn that the rollout has.
		if !t.traffic.shown[step.Turn] || t.isUnwritten(step) && t.isWaiting(step.Text) {
			t.takeWork(step)
		}
	}
}

// takeWork takes a step of a turn that no rollout shows.
func (t *thread) takeWork(step *appserver.Step) {
	event := events.Event{ID: step.ID, Turn: step.Turn, Process: step.Process, Name: step.Name, OK: step.OK}
	if t.options.Text {
		event.Text = step.Text
	}
	switch step.Action {
	case appserver.StartTurn:
		t.startTurn(step.Turn, "")
	case appserver.EndTurn:
		t.endTurn(step.Turn, step.OK)
	case appserver.Prompt:
		t.takeUnstoredPrompt(step)
	case appserver.Reply:
		event.Kind, event.ID = events.ReplyRecorded, ""
	case appserver.Call:
		event.Kind, event.Effect = events.ToolCall, !readingTools[step.Name] && !onlyReads(step.Text)
	case appserver.Result:
		event.Kind = events.ToolResult
	case appserver.Compact:
		if !t.hasRollout {
			event.Kind, event.Reason = events.ContextCompacted, t.compactionReason()
		}
	}
	if event.Kind != "" {
		t.emit(event)
	}
}

func (t *thread) takeUnstoredPrompt(step *appserver.Step) {
	t.inheriting = step.Reason == appserver.ReasonInherited
	// The request for a review goes to a subagent, and never into this thread's history.
	if t.hasRollout && (t.inheriting || step.Reason == appserver.ReasonReview) {
		return
	}
	if t.open.name != step.Turn {
		t.enterTurn(step.Turn)
	}
	t.recordPrompt(step.Text, wire.PrintOf(step.Text))
}

func (t *thread) load(step *appserver.Step) {
	t.setVersion(version(step.Version))
	if step.Version != "" && !t.version.before(firstExclusive) {
		// These releases refuse a thread that another process has, so its exit went unlogged.
		for _, process := range slices.Sorted(maps.Keys(t.traffic.holders)) {
			t.exit(process, false)
		}
	}
	t.traffic.holders[step.Process] = len(t.undone)
	t.emit(events.Event{Kind: events.ThreadLoaded, Process: step.Process})
	if t.hasRollout && t.prompts.Last() > 0 {
		t.restore()
	}
}

func (t *thread) exit(process string, clean bool) {
	if _, holds := t.traffic.holders[process]; !holds {
		return
	}
	delete(t.traffic.holders, process)
	t.emit(events.Event{Kind: events.ProcessExited, Process: process, OK: clean})
	t.dropInput(process)
}
