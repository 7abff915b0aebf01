package loader

import (
	"slices"

	"github.com/reentry/reentry/events/internal/paged"
)

// Item is one entry of a history. Positive values number the caller's prompts.
type Item int32

const (
	// Message is a user message that is no prompt, but that an undo counts.
	Message Item = 0
	// Opaque is an entry that an undo does not count.
	Opaque Item = -1
)

// Summary numbers one of the caller's compactions, from 1.
type Summary int32

// History is an immutable list in a Forest. The zero History is empty.
type History int32

// Forest holds histories that share their beginnings. Keeping one costs nothing,
// and comparing two costs only what differs.
type Forest struct{ nodes paged.List[History, node] }

type node struct {
	parent  History
	length  int32
	item    Item
	summary Summary
}

// Append returns h with item at its end.
func (f *Forest) Append(h History, item Item) History {
	return f.AppendSummary(h, item, f.Summary(h))
}

// AppendSummary is Append for the item that holds the summary of a compaction.
func (f *Forest) AppendSummary(h History, item Item, summary Summary) History {
	next := node{parent: h, length: f.nodes.At(h).length + 1, item: item, summary: summary}
	// The live history and those of the loaders mostly agree, and then share a node.
	for recent := f.nodes.Last(); recent > max(0, f.nodes.Last()-3); recent-- {
		if *f.nodes.At(recent) == next {
			return recent
		}
	}
	return f.nodes.Add(next)
}

// Summary returns the compaction whose summary is in h, or 0.
func (f *Forest) Summary(h History) Summary { return f.nodes.At(h).summary }

// Items returns all of h, oldest first.
func (f *Forest) Items(h History) []Item { return f.last(h, int(f.nodes.At(h).length)) }

func (f *Forest) last(h History, n int) []Item {
	items := make([]Item, n)
	for i := range slices.Backward(items) {
		items[i], h = f.nodes.At(h).item, f.nodes.At(h).parent
	}
	return items
}

// Diff returns what follows the shared beginning in each of two histories.
func (f *Forest) Diff(a, b History) (onlyA, onlyB []Item) {
	shared, other := a, b
	for shared != other {
		if shared < other {
			shared, other = other, shared
		}
		shared = f.nodes.At(shared).parent
	}
	length := f.nodes.At(shared).length
	return f.last(a, int(f.nodes.At(a).length-length)), f.last(b, int(f.nodes.At(b).length-length))
}

// cut ends h in front of its nth last counted item, or its first if there are fewer.
func (f *Forest) cut(h History, n int) History {
	for at := h; n > 0 && at != 0; at = f.nodes.At(at).parent {
		if f.nodes.At(at).item != Opaque {
			h = f.nodes.At(at).parent
			n--
		}
	}
	return h
}

// TrimAfter ends h in front of the first prompt that has a higher number than last.
func (f *Forest) TrimAfter(h History, last Item) History {
	for at := h; at != 0; at = f.nodes.At(at).parent {
		if item := f.nodes.At(at).item; item > last {
			h = f.nodes.At(at).parent
		} else if item > 0 {
			break
		}
	}
	return h
}
