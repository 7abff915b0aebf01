package liveness

import (
	"math"
	"slices"
)

// components returns the strongly connected components among some states, but for
// those with no loop. It is Tarjan's algorithm with a stack of its own,
// since a path may be millions of states long.
func (f *finder) components(states []int32) [][]int32 {
	// The order of a state is its place on the stack, from 1, or one of these.
	const unvisited, finished = 0, math.MaxInt32
	type visit struct {
		state, lowest int32
		nextEdge      int
	}
	var found [][]int32
	var stack []int32
	var path []visit
	enter := func(state int32) {
		stack = append(stack, state)
		f.order[state] = int32(len(stack))
		path = append(path, visit{state, f.order[state], f.Starts[state]})
	}
	leave := func(v visit) {
		path = path[:len(path)-1]
		if v.lowest < f.order[v.state] {
			parent := &path[len(path)-1]
			parent.lowest = min(parent.lowest, v.lowest)
			return
		}
		component := stack[v.lowest-1:]
		stack = stack[:v.lowest-1]
		for _, state := range component {
			f.order[state] = finished
		}
		if len(component) > 1 || f.returnsAtOnce(v.state) {
			found = append(found, slices.Clone(component))
		}
	}
	f.confine(states)
	for _, state := range states {
		f.order[state] = unvisited
	}
	for _, root := range states {
		if f.order[root] == unvisited {
			enter(root)
		}
		for len(path) > 0 {
			v := &path[len(path)-1]
			edge := v.nextEdge
			v.nextEdge++
			switch {
			case edge == f.Starts[v.state+1]:
				leave(*v)
			case !f.stays(edge):
			case f.order[f.Edges[edge].To] == unvisited:
				enter(f.Edges[edge].To)
			default:
				v.lowest = min(v.lowest, f.order[f.Edges[edge].To])
			}
		}
	}
	return found
}

// returnsAtOnce reports whether a state has an edge to itself, as it may if that meets some other obligation.
func (f *finder) returnsAtOnce(state int32) bool {
	for i, e := range f.from(state) {
		if e.To == state && f.stays(i) {
			return true
		}
	}
	return false
}
