package loader

import (
	"cmp"
	"slices"
	"sort"

	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// bridgeLimit is the widest gap that a loader closes, in milliseconds.
const bridgeLimit = 5000

// Chain is the rows that a resume loads, and how it came by them.
type Chain struct {
	// Rows are oldest first.
	Rows []RowIndex
	// Broken is the row whose missing or circular parent ended the walk.
	Broken   RowIndex
	Circular bool
	// Skipped is set if that parent, or a preserved row, is in the part of the file that was not read.
	Skipped bool
	// ByHint is set if a last-prompt row chose the branch.
	ByHint bool
	// Relinked is set if the last boundary's preserved rows were put back, and Unpreserved if they could not be.
	Relinked, Unpreserved bool
}

// Load returns the rows that a resume loads. It changes nothing.
func Load(log *Log, items *conversation.Items, rules Rules) Chain {
	w := walker{Rules: rules, log: log, rows: &log.Rows, walked: make([]bool, log.Rows.Last()+1)}
	kept, whole := []RowIndex(nil), true
	if rules.KeepsPreserved {
		kept, whole = log.Boundary.Preserved(w.rows)
	}
	skipped := whole && slices.ContainsFunc(kept, func(i RowIndex) bool { return !w.reads(i) })
	if whole && !skipped {
		w.relink(kept)
	}
	leaf, byHint := w.leaf()
	c := w.walk(leaf)
	c.ByHint, c.Relinked, c.Unpreserved, c.Skipped = byHint, w.tail != 0, !whole, c.Skipped || skipped
	if rules.KeepsParallel {
		c.Rows = withParallel(w.rows, items, c.Rows, w.passedOver)
	}
	return c
}

// walker is one load in progress.
type walker struct {
	Rules
	log  *Log
	rows *Tree
	// relinked gives the preserved rows of the last boundary their new parents, and
	// tail is the last of them. Both are empty if no boundary is applied.
	relinked map[RowIndex]RowIndex
	tail     RowIndex
	walked   []bool
	// byTime lists the rows that can bridge a gap, newest first, once one is needed.
	byTime []RowIndex
}

func (w *walker) relink(kept []RowIndex) {
	w.relinked = make(map[RowIndex]RowIndex, len(kept))
	parent := w.log.Boundary.Anchor
	if w.rows.Lacks(parent) {
		parent = w.log.Boundary.Row
	}
	for _, i := range kept {
		w.relinked[i], parent, w.tail = parent, i, i
	}
}

// leaf returns the row that the walk starts from.
func (w *walker) leaf() (leaf RowIndex, byHint bool) {
	last, hint := w.log.Last, w.log.Hint
	if w.ByTime {
		last = w.log.Newest
	}
	if w.tail != 0 && (last == w.log.Boundary.Anchor || last == w.log.Boundary.Row) {
		last = w.tail
	}
	usable := w.loads(hint.Leaf) && w.rows.At(hint.Leaf).Kind != format.BoundaryRow
	if usable && w.FollowsHints && w.log.again != 0 {
		last = w.log.again // It counts only against a hint.
	}
	if w.FollowsHints && (hint.Pinned && (usable || hint.Leaf == 0) || usable && !w.descends(last, hint.Leaf)) {
		return hint.Leaf, true
	}
	return last, false
}

// knows reports whether the file has a row, and of a type that this release takes for one.
func (w *walker) knows(i RowIndex) bool {
	return !w.rows.Lacks(i) && (w.LoadsHookRows || w.rows.At(i).Kind != format.HookRow)
}

// reads reports whether a row is in the part of the file that the loader reads.
func (w *walker) reads(i RowIndex) bool {
	return w.knows(i) && (!w.SkipsCompacted || !w.rows.Above(i, w.log.Skippable))
}

// discarded reports whether applying the boundary drops a row.
func (w *walker) discarded(i RowIndex) bool {
	return w.tail != 0 && w.reads(i) && w.rows.Above(i, w.log.Boundary.Row) && w.relinked[i] == 0
}

func (w *walker) loads(i RowIndex) bool { return w.reads(i) && !w.discarded(i) }

// passedOver reports whether a row was loaded, but is not on the chain.
func (w *walker) passedOver(i RowIndex) bool { return !w.walked[i] && w.loads(i) }

func (w *walker) parent(i RowIndex) RowIndex {
	parent := w.storedParent(i)
	if w.Bridges && parent != 0 && !w.knows(parent) {
		return cmp.Or(w.bridge(i), parent)
	}
	return parent
}

// storedParent returns the parent that the file and its last boundary give a row.
func (w *walker) storedParent(i RowIndex) RowIndex {
	parent := w.rows.At(i).Parent
	switch {
	case w.relinked[i] != 0:
		return w.relinked[i]
	case parent == 0:
	case w.tail != 0 && (parent == w.log.Boundary.Anchor || w.discarded(parent)):
		return w.tail
	}
	return parent
}

// bridge returns the row that is closest before another in time and not yet on the chain,
// if that is close enough. Of several with the same time it is the first in the file.
func (w *walker) bridge(child RowIndex) RowIndex {
	timeOf := func(i RowIndex) int64 { return w.rows.At(i).time }
	if w.byTime == nil {
		for i := RowIndex(1); i <= w.rows.Last(); i++ {
			if w.loads(i) && w.rows.At(i).Kind != format.ProgressRow && timeOf(i) != 0 {
				w.byTime = append(w.byTime, i)
			}
		}
		slices.SortFunc(w.byTime, func(a, b RowIndex) int {
			return cmp.Or(cmp.Compare(timeOf(b), timeOf(a)), cmp.Compare(w.rows.At(a).position, w.rows.At(b).position))
		})
	}
	first := sort.Search(len(w.byTime), func(n int) bool { return timeOf(w.byTime[n]) <= timeOf(child) })
	for _, i := range w.byTime[first:] {
		if timeOf(child)-timeOf(i) > bridgeLimit {
			break
		}
		if !w.walked[i] && i != child {
			return i
		}
	}
	return 0
}

// descends reports whether a row is, or comes after, an ancestor. No gap is bridged for that.
func (w *walker) descends(i, ancestor RowIndex) bool {
	defer clear(w.walked)
	for ; i != ancestor && w.knows(i) && !w.walked[i]; i = w.storedParent(i) {
		w.walked[i] = true
	}
	return i == ancestor
}

// walk follows parents from a leaf to the start or to a boundary.
func (w *walker) walk(leaf RowIndex) (c Chain) {
	c.Rows = make([]RowIndex, 0, w.rows.Last())
	for i, child := leaf, RowIndex(0); i != 0; i, child = w.parent(i), i {
		if child != 0 && (!w.reads(i) || w.walked[i]) {
			c.Broken, c.Circular, c.Skipped = child, w.walked[i], w.knows(i) && !w.walked[i]
			break
		}
		c.Rows, w.walked[i] = append(c.Rows, i), true
		if w.rows.At(i).Kind == format.BoundaryRow {
			break
		}
	}
	slices.Reverse(c.Rows)
	return c
}
