// Package conform asks whether each thread of a trace is a behaviour of a design.
//
// A thread is first cut down to the kinds of event that the design emits. A search then
// looks for a run of the design whose events are those, in order. The run may take steps
// that emit nothing in between, and the thread may end in the middle of a step. The
// design has ids of its own, so the search builds a one-to-one renaming as it goes.
//
// Where no run explains an event, that is a finding only if the search tried every run,
// and the design did not merely run out of room. Otherwise the thread is left in doubt,
// with the bound that is to blame.
package conform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
)

// DefaultMaxStates is how many states a search tries, by default, for one event of a thread.
const DefaultMaxStates = 100_000

// Model is a design that is ready to be compared with traces. It is safe for concurrent use.
type Model struct {
	// Redact keeps the values of the design's variables out of findings. It must be set before any use.
	Redact bool

	design     *design.Design
	vocabulary design.Vocabulary
	maxStates  int
	// graphs lets a thread reuse the steps that were worked out for an earlier one.
	graphs sync.Pool
	larger func() []largerModel
}

// NewModel returns the model of a design. A maxStates of 0 is the default.
func NewModel(d *design.Design, maxStates int) (*Model, error) {
	m := &Model{design: d, vocabulary: d.Vocabulary(), maxStates: cmp.Or(maxStates, DefaultMaxStates)}
	m.graphs.New = func() any {
		g := newGraph(d)
		g.machine.Redact = m.Redact
		return g
	}
	m.larger = sync.OnceValue(m.raiseParams)
	if len(m.vocabulary) == 0 {
		return nil, fmt.Errorf("%s emits no events, so no log can be compared with it; give its actions an `emit`", d.File.Name)
	}
	return m, nil
}

// Name is the name of the design.
func (m *Model) Name() string { return m.design.Name }

// ReadsText reports whether the text of any event is compared.
func (m *Model) ReadsText() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.vocabulary)), givesText)
}

// Outcome is what came of one thread. At most one of Finding, Bound and Err is set.
type Outcome struct {
	// Compared counts the events up to the first that no run explains, which is Stop.
	Compared int
	Stop     *events.Event
	// Finding lacks its rule, severity and fingerprint.
	Finding *verdict.Finding
	// Bound says what kept the search from deciding.
	Bound string
	// Err is an expression of the design that failed.
	Err error
}

// Trace collects the threads of one trace.
type Trace struct {
	model   *Model
	threads []*thread
	byName  map[string]*thread
	events  int
}

// NewTrace returns an empty trace.
func (m *Model) NewTrace() *Trace { return &Trace{model: m, byName: map[string]*thread{}} }

// Add takes the next event, and reports whether the design emits its kind.
func (t *Trace) Add(event *events.Event) bool {
	t.events++
	shape, emitted := t.model.vocabulary[event.Kind]
	if !emitted && event.Kind != events.ThreadStarted {
		return false
	}
	th := t.byName[event.Thread]
	if th == nil {
		th = &thread{}
		t.byName[event.Thread], t.threads = th, append(t.threads, th)
	}
	if event.Kind == events.ThreadStarted {
		th.unseen, th.hosted = slices.Clone(event.Unseen), event.Attrs["host"] != nil
	}
	if t.model.vocabulary.Covers(event) && !slices.Contains(th.unseen, event.Kind) {
		th.log = append(th.log, newEntry(event, shape, t.events))
	}
	return emitted
}

// Compare returns the outcome of each thread that has events to compare. More may be added afterwards.
func (t *Trace) Compare() []Outcome {
	var outcomes []Outcome
	for _, th := range t.threads {
		if settled := th.settled(); len(settled.log) > 0 {
			outcomes = append(outcomes, t.model.compare(settled))
		}
	}
	return outcomes
}

func (m *Model) compare(th *thread) Outcome {
	g := m.graphs.Get().(*graph)
	defer m.release(g)
	s := m.search(g, th)
	if s.explained && !s.pastConstraint {
		return Outcome{Compared: len(th.log)}
	}
	at := s.furthest
	if s.pastConstraint && !s.refuted() {
		at = s.constrainedAt
	}
	outcome := Outcome{Compared: at + 1, Stop: &th.log[at].Event}
	switch {
	case s.pastConstraint && !s.refuted():
		outcome.Bound = "it takes a state outside the `constraint` of the design"
	case s.err != nil:
		outcome.Err = s.err
	case s.gaveUp:
		outcome.Bound = fmt.Sprintf("the search tried %d states without explaining it (--max-states)", m.maxStates)
	default:
		s.addOtherMisses()
		outcome.Bound = s.designBound()
	}
	if outcome.Err == nil && outcome.Bound == "" {
		outcome.Finding = s.finding()
	}
	return outcome
}

// release keeps a graph for the next thread, unless it has grown large.
func (m *Model) release(g *graph) {
	if len(g.nodes) <= 4*DefaultMaxStates {
		m.graphs.Put(g)
	}
}
