package codex

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

func positionOf(step *appserver.Step) position { return position{step.File, step.Line, step.Time} }

// readTraffic emits the events of a thread that has no rollout.
func (t *thread) readTraffic() {
	first := t.merge.steps[0]
	t.out.at = positionOf(first)
	t.start(format.Meta{Version: first.Version, ForkedFrom: first.Ref})
	t.merge.takeUpTo(len(t.merge.steps))
	t.out.flush()
}

// takeStep takes one step of the traffic.
func (t *thread) takeStep(step *appserver.Step) {
	switch step.Action {
	case appserver.Load:
		t.processes.load(step)
	case appserver.Exit:
		t.processes.exit(step.Process, step.OK)
	case appserver.Send, appserver.Queue:
		t.inputs.accept(step, t.undos.count)
	case appserver.Withdraw:
		t.inputs.withdraw(step.ID)
	case appserver.SetGoal:
		t.out.emit(events.Event{Kind: events.WorkScheduled, ID: step.ID, Turn: step.Turn, Text: step.Text, Reason: appserver.ReasonGoal})
	case appserver.Unstore:
		t.inputs.settle(events.Event{Kind: events.InputWithdrawn}, func(input) bool { return true })
		t.out.emit(events.Event{Kind: events.ThreadUnstored, Reason: step.Reason})
	case appserver.RefuseUndo:
		t.out.emit(events.Event{Kind: events.UndoRefused, ID: step.ID, Process: step.Process})
	case appserver.RollBack, appserver.Revert:
		t.undos.takeUnmarked(step)
	default:
		// A kill or a migration can take a prompt out of a turn that the rollout has.
		if !t.merge.shown[step.Turn] || t.merge.isUnwritten(step) && t.inputs.has(step.Text) {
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
		event.Kind, event.Effect, event.Args = events.ToolCall, step.Effect, step.Arguments
	case appserver.Result:
		event.Kind, event.Reason = events.ToolResult, step.Reason
		t.out.answer(step.ID, step.Reason != appserver.ReasonDenied)
	case appserver.Usage:
		event = events.Event{Kind: events.UsageReported, Turn: step.Turn, InputTokens: step.Usage.Input, OutputTokens: step.Usage.Output}
	case appserver.Compact:
		if !t.history.hasRollout {
			event.Kind, event.Reason = events.ContextCompacted, t.turns.open.compactionReason()
		}
	}
	if event.Kind != "" {
		t.out.emit(event)
	}
}

func (t *thread) takeUnstoredPrompt(step *appserver.Step) {
	t.out.inheriting = step.Reason == appserver.ReasonInherited
	// The request for a review goes to a subagent, and never into this thread's history.
	if t.history.hasRollout && (t.out.inheriting || step.Reason == appserver.ReasonReview) {
		return
	}
	if t.turns.open.name != step.Turn {
		t.turns.enter(step.Turn)
	}
	t.recordPrompt(conversation.Item{Text: step.Text, Digest: format.Digest(step.Text)}, func(prompt conversation.Item) {
		t.history.talk.Record(prompt)
	})
}
