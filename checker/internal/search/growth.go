package search

import (
	"cmp"
	"slices"
)

// Growth is a part of the state that was still taking new values when a search stopped.
type Growth struct {
	// Variable is empty for what the policies remember.
	Variable string
	Values   int
}

// growth holds the size of each slot, and the depth at which it last rose.
type growth struct{ sizes, depths []int }

func (g *growth) record(sizes []int, depth int) {
	if g.sizes == nil {
		g.sizes, g.depths = make([]int, len(sizes)), make([]int, len(sizes))
	}
	for slot, size := range sizes {
		if size > g.sizes[slot] {
			g.depths[slot] = depth
		}
	}
	g.sizes = sizes
}

// growing returns what took new values in the last quarter of the depth, the largest first.
func (s *search) growing() []Growth {
	const fewValues = 3
	var found []Growth
	depth := len(s.levels) - 2
	add := func(name string, first, count int) {
		values := slices.Max(s.growth.sizes[first : first+count])
		if values > fewValues && slices.Max(s.growth.depths[first:first+count]) >= depth-max(depth/4, 1) {
			found = append(found, Growth{name, values})
		}
	}
	for i, p := range s.places {
		add(s.machine.Design.Variables[i].Name, p.slot, max(p.elements, 1))
	}
	add("", s.memorySlot, 1)
	slices.SortStableFunc(found, func(a, b Growth) int { return cmp.Compare(b.Values, a.Values) })
	return found
}
