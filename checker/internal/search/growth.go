package search

import (
	"cmp"
	"slices"
)

// Growth is a part of the state that was still taking new values when a search stopped.
type Growth struct {
	// Variable is empty for what the policies remember.
	Variable string
	// Values counts the different values, or with Entries the different entries of a set, a map or a queue.
	Values  int
	Entries bool
}

// growth holds the number of values of each variable and then of the policies' memory, and the depth at which it last rose.
type growth struct{ sizes, depths []int }

func (g *growth) record(sizes []int, depth int) {
	if g.sizes == nil {
		g.sizes, g.depths = make([]int, len(sizes)), make([]int, len(sizes))
	}
	for i, size := range sizes {
		if size > g.sizes[i] {
			g.depths[i] = depth
		}
	}
	g.sizes = sizes
}

// variety counts values for a growth. No worker may be running.
func (s *space) variety() (sizes []int) {
	for _, p := range s.places {
		sizes = append(sizes, s.mostValues(p))
	}
	return append(sizes, len(s.memories.values))
}

// growing returns what took new values in the last quarter of the depth, the largest first.
func (s *search) growing() []Growth {
	const fewValues = 3
	var found []Growth
	depth := len(s.levels) - 2
	for i, values := range s.growth.sizes {
		if values <= fewValues || s.growth.depths[i] < depth-max(depth/4, 1) {
			continue
		}
		growing := Growth{Values: values}
		if i < len(s.places) {
			growing.Variable, growing.Entries = s.machine.Design.Variables[i].Name, s.spreads[i] != nil
		}
		found = append(found, growing)
	}
	slices.SortStableFunc(found, func(a, b Growth) int { return cmp.Compare(b.Values, a.Values) })
	return found
}
