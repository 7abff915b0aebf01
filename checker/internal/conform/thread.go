package conform

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
)

// thread is the events of one thread that a design speaks of.
type thread struct {
	log []entry
	// unseen lists the kinds that its logs cannot show. The design's events of those kinds are passed over.
	unseen []events.Kind
	// hosted is set for the thread of a host's log. Its last history.restored
	// is what a restart would do, so no process exits or loads the thread for it.
	hosted bool

	// forecast is the index of that event, or -1. lastUse gives the index of the last
	// event that has each id. Both are set by settled.
	forecast int
	lastUse  map[id]int
}

// entry is an event without its text. Number is its place in the trace, from 1.
type entry struct {
	events.Event
	number int
}

func newEntry(event *events.Event, shape design.Shape, number int) entry {
	e := entry{*event, number}
	if givesText(shape) {
		e.Measure()
	}
	e.Text, e.Unread, e.Unseen, e.Attrs = "", nil, nil, nil
	if shape.Gives("attrs") {
		e.Attrs = maps.Clone(event.Attrs)
	}
	return e
}

// settled returns the thread as it is searched, if it ends here.
func (t *thread) settled() *thread {
	s := &thread{log: t.log, unseen: t.unseen, hosted: t.hosted, forecast: -1, lastUse: map[id]int{}}
	for i := range s.log {
		if t.hosted && s.log[i].Kind == events.HistoryRestored {
			s.forecast = i
		}
		for _, field := range idFields {
			s.lastUse[field.of(&s.log[i].Event)] = i
		}
	}
	// A restart that has not happened, and would change nothing, needs no explanation.
	if s.forecast >= 0 && s.forecast == len(s.log)-1 {
		s.log = s.log[:s.forecast]
	}
	return s
}

// hides reports whether an event of the design would not show before the thread's event at an index.
func (t *thread) hides(kind events.Kind, at int) bool {
	return slices.Contains(t.unseen, kind) || at == t.forecast && (kind == events.ProcessExited || kind == events.ThreadLoaded)
}
