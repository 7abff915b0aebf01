package codex

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// inputs is the queue of messages that the server has accepted and not yet recorded.
type inputs struct {
	out     *output
	waiting []input
}

type input struct {
	*appserver.Step
	digest string
	// undos is how many undos the thread had seen by then.
	undos int
}

func (q *inputs) accept(step *appserver.Step, undos int) {
	accepted := input{step, format.Digest(step.Text), undos}
	event := events.Event{Kind: events.InputAccepted, ID: step.ID, Turn: step.Turn, Process: step.Process, Text: step.Text}
	if i := slices.IndexFunc(q.waiting, func(in input) bool { return in.ID == step.ID }); i >= 0 {
		q.waiting[i] = accepted
	} else {
		q.waiting = append(q.waiting, accepted)
		q.out.emit(event)
	}
	if step.Action == appserver.Queue {
		event.Kind, event.Reason = events.WorkScheduled, appserver.ReasonQueue
		q.out.emit(event)
	}
}

// find returns the input that a prompt came from, or -1. The step that started its turn may be nil.
// Codex may change the text on the way, so the turn counts where the text does not match.
func (q *inputs) find(digest, turn string, start *appserver.Step) int {
	for _, matches := range []func(input) bool{
		func(in input) bool { return start != nil && in.ID == start.Ref },
		func(in input) bool { return in.Action == appserver.Send && in.digest == digest },
		func(in input) bool { return in.Action == appserver.Send && in.Turn == turn },
		func(in input) bool { return start == nil && in.digest == digest },
	} {
		if i := slices.IndexFunc(q.waiting, matches); i >= 0 {
			return i
		}
	}
	return -1
}

func (q *inputs) has(text string) bool {
	return slices.ContainsFunc(q.waiting, func(in input) bool { return in.Text == text })
}

func (q *inputs) deliver(digest, turn string, start *appserver.Step) {
	if i := q.find(digest, turn, start); i >= 0 {
		q.out.emit(events.Event{Kind: events.InputDelivered, ID: q.waiting[i].ID, Turn: turn})
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

func (q *inputs) withdraw(id string) {
	q.settle(events.Event{Kind: events.InputWithdrawn}, func(in input) bool { return in.ID == id })
}

// withdrawAllOf is for a turn that was interrupted or failed, which the client is told.
func (q *inputs) withdrawAllOf(turn string) {
	q.settle(events.Event{Kind: events.InputWithdrawn}, func(in input) bool { return in.Action == appserver.Send && in.Turn == turn })
}

// drop is for a process that has ended.
func (q *inputs) drop(process, detail string) {
	dropped := events.Event{Kind: events.InputDropped, Process: process, Detail: detail}
	q.settle(dropped, func(in input) bool { return in.Action == appserver.Send && in.Process == process })
}

// settle emits event for each input that matches, and forgets it.
func (q *inputs) settle(event events.Event, matches func(input) bool) {
	for _, in := range q.waiting {
		if matches(in) {
			event.ID = in.ID
			q.out.emit(event)
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, matches)
}
