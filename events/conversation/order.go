package conversation

import (
	"slices"
	"sort"

	"github.com/reentry/reentry/events"
)

// arrival is an item that takes a place in a context, in front of a given item and a
// given prompt. Where there is none behind it, those are zero.
type arrival struct{ item, nextItem, nextPrompt Index }

// arrivals returns the items of a context's end that arrive, in order. Each is placed
// by those that do not, or with amongArrivals by whatever follows it.
func arrivals(items *Items, end []Index, arrives func(Index) bool, amongArrivals bool) []arrival {
	var found []arrival
	var next arrival
	for _, i := range slices.Backward(end) {
		if arrives(i) {
			found = append(found, arrival{i, next.nextItem, next.nextPrompt})
			if !amongArrivals {
				continue
			}
		}
		if items.Kind(i) != Marker {
			next.nextItem = i
		}
		if items.Kind(i) == events.Prompt {
			next.nextPrompt = i
		}
	}
	slices.Reverse(found)
	return found
}

// place says in an event where the item goes.
func (a arrival) place(e *events.Event, items *Items) {
	e.Before = items.ID(a.nextItem)
	if items.Kind(a.item) == events.Prompt {
		e.Ref = items.ID(a.nextPrompt)
	}
}

// unmoved returns as many items as can be said to keep their places from one list to
// the other. A prompt is said to move only if it passes another prompt.
func unmoved(items *Items, before, after []Index) map[Index]bool {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	position := positions(before)
	shared := slices.DeleteFunc(slices.Clone(after), func(i Index) bool { return position[i] == 0 })
	prompts := longestRising(items.Prompts(shared), func(i Index) int { return position[i] })

	// Any other item can stay only between the same two of those prompts.
	var candidates []Index
	floor := 0
	for _, i := range shared {
		if len(prompts) > 0 && i == prompts[0] {
			candidates, prompts, floor = append(candidates, i), prompts[1:], position[i]
		} else if position[i] > floor && (len(prompts) == 0 || position[i] < position[prompts[0]]) {
			candidates = append(candidates, i)
		}
	}
	inPlace := make(map[Index]bool, len(candidates))
	for _, i := range longestRising(candidates, func(i Index) int { return position[i] }) {
		inPlace[i] = true
	}
	return inPlace
}

// longestRising returns a longest subsequence of a list whose ranks rise.
func longestRising[T any](list []T, rank func(T) int) []T {
	// ends[n] is where the subsequence of n+1 elements with the lowest last rank ends.
	var ends []int
	previous, ranks := make([]int, len(list)), make([]int, len(list))
	for at, element := range list {
		ranks[at] = rank(element)
		n := sort.Search(len(ends), func(n int) bool { return ranks[ends[n]] >= ranks[at] })
		if n > 0 {
			previous[at] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, at)
		}
		ends[n] = at
	}
	rising := make([]T, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		rising[n] = list[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return rising
}
