package properties

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/policy"
)

// System is one run of the code under test. The same steps must have the same
// outcome each time. If it is an [io.Closer] too, it is closed when the run ends.
type System interface {
	// Actions lists what can happen next, in any order. With none the run is over,
	// and an `eventually` obligation that is still open is violated.
	Actions() []Action
}

// Action is one thing that a System can do.
type Action struct {
	// Name and Args tell the action from the others, and show in counterexamples.
	Name string
	Args map[string]string
	// Fault marks an injected failure, which counts towards Options.MaxFaults.
	Fault bool
	// Do takes the action, and returns the events that say what happened. An error
	// or a panic ends the search, and is reported with shrunk steps.
	Do func() ([]events.Event, error)
}

// Implementation returns Go code as a subject, whose events the policies judge. Give
// spec.Builtin() for the built-in ones. Each run calls start for a new System.
func Implementation(name string, start func() (System, error), policies []*spec.Policy) Subject {
	return &implementation{name, start, policies}
}

type implementation struct {
	name     string
	start    func() (System, error)
	policies []*spec.Policy
}

// systemSource gives one sample its runs, each on a new System.
type systemSource struct {
	sample    *sample
	newSystem func() (System, error)
	monitor   *monitor.Monitor
	// offered has the names of the actions that were ever listed, and unknown the
	// kinds of event that no policy knows.
	offered, unknown map[string]bool
}

func (i *implementation) open(options Options) (*sample, error) {
	source, err := i.source(options)
	if err != nil {
		return nil, err
	}
	return source.sample, nil
}

func (i *implementation) source(options Options) (*systemSource, error) {
	policies, err := spec.Select(i.policies, spec.Selection{})
	if err != nil {
		return nil, err
	}
	var rules []*policy.Rule
	for _, p := range policies {
		rules = append(rules, p.Compiled().Rules...)
	}
	s, err := newSample(i.name, rules, options)
	if err != nil {
		return nil, err
	}
	source := &systemSource{s, i.start, monitor.Link(rules).Monitor(), map[string]bool{}, map[string]bool{}}
	s.source, s.plan.MaxFaults = source, options.MaxFaults
	return source, nil
}

func (t *systemSource) start(ctx context.Context) (run, error) { return t.begin(ctx) }

func (t *systemSource) conclude(fired map[string]int) *checker.Report {
	maps.DeleteFunc(t.offered, func(name string, _ bool) bool { return fired[name] > 0 })
	t.sample.report.Search.IdleActions = slices.Sorted(maps.Keys(t.offered))
	if len(t.unknown) > 0 {
		t.sample.remark("No policy knows these kinds of event: %s.", strings.Join(slices.Sorted(maps.Keys(t.unknown)), ", "))
	}
	return t.sample.conclude()
}
