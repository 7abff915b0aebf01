package ledger

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

// sight is a context that was seen, and how to speak of it.
type sight struct {
	// name is as in "request 3".
	name string
	// held is what it has word for word, and covered what only its summaries stand for.
	held, covered []*entry
}

func newSight(name string, held []*entry) sight {
	return sight{name, held, without(summarised(held), held)}
}

func (s sight) has(e *entry) bool { return slices.Contains(s.held, e) || slices.Contains(s.covered, e) }

// cause words each change by what the sight has of the item.
func (h *history) cause(s sight) conversation.Cause {
	return conversation.Cause{Reason: "requested", Word: func(change conversation.Change, i conversation.Index, event *events.Event) {
		e, leaves := h.byIndex[i], event.Kind == events.HistoryLeft || event.Kind == events.ItemLeft
		switch {
		case slices.Contains(s.held, e):
			event.Detail = s.name + " holds it word for word"
		case s.has(e):
			event.Detail = s.name + " holds a summary made from it"
			if leaves {
				// The conversation knows only what a summary replaced, not what was kept beside it.
				event.Reason = events.ReasonSummarised
			}
		case change == conversation.Discarded || event.Reason == events.ReasonSwitched:
		case change == conversation.Removed:
			event.Reason, event.Detail = "undo", s.name+" does not hold it"
		case slices.ContainsFunc(s.held, func(window *entry) bool { return slices.Contains(window.replaces, e) }):
			event.Reason, event.Detail = events.ReasonSwitched, "a new context window was started without it"
		case e.trimmed:
			event.Reason, event.Detail = events.ReasonSwitched, "a trim left it behind"
		default:
			event.Reason, event.Detail = "lost", s.name+" does not hold it"
		}
	}}
}

// undo takes back entries, and returns those that are newly undone, with the summaries made from them.
func (h *history) undo(cut []*entry, id string) []*entry {
	for _, e := range cut {
		if e.index == 0 && e.Kind == events.Prompt {
			h.reserve(e)
			h.Extend(h.Now(), e.index)
		}
	}
	undone := h.entriesOf(h.Undo(indexes(where(cut, func(e *entry) bool { return e.index != 0 })), events.Event{Ref: id}))
	for _, e := range undone {
		e.unchecked = true
	}
	return undone
}

// checkUndone reports what was undone since the last request, and is still there.
func (h *history) checkUndone(s sight) {
	stayed := where(h.entries, func(e *entry) bool { return e.unchecked && s.has(e) })
	h.ReportStayed(indexes(stayed), "", h.cause(s))
}

// admit adds to the context those of the entries that are neither there nor behind a summary.
func (h *history) admit(entries []*entry, s sight) {
	absent := where(entries, func(e *entry) bool {
		return e.index != 0 && !e.standsIn() && !h.Has(e.index) && !h.Covered(e.index)
	})
	h.Move(h.Contexts.Append(h.Now().Context, indexes(absent)...), h.cause(s))
}

// show makes the sight the context. A compaction takes effect when its summary is first
// seen, since only then is it known what the host kept beside it.
func (h *history) show(s sight) {
	arriving := where(s.held, func(e *entry) bool { return e.standsIn() && !h.Has(e.index) })
	for n, summary := range arriving {
		h.admit(where(summary.sources, func(e *entry) bool { return h.Undone(e.index) }), s)
		// A host may join several summaries into one text, and each then replaces its own part.
		later := arriving[n+1:]
		theirs := where(without(h.context(), s.held), func(e *entry) bool { return slices.Contains(summarised(later), e) })
		next := append(without(s.held, later), without(theirs, summary.sources)...)
		h.Compact(conversation.Compaction{
			ID: summary.id, StandIn: summary.index, Next: h.Contexts.Append(0, indexes(next)...),
			Except: indexes(without(h.context(), slices.Concat(summary.sources, summary.replaces))), Switch: summary.Kind != events.Summary,
		}, h.cause(s))
	}
	h.Move(h.Contexts.Append(0, indexes(s.held)...), h.cause(s))
}

// checkPairs reports, once, each call or result that lacks its other half.
func (h *history) checkPairs(s sight) {
	h.ReportUnpaired(indexes(s.held), conversation.Cause{
		Detail: s.name + " holds only one of the call and its result",
		Word: func(_ conversation.Change, i conversation.Index, event *events.Event) {
			if h.byIndex[i].unpaired {
				event.Kind = ""
			}
			h.byIndex[i].unpaired = true
		},
	})
}

// inherit restates what another history has and has undone. What that one lost stays unsaid.
func (h *history) inherit(parent *history) {
	copies := map[*entry]*entry{}
	copyAll := func(entries []*entry) (all []*entry) {
		for _, e := range entries {
			all = append(all, copies[e])
		}
		return all
	}
	for _, original := range parent.entries {
		e := new(*original)
		copies[original], e.sources, e.replaces, e.index = e, copyAll(e.sources), copyAll(e.replaces), 0
		h.add(e)
	}
	var undone []*entry
	for _, original := range parent.inOrderSent() {
		e, i := copies[original], original.index
		switch {
		case i != 0 && e.standsIn():
			h.reserve(e)
		case parent.Has(i) || parent.Covered(i) || parent.Undone(i):
			item := e.item()
			item.Inherited = true
			h.number(e, h.Record(item))
		}
		if parent.Undone(i) {
			undone = append(undone, e)
		}
	}
	h.Undo(indexes(undone), events.Event{})
	h.show(newSight("the thread that was copied", copyAll(parent.context())))
}

// inOrderSent returns all entries, with those in the context in the order that they have there.
// A copy that had to move one afterwards would seem to bring it back, if it was undone.
func (h *history) inOrderSent() []*entry {
	ordered, context := slices.Clone(h.entries), h.context()
	for i, e := range ordered {
		if h.Has(e.index) {
			ordered[i], context = context[0], context[1:]
		}
	}
	return ordered
}
