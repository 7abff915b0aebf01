package graph

import (
	"slices"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Walk is one run of the design. It implements explore.System.
type Walk struct {
	// Fresh is the cost of the steps that no earlier run of this search took.
	Fresh int

	graph *Graph
	at    *node
	// moves has the index of each move taken.
	moves []int
	edges []*edge
}

// Walk starts a run.
func (g *Graph) Walk() *Walk { return &Walk{graph: g, at: g.entry.to, edges: []*edge{g.entry}} }

// Enabled implements explore.System.
func (w *Walk) Enabled() []explore.Action { return w.at.actions }

// Apply implements explore.System.
func (w *Walk) Apply(action explore.Action) ([]string, error) {
	move := slices.IndexFunc(w.at.actions, action.Is)
	e, fresh := w.graph.take(w.at, move)
	if fresh {
		w.Fresh += e.cost()
	}
	failed := w.withInitial(e.failed)
	w.at, w.moves, w.edges = e.to, append(w.moves, move), append(w.edges, e)
	return failed, nil
}

// Finish implements explore.System. Where a move is still enabled, an open
// obligation may yet be met, so only a run that is stuck can fail here.
func (w *Walk) Finish() ([]string, error) { return w.withInitial(w.at.stuck), nil }

// Close implements explore.System.
func (w *Walk) Close() error { return nil }

func (w *Walk) withInitial(failed []string) []string {
	if len(w.moves) > 0 {
		return failed
	}
	return slices.Concat(w.edges[0].failed, failed)
}

// Len returns the number of moves taken.
func (w *Walk) Len() int { return len(w.moves) }

// Moves returns the moves taken.
func (w *Walk) Moves() []machine.Move {
	moves := make([]machine.Move, len(w.moves))
	for i, move := range w.moves {
		moves[i] = w.edges[i].to.moves[move]
	}
	return moves
}

// Err returns the expression that failed and so ended the run, if one did.
func (w *Walk) Err() error {
	if w.at.err == nil {
		return nil
	}
	return w.graph.Machine.Shown(&machine.Error{Moves: w.Moves(), Err: w.at.err})
}

// AddTriggered counts, for each of the machine's rules, the steps that gave it something to check.
func (w *Walk) AddTriggered(counts []int) {
	for _, e := range w.edges {
		for _, rule := range e.triggered {
			counts[rule]++
		}
		for _, rule := range e.to.triggered {
			counts[rule]++
		}
	}
}
