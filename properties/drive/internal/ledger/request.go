package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// form is how a prompt is in a request.
type form int

const (
	absent form = iota
	summarised
	verbatim
)

func formIn(r *mock.Request, id string) form {
	switch {
	case slices.Contains(r.Prompts, id):
		return verbatim
	case slices.Contains(r.Summarised, id):
		return summarised
	}
	return absent
}

// Observe states how a request differs from the one before it.
func (t *Thread) Observe(r *mock.Request) {
	if r.Kind == mock.Aside {
		return
	}
	t.settle(!r.Held)
	for i := range t.prompts {
		if p := &t.prompts[i]; p.waiting {
			t.deliver(p, r)
		}
	}
	if t.restored {
		t.restored = false
		t.emit(events.Event{Kind: events.HistoryRestored})
	}
	t.emit(events.Event{Kind: events.ModelRequested, ID: fmt.Sprint(r.N), Turn: t.running, Reason: string(r.Kind), Detail: Describe(r)})
	for i := range t.prompts {
		// A host may leave out of a compaction what it means to keep word for word.
		if p := &t.prompts[i]; !p.waiting && (r.Kind == mock.Turn || r.Holds(p.id)) {
			t.compare(p, r)
		}
	}
	t.pairTools(r)
	if r.Held {
		t.held = r
	} else {
		t.answer(r)
	}
}

// settle closes the account of the held request, if there is one.
func (t *Thread) settle(answered bool) {
	if t.held != nil && answered {
		t.answer(t.held)
	}
	t.held = nil
}

func (t *Thread) deliver(p *prompt, r *mock.Request) {
	switch {
	case r.Holds(p.id):
		if p.steered {
			t.about(*p, events.Event{Kind: events.InputDelivered})
		}
		p.waiting, p.form = false, verbatim
		t.about(*p, events.Event{Kind: events.PromptRecorded})
	case p.steered && p.turn != t.running && r.Kind == mock.Turn:
		p.steered = false
		t.about(*p, events.Event{Kind: events.InputDropped, Detail: fmt.Sprintf("its turn is over, and request %d does not hold it", r.N)})
	}
}

func (t *Thread) compare(p *prompt, r *mock.Request) {
	before, now := p.form, formIn(r, p.id)
	change := func(kind events.Kind, reason string) {
		detail := [...]string{absent: "does not hold it", summarised: "holds a summary made from it", verbatim: "holds it word for word"}[now]
		t.about(*p, events.Event{Kind: kind, Reason: reason, Detail: fmt.Sprintf("request %d %s", r.N, detail)})
	}
	switch {
	case now == absent && before == absent:
	case now == absent && p.undone:
		change(events.HistoryLeft, "undo")
	case now == absent:
		change(events.HistoryLeft, "lost")
	case p.unchecked && before != absent:
		change(events.HistoryStayed, "requested")
	case now > before:
		change(events.HistoryEntered, "requested")
	}
	if now == summarised && before != summarised {
		change(events.HistoryLeft, events.ReasonSummarised)
	}
	if p.view != "" {
		t.about(*p, events.Event{Kind: p.view})
	}
	p.form, p.unchecked, p.view = now, false, ""
}

func (t *Thread) pairTools(r *mock.Request) {
	for _, id := range slices.Concat(r.Calls, r.Results) {
		called, returned := slices.Contains(r.Calls, id), slices.Contains(r.Results, id)
		switch {
		case called != returned && r.Kind == mock.Turn && !slices.Contains(t.unpaired, id):
			t.unpaired = append(t.unpaired, id)
			t.emit(events.Event{Kind: events.ToolUnpaired, ID: id, Detail: fmt.Sprintf("request %d holds only one of the call and its result", r.N)})
		case called && returned && !slices.Contains(t.answered, id):
			t.answered = append(t.answered, id)
			result := events.Event{Kind: events.ToolResult, ID: id, Turn: t.running, OK: true}
			if len(r.Summarised) > 0 {
				result.Reason = "preserved"
			}
			t.emit(result)
		}
	}
}

func (t *Thread) answer(r *mock.Request) {
	switch answer := r.Answer; {
	case r.Kind == mock.Compaction && t.running == "":
		t.emit(events.Event{Kind: events.ContextCompacted, ID: answer.ID, Reason: "manual"})
	case r.Kind == mock.Compaction:
		t.emit(events.Event{Kind: events.ContextCompacted, ID: answer.ID, Turn: t.running, Reason: "auto"})
	case answer.Tool != "":
		t.emit(events.Event{Kind: events.ToolCall, ID: answer.ID, Turn: t.running, Name: answer.Tool})
	default:
		t.emit(events.Event{Kind: events.ReplyRecorded, Turn: t.running, Text: answer.Text})
	}
}

// Describe says which prompts a request holds, as in "p1 p3 and a summary of p2".
func Describe(r *mock.Request) string {
	only := slices.DeleteFunc(slices.Clone(r.Summarised), func(id string) bool { return formIn(r, id) == verbatim })
	switch {
	case len(only) == 0:
		return List(r.Prompts)
	case len(r.Prompts) == 0:
		return "a summary of " + List(only)
	}
	return List(r.Prompts) + " and a summary of " + List(only)
}

// List gives ids of prompts as text.
func List(ids []string) string {
	if len(ids) == 0 {
		return "no prompt"
	}
	return strings.Join(ids, " ")
}
