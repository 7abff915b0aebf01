package conform

import (
	"iter"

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
	outside bool
	// listed is set once edges has the enabled moves.
	listed bool
	edges  []edge
	// err is a guard or the constraint that failed here.
	err error
}

// edge is a step. Until it is taken, it has only its move.
type edge struct {
	move   machine.Move
	events []events.Event
	to     *node
	err    error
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
		g.nodes[key] = &node{state: state, outside: !within && err == nil, err: err, listed: err != nil}
	}
	return g.nodes[key]
}

// edges yields the steps of the wanted actions from a state, but for those that fail.
func (g *graph) edges(n *node, wanted func(*design.Action) bool) iter.Seq[*edge] {
	return func(yield func(*edge) bool) {
		g.listMoves(n)
		for i := range n.edges {
			if e := &n.edges[i]; wanted(e.move.Action) && g.take(n, e) && !yield(e) {
				return
			}
		}
	}
}

func anyAction(*design.Action) bool { return true }

func (g *graph) listMoves(n *node) {
	if n.listed {
		return
	}
	moves, err := g.machine.Enabled(n.state)
	n.listed, n.err = true, err
	for _, move := range moves {
		n.edges = append(n.edges, edge{move: move})
	}
}

// take works out where an edge leads, and reports whether it does so without an error.
func (g *graph) take(from *node, e *edge) bool {
	if e.to == nil && e.err == nil {
		var step machine.Step
		step, e.err = g.machine.Apply(from.state, e.move)
		if e.err == nil {
			e.events, e.to = step.Events, g.node(step.State)
		}
	}
	return e.err == nil
}

// emits reports whether any run from the states has a wanted event. Decided is false
// if none was found, but there are more states than the limit.
func (g *graph) emits(from []*node, wanted func(*events.Event) bool, limit int) (found, decided bool) {
	seen := map[*node]bool{}
	for queue := from; len(queue) > 0; queue = queue[1:] {
		if len(seen) > limit {
			return false, false
		}
		for e := range g.edges(queue[0], anyAction) {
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
