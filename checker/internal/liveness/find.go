package liveness

import (
	"context"
	"slices"

	"github.com/reentry/reentry/spec/design"
)

// Lasso is the end of a fair run that never meets an obligation.
type Lasso struct {
	State int
	// Loop leads from State back to it. It is empty if the run stops there.
	Loop []Edge
}

// Find returns the lasso of the lowest state that has one, or false. The
// obligation is open in the states for which waiting is true, which must have all
// their edges in the graph, and the edges in meeting meet it even if it opens again.
// If ctx ends first, the result means nothing.
func (g *Graph) Find(ctx context.Context, waiting func(state int) bool, meeting map[int]bool) (Lasso, bool) {
	count := int32(len(g.Starts) - 1)
	f := &finder{Graph: g, meeting: meeting, region: make([]int32, count), order: make([]int32, count)}
	lowest := count
	var all []int32
	for state := range count {
		switch {
		case !waiting(int(state)):
		case g.mayStop(state):
			lowest = min(lowest, state)
		default:
			all = append(all, state)
		}
	}
	var fair []int32
	for pending := [][]int32{all}; len(pending) > 0 && ctx.Err() == nil; pending = pending[1:] {
		for _, component := range f.components(pending[0]) {
			if slices.Min(component) > lowest {
				continue
			}
			if rest := f.withoutNeglect(component); len(rest) == len(component) {
				fair, lowest = component, slices.Min(component)
			} else if len(rest) > 0 {
				pending = append(pending, rest)
			}
		}
	}
	if fair == nil {
		return Lasso{State: int(lowest)}, lowest < count
	}
	f.confine(fair)
	return Lasso{State: int(lowest), Loop: f.fairLoop(lowest)}, true
}

// finder walks the part of a graph to which it was last confined.
type finder struct {
	*Graph
	meeting map[int]bool
	// A state is in that part if its region is current.
	region  []int32
	current int32
	// order is the working memory of components.
	order []int32
}

func (f *finder) confine(states []int32) {
	f.current++
	for _, state := range states {
		f.region[state] = f.current
	}
}

// stays reports whether an edge keeps to the part, with the obligation unmet.
func (f *finder) stays(edge int) bool {
	to := f.Edges[edge].To
	return to != Outside && f.region[to] == f.current && !f.meeting[edge]
}

// withoutNeglect returns the states of a component that a fair loop could still pass through.
func (f *finder) withoutNeglect(component []int32) []int32 {
	f.confine(component)
	neglected, _ := f.untaken(component, f.stays)
	avoided := map[int32]bool{}
	for _, choice := range neglected {
		avoided[choice] = true
	}
	// A weakly fair choice is neglected only if every state enables it, so then none is left.
	return slices.DeleteFunc(slices.Clone(component), func(state int32) bool {
		return f.enables(state, func(choice int32) bool { return avoided[choice] })
	})
}

// fairLoop returns a short fair loop through a state of a fair component. It goes
// straight back unless that would neglect a choice, and otherwise first to the
// nearest place that does such a choice justice.
func (f *finder) fairLoop(start int32) []Edge {
	var walk []int
	for at := start; ; at = f.Edges[walk[len(walk)-1]].To {
		loop := slices.Clone(walk)
		if at != start || len(walk) == 0 {
			loop = append(loop, f.shortestPath(at, func(e Edge) bool { return e.To == start })...)
		}
		var edges []Edge
		var states []int32
		taken := map[int]bool{}
		for _, edge := range loop {
			edges, states, taken[edge] = append(edges, f.Edges[edge]), append(states, f.Edges[edge].To), true
		}
		neglected, _ := f.untaken(states, func(edge int) bool { return taken[edge] })
		if len(neglected) == 0 {
			return edges
		}
		walk = append(walk, f.shortestPath(at, func(e Edge) bool {
			return slices.ContainsFunc(neglected, func(choice int32) bool { return f.settles(e, choice) })
		})...)
	}
}

// settles reports whether a loop that has this edge cannot neglect a choice.
func (f *finder) settles(e Edge, choice int32) bool {
	return e.Choice == choice || f.Fairness[choice] == design.WeaklyFair && !f.enables(e.To, func(other int32) bool { return other == choice })
}

// shortestPath returns the edges from a state up to the nearest wanted one, which the part must have.
func (f *finder) shortestPath(start int32, wanted func(Edge) bool) []int {
	type arrival struct {
		from int32
		edge int
	}
	arrivals := map[int32]arrival{start: {}}
	for queue := []int32{start}; ; queue = queue[1:] {
		for i, e := range f.from(queue[0]) {
			if !f.stays(i) {
				continue
			}
			if wanted(e) {
				path := []int{i}
				for at := queue[0]; at != start; at = arrivals[at].from {
					path = append(path, arrivals[at].edge)
				}
				slices.Reverse(path)
				return path
			}
			if _, seen := arrivals[e.To]; !seen {
				arrivals[e.To], queue = arrival{queue[0], i}, append(queue, e.To)
			}
		}
	}
}
