package conform

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// largerModel is the design with one parameter raised.
type largerModel struct {
	*Model
	param string
}

func (m *Model) raiseParams() []largerModel {
	var larger []largerModel
	for _, param := range m.design.Params {
		if d, ok := m.design.Raised(param); ok {
			model, _ := NewModel(d, m.maxStates) // It emits what this one does.
			larger = append(larger, largerModel{model, param})
		}
	}
	return larger
}

// designBound names the limit of the design that a refuted thread went past, if that is all it did.
//
// A design is kept small: it sends three prompts, say, where the host sends any number. So an
// event is put down to a limit if the design could not emit it later either, and a larger
// parameter explains it or the design has no id left for it. An event that only comes too
// early, as when a queue is full, is a finding.
func (s *search) designBound() string {
	const share = 10 // These searches only tell one failure from another, so they get less room.
	logged, limit := &s.thread.log[s.furthest].Event, max(s.maxStates/share, 1)
	names, from := s.closest().names, []*node{}
	for _, r := range s.ends {
		from = append(from, r.node)
	}
	for _, m := range s.misses {
		from = append(from, m.node)
	}
	later, _ := s.graph.emits(from, func(emitted *events.Event) bool {
		if emitted.Kind != logged.Kind {
			return false
		}
		_, differs := s.match(emitted, logged, names)
		return differs == ""
	}, limit)
	if later {
		return ""
	}
	for _, larger := range s.larger() {
		if larger.explains(s.thread, s.furthest+1) {
			return fmt.Sprintf("it takes more than the parameter `%s` allows (--set raises it)", larger.param)
		}
	}
	if s.outOfIDs(names, limit) {
		return fmt.Sprintf("the design has used every id that it has for a %s", logged.Kind)
	}
	return ""
}

// explains reports whether the first events of a thread are a behaviour of the design.
func (m *Model) explains(th *thread, count int) bool {
	g, start := m.graphs.Get().(*graph), *th
	defer m.release(g)
	start.log = th.log[:count]
	return m.search(g, &start).explained
}

// outOfIDs reports whether the unexplained event brings a new id, as one of its kind has
// done before, when the design has stopped emitting that kind and has no other id for it.
func (s *search) outOfIDs(names renaming, limit int) bool {
	logged, subject := &s.thread.log[s.furthest].Event, idFields[0].of
	known, introduces := map[id]bool{}, false
	for _, earlier := range s.thread.log[:s.furthest] {
		introduces = introduces || earlier.Kind == logged.Kind && !known[subject(&earlier.Event)]
		known[subject(&earlier.Event)] = true
	}
	emitsKind := slices.ContainsFunc(s.misses, func(m miss) bool { return m.event.Kind == logged.Kind })
	if !introduces || logged.ID == "" || known[subject(logged)] || emitsKind {
		return false
	}
	spare, decided := s.graph.emits([]*node{s.start}, func(emitted *events.Event) bool {
		return emitted.Kind == logged.Kind && names.toLog.get(subject(emitted)) == ""
	}, limit)
	return decided && !spare
}
