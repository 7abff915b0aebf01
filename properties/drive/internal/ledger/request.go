package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// Observe states how a request differs from the one before it.
func (t *Thread) Observe(r *mock.Request) {
	if r.Kind == mock.Aside {
		return
	}
	t.settle(!r.Held)
	s := newSight(fmt.Sprint("request ", r.N), t.history.in(r))
	t.deliver(s, r)
	if t.restored {
		t.restored = false
		t.emit(events.Event{Kind: events.HistoryRestored})
	}
	t.emit(events.Event{Kind: events.ModelRequested, ID: fmt.Sprint(r.N), Turn: t.running, Reason: string(r.Kind), Detail: Describe(r)})
	t.history.checkUndone(s)
	if r.Kind == mock.Turn {
		t.history.show(s)
		t.history.checkPairs(s)
	} else {
		// A host may leave out of a compaction what it means to keep word for word, so nothing leaves here.
		t.history.admit(s.held, s)
	}
	for _, e := range t.history.entries {
		if e.unchecked && (r.Kind == mock.Turn || s.has(e)) {
			t.reportView(e)
		}
	}
	t.expect(r, s)
	if r.Held {
		t.held = r
	} else {
		t.answer(r)
	}
}

func (t *Thread) reportView(e *entry) {
	if e.view != "" {
		t.about(e, events.Event{Kind: e.view})
	}
	e.unchecked, e.view = false, ""
}

// settle closes the account of the held request, if there is one.
func (t *Thread) settle(answered bool) {
	if t.held != nil && answered {
		t.answer(t.held)
	}
	t.held = nil
}

// deliver records what reaches the model for the first time, and gives up on input whose turn is over.
func (t *Thread) deliver(s sight, r *mock.Request) {
	for _, e := range where(s.held, func(e *entry) bool { return e.index == 0 }) {
		if e.accepted && !slices.ContainsFunc(t.Turns, func(turn Turn) bool { return turn.ID == e.turn }) {
			t.Ended(true, "")
			t.startTurn(e.turn, e.Text)
		}
		if e.accepted {
			e.accepted = false
			t.about(e, events.Event{Kind: events.InputDelivered})
		}
		if e.standsIn() {
			t.history.reserve(e)
			continue
		}
		t.history.record(e)
		if e.Kind == events.Result {
			t.returned(e, r)
		}
	}
	for _, e := range t.history.entries {
		started := slices.ContainsFunc(t.Turns, func(turn Turn) bool { return turn.ID == e.turn })
		if e.accepted && started && e.turn != t.running && r.Kind == mock.Turn {
			e.accepted = false
			t.about(e, events.Event{Kind: events.InputDropped, Detail: "its turn is over, and " + s.name + " does not hold it"})
		}
	}
}

func (t *Thread) returned(result *entry, r *mock.Request) {
	event := events.Event{Kind: events.ToolResult, ID: result.Call, Turn: t.running, OK: !result.Failed}
	if len(r.Summarised) > 0 {
		event.Reason = "preserved"
	}
	t.emit(event)
	if result.Means != "" {
		t.emit(events.Event{Kind: result.Means, Turn: t.running, OK: true})
	}
}

// expect makes the answer to a request known, so that it is found even if it was thought never to have been given.
func (t *Thread) expect(r *mock.Request, s sight) {
	for _, item := range r.Said() {
		e := &entry{Item: item, id: item.IDs()[0], turn: t.running, fleeting: r.Held && r.Kind == mock.Turn}
		switch item.Kind {
		case events.Summary:
			e.sources = t.history.sourcesOf(s.held)
		case events.Instruction:
			e.replaces = slices.Clone(t.history.entries)
		}
		t.history.add(e)
		if item.Kind == events.Call {
			result := mock.Item{Kind: events.Result, Call: item.Call, Name: item.Name, Failed: item.Failed, Means: item.Means}
			t.history.add(&entry{Item: result, id: mock.ResultID(item.Call), turn: t.running})
		}
	}
}

func (t *Thread) answer(r *mock.Request) {
	for _, e := range t.history.find(mock.IDs(r.Said()), latestFirst) {
		switch {
		case e.Kind == events.Summary && t.continuesCompaction(e):
		case e.Kind == events.Summary && t.running == "":
			t.emit(events.Event{Kind: events.ContextCompacted, ID: e.id, Reason: "manual"})
		case e.Kind == events.Summary:
			t.emit(events.Event{Kind: events.ContextCompacted, ID: e.id, Turn: t.running, Reason: "auto"})
		case e.Kind == events.Instruction:
			t.emit(events.Event{Kind: events.ContextSwitched, ID: e.id, Turn: t.running})
		case e.Kind == events.Call:
			t.emit(events.Event{Kind: events.ToolCall, ID: e.id, Turn: t.running, Name: e.Name})
		case e.Kind == events.Reply:
			t.emit(events.Event{Kind: events.ReplyRecorded, Turn: t.running, Text: e.Text})
		}
		if e.standsIn() {
			t.history.reserve(e)
		} else {
			t.history.record(e)
		}
	}
}

// continuesCompaction says whether a summary is the second part of one: it follows
// the first at once, and is made from other items.
func (t *Thread) continuesCompaction(summary *entry) bool {
	at := slices.Index(t.history.entries, summary)
	if at == 0 {
		return false
	}
	first := t.history.entries[at-1]
	disjoint := len(without(summary.sources, first.sources)) == len(summary.sources)
	return first.Kind == events.Summary && first.index != 0 && first.turn == summary.turn && disjoint
}

// Describe says which prompts a request holds, as in "p1 p3 and a summary of p2".
func Describe(r *mock.Request) string {
	only := slices.DeleteFunc(slices.Clone(r.Summarised), func(id string) bool { return slices.Contains(r.Prompts, id) })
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
