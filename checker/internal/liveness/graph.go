// Package liveness decides "A leads to B": it looks for a fair run in which an
// obligation stays open for ever.
//
// A design has finitely many states, so such a run is a path to a state and then
// either a stop, where nothing fair is enabled, or a loop. Faults may lie on the
// path but not on the loop. A loop is fair unless it neglects a choice: one that
// it never takes, though it is weakly fair and enabled in all of the loop's states,
// or strongly fair and enabled in any.
//
// [Graph.Find] searches the states that a search has numbered. It is the emptiness
// check for Streett automata: take the strongly connected components of the
// waiting states, and where one neglects a strongly fair choice, remove the states
// that enable it and split what is left. [Judge] looks at one run on the plain
// machine, to confirm a counterexample or to replay one.
package liveness

import (
	"iter"
	"slices"

	"github.com/reentry/reentry/spec/design"
)

// Outside is the target of an edge that leaves the known states.
const Outside = -1

// Graph holds the moves of each state that are no fault and that change something.
type Graph struct {
	// The edges from state i are Edges[Starts[i]:Starts[i+1]].
	Starts []int
	Edges  []Edge
	// Fairness is indexed by choice.
	Fairness []design.Fairness
}

// Edge is a move. Choice numbers its action and arguments; no result depends on
// the order of those numbers.
type Edge struct{ To, Choice int32 }

// from yields the edges of a state, each with its index.
func (g *Graph) from(state int32) iter.Seq2[int, Edge] {
	return func(yield func(int, Edge) bool) {
		for i := g.Starts[state]; i < g.Starts[state+1]; i++ {
			if !yield(i, g.Edges[i]) {
				return
			}
		}
	}
}

func (g *Graph) enables(state int32, wanted func(choice int32) bool) bool {
	return slices.ContainsFunc(g.Edges[g.Starts[state]:g.Starts[state+1]], func(e Edge) bool { return wanted(e.Choice) })
}

// mayStop reports whether a fair run can end in a state.
func (g *Graph) mayStop(state int32) bool {
	return !g.enables(state, func(choice int32) bool { return g.Fairness[choice] != design.Unfair })
}

// untaken returns the choices that some of the states enable and that none of the
// taken edges makes, in the order of the edges. Those that a fair run through just
// these states and edges would have to make are neglected, and the rest excused.
func (g *Graph) untaken(states []int32, taken func(edge int) bool) (neglected, excused []int32) {
	type usage struct {
		// enabledIn counts states, of which latest is the last to be counted.
		enabledIn, latest int
		taken             bool
	}
	var order []int32
	usages := map[int32]*usage{}
	for place, state := range states {
		for i, e := range g.from(state) {
			u := usages[e.Choice]
			if u == nil {
				u = &usage{latest: -1}
				usages[e.Choice], order = u, append(order, e.Choice)
			}
			if u.latest != place {
				u.enabledIn, u.latest = u.enabledIn+1, place
			}
			u.taken = u.taken || taken(i)
		}
	}
	for _, choice := range order {
		switch u, fair := usages[choice], g.Fairness[choice]; {
		case u.taken:
		case fair == design.StronglyFair || fair == design.WeaklyFair && u.enabledIn == len(states):
			neglected = append(neglected, choice)
		default:
			excused = append(excused, choice)
		}
	}
	return neglected, excused
}
