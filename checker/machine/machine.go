// Package machine steps through a design, one plain state at a time. It defines
// what a design means: the searches are tested against it, and every
// counterexample is run on it before it is shown.
package machine

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

// Faults says which failures are injected. The zero Faults injects them all, without bound.
type Faults struct {
	// Max, if set, is the most faults in one run.
	Max *int
	// Only, if set, names the one action that may be injected.
	Only string
}

// Machine is a design with its rules. It serves one goroutine at a time.
type Machine struct {
	Design *design.Design
	Faults Faults
	// Rules are the rules in force, and Invariants and Goals those parts of the
	// design that belong to one of them.
	Rules      []*policy.Rule
	Invariants []*design.Invariant
	Goals      []*design.Goal
	// Actions leaves out the faults that are never injected.
	Actions []*design.Action
	// Redact keeps the values of variables out of messages, changes and the text of moves.
	Redact bool

	program *monitor.Program
	monitor *monitor.Monitor
}

// New returns a machine for a design.
func New(d *design.Design, faults Faults) *Machine {
	m := &Machine{Design: d, Faults: faults, Rules: d.Rules()}
	m.Invariants = slices.DeleteFunc(slices.Clone(d.Invariants), func(i *design.Invariant) bool { return m.Rule(i.Rule) < 0 })
	m.Goals = slices.DeleteFunc(slices.Clone(d.Goals), func(g *design.Goal) bool { return m.Rule(g.Rule) < 0 })
	m.Actions = slices.DeleteFunc(slices.Clone(d.Actions), func(a *design.Action) bool {
		return a.Fault && (!m.MayFault(0) || faults.Only != "" && faults.Only != a.Name)
	})
	m.program = monitor.Link(m.Rules)
	m.monitor = m.program.Monitor()
	return m
}

// Fork returns the same machine for another goroutine, with nothing triggered yet.
func (m *Machine) Fork() *Machine {
	fork := *m
	fork.monitor = m.program.Monitor()
	return &fork
}

// Rule returns the index of a rule in Rules, or -1 if it is not in force.
func (m *Machine) Rule(id string) int {
	return slices.IndexFunc(m.Rules, func(rule *policy.Rule) bool { return rule.ID == id })
}

// Triggered counts, for each of Rules, the times that it has had something to check.
func (m *Machine) Triggered() []int { return m.monitor.Triggered }

// MayFault reports whether another fault may follow so many.
func (m *Machine) MayFault(taken int) bool { return m.Faults.Max == nil || taken < *m.Faults.Max }

// State is a design's variables and what its rules remember. It is never changed.
type State struct {
	Values design.Values
	// Obligations runs parallel to the machine's Invariants.
	Obligations []sentence.Obligation
	Memory      *monitor.State
	// Faults counts the faults so far, if they are bounded.
	Faults int
	// Unchosen is set before the design's Init is taken. That is no state of the design yet:
	// no condition holds in it, and no rule judges it.
	Unchosen bool
}

// Key returns text that is equal for equal states.
func (m *Machine) Key(s *State) string {
	return fmt.Sprintf("%s %v %d %t %s", expr.Format(design.NewList(s.Values)), s.Obligations, s.Faults, s.Unchosen, m.MemoryKey(s.Memory))
}

// MemoryKey returns text that is equal where the policies remember the same.
func (m *Machine) MemoryKey(memory *monitor.State) string { return m.program.Key(memory) }

// Step is a move that was taken, and what came of it.
type Step struct {
	Move
	State      *State
	Events     []events.Event
	Violations []Violation
	// Met lists the `eventually` obligations that the events met, even if they opened again.
	Met []Obligation
}

// Start returns the initial state, as a step with no move.
func (m *Machine) Start() (Step, error) {
	state := &State{Values: m.Design.Initial(), Obligations: make([]sentence.Obligation, len(m.Invariants)), Memory: new(monitor.State)}
	if m.Design.Init != nil {
		state.Unchosen = true
		return Step{State: state}, nil
	}
	violations, err := m.judge(state)
	return Step{State: state, Violations: violations}, err
}

// Enabled returns the moves that can be taken in a state, in the order of the file.
func (m *Machine) Enabled(s *State) ([]Move, error) {
	var moves []Move
	for _, action := range m.Actions {
		if action.Fault && !m.MayFault(s.Faults) || s.Unchosen != (action == m.Design.Init) {
			continue
		}
		chosen, err := m.Design.Enabled(action, nil, s.Values)
		if err != nil {
			return nil, err
		}
		for _, bindings := range chosen {
			moves = append(moves, m.NewMove(action, bindings))
		}
	}
	return moves, nil
}

// Apply takes an enabled move.
func (m *Machine) Apply(s *State, move Move) (Step, error) {
	next := &State{Values: slices.Clone(s.Values), Obligations: slices.Clone(s.Obligations), Faults: s.Faults}
	if move.Action.Fault && m.Faults.Max != nil {
		next.Faults++
	}
	emitted, err := m.Design.Run(move.Action, move.Bindings, s.Values, next.Values)
	if err != nil {
		return Step{}, err
	}
	seen, err := m.Observe(s.Memory, emitted)
	if err != nil {
		return Step{}, err
	}
	next.Memory = seen.Memory
	violations, err := m.judge(next)
	return Step{Move: move, State: next, Events: emitted, Violations: append(seen.Violations, violations...), Met: seen.Met}, err
}

// Done reports whether the design's `done` holds in a state.
func (m *Machine) Done(s *State) (bool, error) { return m.holds(m.Design.Done, s) }

// Within reports whether a state meets the design's constraint, so that a search goes on from it.
func (m *Machine) Within(s *State) (bool, error) {
	if m.Design.Constraint == nil || s.Unchosen {
		return true, nil
	}
	return m.holds(m.Design.Constraint, s)
}

func (m *Machine) holds(condition *expr.Expr, s *State) (bool, error) {
	if s.Unchosen {
		return false, nil
	}
	return m.Design.Holds(condition, nil, s.Values)
}

// Reached returns the ids of the `sometimes` conditions that hold in a state.
func (m *Machine) Reached(s *State) ([]string, error) {
	var ids []string
	for _, goal := range m.Goals {
		holds, err := m.holds(goal.Condition, s)
		if err != nil {
			return nil, err
		}
		if holds {
			ids = append(ids, goal.Rule)
		}
	}
	return ids, nil
}
