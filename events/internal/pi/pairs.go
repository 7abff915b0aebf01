package pi

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/pi/format"
)

// pairs reports each call that is parted from its result, once. A call that a crash or an
// abort cut short is no such one: pi tells the model that it failed, which is true.
type pairs struct {
	talk *conversation.Conversation
	// settled holds the ids of the calls that were reported or excused.
	settled map[string]bool
}

// turnEnded stops waiting for results. After a turn that ended well, they are missing.
func (p *pairs) turnEnded(ok bool) {
	for _, call := range p.talk.Calls.GiveUp() {
		if !ok {
			p.settled[p.talk.Items.Call(call)] = true
		}
	}
}

// excuse takes the parts of a failed answer, whose calls may have results but are never sent.
func (p *pairs) excuse(parts []format.Part) {
	for _, part := range parts {
		p.settled[part.Call] = true
	}
}

// check reports what is unpaired among some items.
func (p *pairs) check(items []conversation.Index, cause conversation.Cause) {
	cause.Word = func(_ conversation.Change, _ conversation.Index, e *events.Event) {
		if p.settled[e.ID] {
			e.Kind = ""
		}
		p.settled[e.ID] = true
	}
	p.talk.ReportUnpaired(items, cause)
}

// checkEnd is check for the last answer in the context, which is all that a move can cut.
func (p *pairs) checkEnd(cause conversation.Cause) {
	var end []conversation.Index
	for i := range p.talk.Contexts.Backward(p.talk.Now().Context) {
		kind := p.talk.Items.Kind(i)
		if kind != events.Call && (kind != events.Result || len(end) > 0 && p.talk.Items.Kind(end[len(end)-1]) == events.Call) {
			break
		}
		end = append(end, i)
	}
	slices.Reverse(end)
	// A result here may belong to a call that stands before a block of text.
	cut := slices.DeleteFunc(p.talk.Items.Unpaired(end), func(i conversation.Index) bool { return p.talk.Items.Kind(i) != events.Call })
	p.check(cut, cause)
}

// copied returns pairs that start out alike, for a forecast.
func (p *pairs) copied() *pairs { return &pairs{talk: p.talk, settled: maps.Clone(p.settled)} }
