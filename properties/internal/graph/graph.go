// Package graph remembers the states of a design that random runs pass through.
// A step that was taken before costs no CEL, and the runs together show shorter
// ways to a failure than any one of them.
package graph

import (
	"crypto/sha256"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec/design"
)

// Graph serves one search at a time. What an earlier one left in it makes the next
// faster, and changes nothing that the next can see.
type Graph struct {
	Machine *machine.Machine

	nodes map[[sha256.Size]byte]*node
	// entry leads to the initial state.
	entry *edge
	// search numbers the current search. Its edges cost taken, and all of them kept.
	search, taken, kept int
	// limit bounds taken. Runs go on past it, and evaluate each new step afresh.
	limit int
}

type node struct {
	state *machine.State
	// moves, actions and edges run in parallel. An edge is nil until it is taken.
	moves   []machine.Move
	actions []explore.Action
	edges   []*edge
	// stuck has the rules that fail because no move is enabled.
	stuck []string
	// triggered has the index of each rule that this state gives something to check.
	triggered []int
	err       error
}

type edge struct {
	to        *node
	failed    []string
	triggered []int
	// takenIn is the latest search that took the edge.
	takenIn int
}

// cost is 1 for an ordinary step, and more for one into a state with many choices.
func (e *edge) cost() int { return 1 + len(e.to.moves)/32 }

// New returns an empty graph.
func New(m *machine.Machine) *Graph { return &Graph{Machine: m, limit: 100_000} }

// Begin starts a search.
func (g *Graph) Begin() {
	g.search, g.taken = g.search+1, 0
	if g.entry == nil || g.kept >= g.limit {
		g.nodes, g.kept = map[[sha256.Size]byte]*node{}, 0
		g.entry = g.evaluate(g.Machine.Start)
	}
}

func (g *Graph) full() bool { return g.taken >= g.limit }

// take follows a move, and says whether that is new to this search.
func (g *Graph) take(from *node, move int) (e *edge, fresh bool) {
	if e = from.edges[move]; e == nil {
		e = g.evaluate(func() (machine.Step, error) { return g.Machine.Apply(from.state, from.moves[move]) })
		if !g.full() {
			from.edges[move], g.kept = e, g.kept+e.cost()
		}
	}
	if fresh = e.takenIn != g.search; fresh && !g.full() {
		e.takenIn, g.taken = g.search, g.taken+e.cost()
	}
	return e, fresh
}

func (g *Graph) evaluate(apply func() (machine.Step, error)) *edge {
	clear(g.Machine.Triggered())
	step, err := apply()
	if err != nil {
		return &edge{to: &node{err: err}, failed: []string{explore.Broken}}
	}
	e := &edge{to: g.nodeOf(step.State), failed: rulesOf(step.Violations)}
	for rule, times := range g.Machine.Triggered() {
		if times > 0 {
			e.triggered = append(e.triggered, rule)
		}
	}
	if e.to.err != nil {
		e.failed = append(e.failed, explore.Broken)
	}
	return e
}

func (g *Graph) nodeOf(state *machine.State) *node {
	key := sha256.Sum256([]byte(g.Machine.Key(state)))
	n := g.nodes[key]
	if n == nil {
		var err error
		if n, err = newNode(g.Machine, state); err != nil {
			n = &node{err: err}
		}
		if !g.full() {
			g.nodes[key] = n
		}
	}
	return n
}

func newNode(m *machine.Machine, state *machine.State) (*node, error) {
	var moves []machine.Move
	within, err := m.Within(state)
	if within {
		moves, err = m.Enabled(state)
	}
	if err != nil {
		return nil, err
	}
	n := &node{state: state, moves: moves, actions: make([]explore.Action, len(moves)), edges: make([]*edge, len(moves))}
	for i, move := range moves {
		n.actions[i] = explore.Action{Name: move.Action.Name, Args: move.Args, Fault: move.Action.Fault}
	}
	reached, err := m.Reached(state)
	if err != nil {
		return nil, err
	}
	for _, id := range append(reached, design.Deadlock) {
		if rule := m.Rule(id); rule >= 0 {
			n.triggered = append(n.triggered, rule)
		}
	}
	if len(moves) > 0 || !within {
		return n, nil
	}
	violations, err := m.Stuck(state)
	n.stuck = rulesOf(violations)
	return n, err
}

func rulesOf(violations []machine.Violation) []string {
	var ids []string
	for _, violation := range violations {
		ids = append(ids, violation.Rule.ID)
	}
	return ids
}
