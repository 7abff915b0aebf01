package conform

import (
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
)

// graph is the states of a design, worked out as they are asked for. It leaves out
// the rules, since what they remember has no bearing on what the design can do.
type graph struct {
	machine *machine.Machine
	nodes   map[string]*node
}

// node is a state.
type node struct {
	state *machine.State
	// outside is set if the state breaks the design's constraint.
	outside  bool
	expanded bool
	edges    []edge
	// err is an expression that failed here, in the move failed if that has an action.
	err    error
	failed machine.Move
}

// edge is a step.
type edge struct {
	move   machine.Move
	events []events.Event
	to     *node
}

func newGraph(d *design.Design) *graph {
	unjudged := *d
	unjudged.Policies = nil
	return &graph{machine: machine.New(&unjudged, machine.Faults{}), nodes: map[string]*node{}}
}

// start returns the first state. If the design has an `init`, the steps from it make that choice.
func (g *graph) start() (*node, error) {
	start, err := g.machine.Start()
	if err != nil {
		return nil, &machine.Error{Err: err}
	}
	return g.node(start.State), nil
}

func (g *graph) node(state *machine.State) *node {
	key := g.machine.Key(state)
	if g.nodes[key] == nil {
		within, err := g.machine.Within(state)
		g.nodes[key] = &node{state: state, outside: !within && err == nil, err: err, expanded: err != nil}
	}
	return g.nodes[key]
}

// edges returns the steps from a state, but for those that fail.
func (g *graph) edges(n *node) []edge {
	if n.expanded {
		return n.edges
	}
	var moves []machine.Move
	n.expanded = true
	moves, n.err = g.machine.Enabled(n.state)
	for _, move := range moves {
		step, err := g.machine.Apply(n.state, move)
		if err == nil {
			n.edges = append(n.edges, edge{move, step.Events, g.node(step.State)})
		} else if n.err == nil {
			n.err, n.failed = err, move
		}
	}
	return n.edges
}

// emits reports whether any run from the states has a wanted event. Decided is false
// if none was found, but there are more states than the limit.
func (g *graph) emits(from []*node, wanted func(*events.Event) bool, limit int) (found, decided bool) {
	seen := map[*node]bool{}
	for queue := from; len(queue) > 0; queue = queue[1:] {
		if len(seen) > limit {
			return false, false
		}
		for _, e := range g.edges(queue[0]) {
			for i := range e.events {
				if wanted(&e.events[i]) {
					return true, true
				}
			}
			if !seen[e.to] {
				seen[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	return false, true
}
