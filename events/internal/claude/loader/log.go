// Package loader predicts what a release of Claude Code rebuilds from a transcript.
//
// A [Log] is what the file holds, as far as a resume goes by it. Two pure functions
// do the rest. [Load] picks the rows: it chooses a leaf, applies the last compaction
// and follows parents. [Assemble] turns those rows into the items of a request,
// dropping and inventing what the host does to make calls and results pair up.
package loader

import (
	"slices"
	"time"

	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// LargeFile is the size in bytes past which a loader may skip the start of a transcript.
const LargeFile = 5 << 20

// Log is the stored state of one thread. The zero Log is an empty file.
type Log struct {
	Rows Tree
	// Inherited are the items that a fork subagent gets in front of its first row.
	Inherited []conversation.Index
	// Large is true for a file of more than LargeFile bytes.
	Large bool

	// Last is the latest row in the file and Newest the latest by its timestamp.
	// Progress rows are neither.
	Last, Newest RowIndex
	NewestTime   time.Time
	// again is a row that was written a second time after Last, if one was.
	again RowIndex

	Hint     Hint
	Boundary Boundary
	// Skippable is the last boundary that preserves nothing, in a large file.
	Skippable RowIndex
}

// Hint is the leaf that the latest last-prompt row names.
type Hint struct {
	Leaf RowIndex
	Line int
	// Pinned is true for a stored rewind with no row after it. It wins over the last
	// row, and no Leaf then stands for an empty history.
	Pinned bool
}

// Boundary is a compaction. Its preserved rows are not written again: they stay
// where they are, and a loader hangs them under the anchor.
type Boundary struct {
	Row, Anchor, Summary RowIndex
	// Listed are the preserved rows. Earlier releases give only the two ends.
	Listed     []RowIndex
	Head, Tail RowIndex
}

// Append takes note of a row that has been put in the tree for the first time.
func (l *Log) Append(i RowIndex, r *format.Record) {
	if r.Kind == format.ProgressRow || r.Kind == format.HookRow {
		return
	}
	l.Last, l.again, l.Hint.Pinned = i, 0, false
	if !r.Time.Before(l.NewestTime) {
		l.Newest, l.NewestTime = i, r.Time
	}
	switch r.Kind {
	case format.SummaryRow:
		l.Boundary.Summary = i
	case format.BoundaryRow:
		l.Boundary, l.Hint.Leaf = l.BoundaryIn(i, r.Compaction), 0
		if l.Large && l.Boundary.Anchor == 0 {
			l.Skippable = i
		}
	}
}

// Repeat takes note of a row that was written again.
func (l *Log) Repeat(i RowIndex) { l.again, l.Hint.Pinned = i, false }

// SetHint takes note of a last-prompt row.
func (l *Log) SetHint(next Hint) {
	if !l.Hint.Pinned || next.Leaf != l.Hint.Leaf || next.Pinned {
		l.Hint = next
	}
}

// BoundaryIn returns the compaction that a boundary row describes.
func (l *Log) BoundaryIn(row RowIndex, c *format.Compaction) Boundary {
	mention := func(name string) RowIndex { return l.Rows.Mention(format.IDOf(name)) }
	b := Boundary{Row: row, Anchor: mention(c.Segment.Anchor), Head: mention(c.Segment.Head), Tail: mention(c.Segment.Tail)}
	if len(c.Messages.UUIDs) > 0 {
		b.Anchor = mention(c.Messages.Anchor)
	}
	for _, name := range c.Messages.UUIDs {
		b.Listed = append(b.Listed, mention(name))
	}
	return b
}

// Preserved returns those of the preserved rows that the file has, in order and each
// once, and whether that is all of them.
func (b *Boundary) Preserved(rows *Tree) (kept []RowIndex, whole bool) {
	seen := map[RowIndex]bool{b.Row: true}
	if len(b.Listed) > 0 || b.Tail == 0 {
		for _, i := range b.Listed {
			if !rows.Lacks(i) && !seen[i] {
				kept, seen[i] = append(kept, i), true
			}
		}
		return kept, !slices.ContainsFunc(b.Listed, rows.Lacks)
	}
	for i := b.Tail; !rows.Lacks(b.Head) && !rows.Lacks(i) && !seen[i]; i = rows.At(i).Parent {
		kept, seen[i] = append(kept, i), true
		if i == b.Head {
			slices.Reverse(kept)
			return kept, true
		}
	}
	return nil, false
}
