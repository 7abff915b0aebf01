package codex

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// input is a message that the server accepted and has not yet recorded.
type input struct {
	*appserver.Step
	print wire.Print
	// undos is how many undos the thread had seen by then.
	undos int
}

func (t *thread) acceptInput(step *appserver.Step) {
	accepted := input{step, wire.PrintOf(step.Text), t.undos}
	event := events.Event{Kind: events.InputAccepted, ID: step.ID, Turn: step.Turn, Process: step.Process, Text: step.Text}
	if i := slices.IndexFunc(t.traffic.inputs, func(in input) bool { return in.ID == step.ID }); i >= 0 {
		t.traffic.inputs[i] = accepted
	} else {
		t.traffic.inputs = append(t.traffic.inputs, accepted)
		t.emit(event)
	}
	if step.Action == appserver.Queue {
		event.Kind, event.Reason = events.WorkScheduled, appserver.ReasonQueue
		t.emit(event)
	}
}

// findInput returns the waiting input that a prompt of the open turn came from, or -1.
// Codex may change the text on the way, so the turn counts where the text does not match.
func (t *thread) findInput(text wire.Print) int {
	start := t.traffic.start(t.open.name)
	for _, matches := range []func(input) bool{
		func(in input) bool { return start != nil && in.ID == start.Ref },
		func(in input) bool { return in.Action == appserver.Send && in.print == text },
		func(in input) bool { return in.Action == appserver.Send && in.Turn == t.open.name },
		func(in input) bool { return start == nil && in.print == text },
	} {
		if i := slices.IndexFunc(t.traffic.inputs, matches); i >= 0 {
			return i
		}
	}
	return -1
}

func (t *thread) isWaiting(text string) bool {
	return slices.ContainsFunc(t.traffic.inputs, func(in input) bool { return in.Text == text })
}

func (t *thread) deliverInput(text wire.Print) {
	if len(t.traffic.inputs) == 0 {
		return
	}
	if i := t.findInput(text); i >= 0 {
		t.emit(events.Event{Kind: events.InputDelivered, ID: t.traffic.inputs[i].ID, Turn: t.open.name})
		t.traffic.inputs = slices.Delete(t.traffic.inputs, i, i+1)
	}
}

// withdrawInput is for a turn that was interrupted or failed, which the client is told.
func (t *thread) withdrawInput(turn string) {
	t.settleInputs(events.Event{Kind: events.InputWithdrawn}, func(in input) bool {
		return in.Action == appserver.Send && in.Turn == turn
	})
}

func (t *thread) dropInput(process string) {
	dropped := events.Event{
		Kind: events.InputDropped, Process: process,
		Detail: t.version.String() + " held it only in memory, and the process ended",
	}
	t.settleInputs(dropped, func(in input) bool { return in.Action == appserver.Send && in.Process == process })
}

// settleInputs emits event for each waiting input that matches, and forgets it.
func (t *thread) settleInputs(event events.Event, matches func(input) bool) {
	for _, in := range t.traffic.inputs {
		if matches(in) {
			event.ID = in.ID
			t.emit(event)
		}
	}
	t.traffic.inputs = slices.DeleteFunc(t.traffic.inputs, matches)
}
