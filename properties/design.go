package properties

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/properties/internal/graph"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
)

// Design returns a design as a subject. It is safe for concurrent use, and keeps
// the steps that it has evaluated, so a second search of it is faster.
func Design(design *spec.Design) Subject { return &designSubject{design: design} }

type designSubject struct {
	design *spec.Design
	// idle is the graph of the latest search to end.
	idle atomic.Pointer[graph.Graph]
}

func (d *designSubject) graphFor(maxFaults *int) *graph.Graph {
	if g := d.idle.Swap(nil); g != nil && sameBound(g.Machine.Faults.Max, maxFaults) {
		return g
	}
	if maxFaults != nil {
		maxFaults = new(*maxFaults) // The caller may go on to change its own.
	}
	return graph.New(machine.New(d.design.Compiled(), machine.Faults{Max: maxFaults}))
}

func sameBound(a, b *int) bool { return a == b || a != nil && b != nil && *a == *b }

func (d *designSubject) open(options Options) (*sample, error) {
	g := d.graphFor(options.MaxFaults)
	s, err := newSample(g.Machine.Design.Name, g.Machine.Rules, options)
	if err != nil {
		return nil, err
	}
	g.Machine.Redact = options.Redact
	g.Begin()
	s.source, s.plan.Shortcut = &designSource{d, g, s}, g.Shortcut
	return s, nil
}

func (d *designSubject) replay(ctx context.Context, counterexample checker.Finding, options Options) (*checker.Report, error) {
	bounds := checker.SearchOptions{MaxFaults: options.MaxFaults, FailOn: options.FailOn, Require: options.Require, Redact: options.Redact}
	return checker.Replay(ctx, d.design, counterexample, bounds)
}

// designSource gives one sample its runs, as walks on a graph that it has to itself.
type designSource struct {
	subject *designSubject
	graph   *graph.Graph
	sample  *sample
}

func (d *designSource) start(context.Context) (run, error) {
	return &designRun{d.graph.Walk(), d.subject.design, d.sample}, nil
}

func (d *designSource) conclude(fired map[string]int) *checker.Report {
	defer d.subject.idle.Store(d.graph)
	s, m := d.sample, d.graph.Machine
	for _, action := range m.Design.Actions {
		s.report.Search.CountAction(action.Name, fired[action.Name])
	}
	leaveLivenessUndecided(s, m)
	result := s.conclude()
	if result.Verdict != checker.Fail && !s.broken {
		remarkOnUndecided(s, m)
	}
	return result
}

// leaveLivenessUndecided keeps a `leads to` rule from counting as checked. A run breaks one
// only by ending with no action left, so a sample says nothing of the runs that go on.
// The check for deadlocks does not make up for that.
func leaveLivenessUndecided(s *sample, m *machine.Machine) {
	for _, id := range m.LivenessRules() {
		if rule := &s.report.Rules[m.Rule(id)]; rule.Findings == 0 {
			s.triggered[m.Rule(id)], rule.Undecided, rule.Why = 0, 1, "fuzz cannot decide `leads to`; verify does"
		}
	}
	checked := func(rule *policy.Rule) bool { return rule.ID != design.Deadlock && s.timesTriggered(rule.ID) > 0 }
	if len(m.LivenessRules()) > 0 && len(s.report.Doubts)+len(s.report.Findings) == 0 && !slices.ContainsFunc(m.Rules, checked) {
		s.doubt("nothing that the design states was checked")
	}
}

// remarkOnUndecided names what only a search of every state can tell.
func remarkOnUndecided(s *sample, m *machine.Machine) {
	var unreached []string
	for _, goal := range m.Goals {
		if s.timesTriggered(goal.Rule) == 0 {
			unreached = append(unreached, goal.Rule)
		}
	}
	if len(unreached) > 0 {
		s.remark("No run reached %s. Only verify can tell that a `sometimes` is unreachable.", strings.Join(unreached, ", "))
	}
	if m.Design.Constraint != nil {
		s.remark("A run ends where it leaves the design's constraint.")
	}
	if m.Awaits() {
		s.remark("An `eventually` was judged only where no action was left. verify judges it in every state.")
	}
}

type designRun struct {
	*graph.Walk
	design *spec.Design
	sample *sample
}

// Count implements explore.Counter.
func (r *designRun) Count() {
	r.AddTriggered(r.sample.triggered)
	r.sample.budget.spend(r.Len(), r.Fresh)
	r.sample.broken = r.Err() != nil
}

// finding takes the steps again with no graph, whose states hold the evidence of other runs.
func (r *designRun) finding(ctx context.Context, id string) (checker.Finding, error) {
	saved := checker.Finding{Rule: id}
	for _, move := range r.Moves() {
		saved.Steps = append(saved.Steps, checker.Step{Action: move.Action.Name, Args: move.NamedArgs()})
	}
	replayed, err := checker.Replay(ctx, r.design, saved, checker.SearchOptions{MaxFaults: r.sample.options.MaxFaults, Redact: r.sample.options.Redact})
	if err != nil {
		return saved, err
	}
	for _, finding := range replayed.Findings {
		if finding.Rule == id {
			return finding, nil
		}
	}
	return saved, &machine.Error{Moves: r.Moves(), Err: fmt.Errorf("%s failed once, and not when the steps were taken again, which is a bug in reentry", id)}
}
