package conversation

import (
	"iter"
	"slices"

	"github.com/reentry/reentry/events/internal/paged"
)

// Context is a list of items that never changes, and holds none twice. It has a
// meaning only to the Contexts that made it. Zero is the empty list.
type Context int32

// Contexts holds every context that a thread has had. The zero Contexts is ready to use.
type Contexts struct {
	nodes paged.List[Context, node]
	// newest has, for each item, the newest context that ends in it.
	newest paged.List[Index, Context]
}

// node is a context: an older one, and one more item.
type node struct {
	before Context
	item   Index
	// older is the previous node of the same item.
	older Context
}

// reuseDepth is how many of an item's nodes Append looks at. A loader builds again
// what a reader built before, and with the same nodes the two compare at once.
const reuseDepth = 4

// Append returns a context with more items at its end.
func (f *Contexts) Append(c Context, items ...Index) Context {
	for _, item := range items {
		c = f.appendOne(c, item)
	}
	return c
}

func (f *Contexts) appendOne(c Context, item Index) Context {
	for f.newest.Last() < item {
		f.newest.Add(0)
	}
	newest := f.newest.At(item)
	for known, depth := *newest, 0; known != 0 && depth < reuseDepth; known, depth = f.nodes.At(known).older, depth+1 {
		if f.nodes.At(known).before == c {
			return known
		}
	}
	*newest = f.nodes.Add(node{before: c, item: item, older: *newest})
	return *newest
}

// Last returns the last item of a context, and the context without it.
func (f *Contexts) Last(c Context) (item Index, before Context) {
	n := f.nodes.At(c)
	return n.item, n.before
}

// Backward yields the items of a context from last to first, each with the context before it.
func (f *Contexts) Backward(c Context) iter.Seq2[Index, Context] {
	return func(yield func(Index, Context) bool) {
		for n := f.nodes.At(c); n.item != 0 && yield(n.item, n.before); {
			n = f.nodes.At(n.before)
		}
	}
}

// List returns the items of a context, in order.
func (f *Contexts) List(c Context) []Index {
	items, _ := f.Part(c, 0)
	return items
}

// Part returns what each of two contexts has after the beginning that they share,
// in order. An item may be in both lists.
func (f *Contexts) Part(a, b Context) (ofA, ofB []Index) {
	// A node is newer than all before it, so the newer of the two cannot be shared.
	for a != b {
		if a > b {
			ofA, a = append(ofA, f.nodes.At(a).item), f.nodes.At(a).before
		} else {
			ofB, b = append(ofB, f.nodes.At(b).item), f.nodes.At(b).before
		}
	}
	slices.Reverse(ofA)
	slices.Reverse(ofB)
	return ofA, ofB
}

// Difference returns the items that only the first context has, and those that only the second has.
func (f *Contexts) Difference(a, b Context) (onlyA, onlyB []Index) {
	ofA, ofB := f.Part(a, b)
	return Without(ofA, ofB), Without(ofB, ofA)
}

// Without returns the items that are not among others.
func Without(items, others []Index) []Index {
	if len(items) == 0 || len(others) == 0 {
		return items
	}
	excluded := positions(others)
	return slices.DeleteFunc(slices.Clone(items), func(i Index) bool { return excluded[i] != 0 })
}

// positions finds the place of each item in a list, from 1.
func positions(items []Index) map[Index]int {
	found := make(map[Index]int, len(items))
	for at, i := range items {
		found[i] = at + 1
	}
	return found
}
