package claude

import (
	"slices"

	"github.com/reentry/reentry/events/internal/paged"
)

type (
	promptIndex int32
	stepIndex   int32
)

type prompt struct {
	digest uint64
	length int32
	row    rowIndex
	// turn is the row that started its turn.
	turn rowIndex
	// undone holds while an undo covers it. Unless stated is set too, only the
	// shape of the tree says so.
	undone, stated bool
	// quoted is set once a logged request has shown it word for word.
	quoted bool
}

// step is a history: that of the step before, and one more prompt. A step
// without a prompt is a wall, behind which the model sees nothing. Every row names
// a step, so the cost of a rewind is that of the prompts it covers.
type step struct {
	prompt promptIndex
	before stepIndex
	depth  int32
}

// histories holds every history that a thread has had.
type histories struct{ paged.List[stepIndex, step] }

func (h *histories) push(before stepIndex, p promptIndex) stepIndex {
	return h.Add(step{prompt: p, before: before, depth: h.At(before).depth + 1})
}

// replace returns a history that follows another, but shows only these prompts.
func (h *histories) replace(before stepIndex, prompts []promptIndex) stepIndex {
	top := h.push(before, 0)
	for _, p := range prompts {
		top = h.push(top, p)
	}
	return top
}

// visible returns what the model sees, oldest first.
func (h *histories) visible(top stepIndex) []promptIndex {
	count := 0
	for s := h.At(top); s.prompt != 0; s = h.At(s.before) {
		count++
	}
	prompts := make([]promptIndex, count)
	for s := h.At(top); s.prompt != 0; s = h.At(s.before) {
		count--
		prompts[count] = s.prompt
	}
	return prompts
}

// route is the way from one history to another.
type route struct {
	// back and forth hold the prompts passed on the way to where the two histories
	// part, and from there on. Both are oldest first.
	back, forth []promptIndex
	// before and after are what the model sees at each end, less any shared beginning.
	before, after []promptIndex
	// wall is the oldest wall passed on the way back.
	wall stepIndex
}

func (h *histories) route(from, to stepIndex) route {
	var r route
	walled := false
	for a, b := from, to; a != b; {
		passed, at := &r.back, &a
		if h.At(b).depth > h.At(a).depth {
			passed, at = &r.forth, &b
		}
		s := h.At(*at)
		if s.prompt != 0 {
			*passed = append(*passed, s.prompt)
		} else if walled = true; at == &a {
			r.wall = a
		}
		*at = s.before
	}
	slices.Reverse(r.back)
	slices.Reverse(r.forth)
	r.before, r.after = r.back, r.forth
	if walled {
		r.before, r.after = h.visible(from), h.visible(to)
	}
	return r
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// without returns the items that are not among others, each once.
func without[T comparable](items, others []T) []T {
	seen := setOf(others)
	var rest []T
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			rest = append(rest, item)
		}
	}
	return rest
}
