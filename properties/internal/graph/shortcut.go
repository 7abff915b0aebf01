package graph

import (
	"slices"

	"github.com/reentry/reentry/properties/internal/explore"
)

// Shortcut returns a shortest run that breaks a rule, pieced together from the steps
// that this search has taken. It evaluates nothing.
func (g *Graph) Shortcut(id string) (steps []explore.Action, known bool) {
	fails := func(e *edge) bool { return slices.Contains(e.failed, id) || slices.Contains(e.to.stuck, id) }
	if fails(g.entry) {
		return nil, true
	}
	type arrival struct {
		from *node
		move int
	}
	arrivals := map[*node]arrival{g.entry.to: {}}
	for queue := []*node{g.entry.to}; len(queue) > 0; queue = queue[1:] {
		for move, e := range queue[0].edges {
			if e == nil || e.takenIn != g.search {
				continue
			}
			last := arrival{queue[0], move}
			if fails(e) {
				for ; last.from != nil; last = arrivals[last.from] {
					steps = append(steps, last.from.actions[last.move])
				}
				slices.Reverse(steps)
				return steps, true
			}
			if _, seen := arrivals[e.to]; !seen {
				arrivals[e.to], queue = last, append(queue, e.to)
			}
		}
	}
	return nil, false
}
