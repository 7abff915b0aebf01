package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// boundary is a compaction. Its preserved rows are not written again: they stay
// where they are, and a loader hangs them under the anchor.
type boundary struct {
	row, anchor rowIndex
	// listed are the preserved rows. Earlier releases give only the two ends.
	listed     []rowIndex
	head, tail rowIndex
	wall       stepIndex
	// summarised are the prompts that the summary stands for.
	summarised []promptIndex
	summary    rowIndex
	// undoneAt is the line of the rewind that went behind it, if one did.
	undoneAt int
	// reapplied is set once a resume has applied it in spite of that rewind.
	reapplied bool
}

// compaction is what is remembered of every boundary. It hides the rows whose
// history is older than its wall.
type compaction struct {
	moment
	wall stepIndex
}

func (b *boundary) lacksSummary() bool { return b.row != 0 && b.summary == 0 }

func (t *thread) newBoundary(i rowIndex, meta *compactMetadata) boundary {
	mention := func(name string) rowIndex { return t.rows.mention(uuidOf(name)) }
	b := boundary{row: i, anchor: mention(meta.Segment.Anchor), head: mention(meta.Segment.Head), tail: mention(meta.Segment.Tail)}
	if len(meta.Messages.UUIDs) > 0 {
		b.anchor = mention(meta.Messages.Anchor)
	}
	for _, name := range meta.Messages.UUIDs {
		b.listed = append(b.listed, mention(name))
	}
	return b
}

// preserved returns those of the preserved rows that the file has, in order, and
// whether that is all of them.
func (b *boundary) preserved(rows *tree) (kept []rowIndex, whole bool) {
	if len(b.listed) > 0 || b.tail == 0 {
		kept = slices.DeleteFunc(slices.Clone(b.listed), rows.lacks)
		return without(kept, nil), len(kept) == len(b.listed)
	}
	seen := map[rowIndex]bool{}
	for i := b.tail; rows.exists(b.head) && rows.exists(i) && !seen[i]; i = rows.At(i).parent {
		seen[i] = true
		if kept = append(kept, i); i == b.head {
			slices.Reverse(kept)
			return kept, true
		}
	}
	return nil, false
}

func (t *thread) compact(i rowIndex, r *record) {
	meta := r.CompactMetadata
	if meta == nil {
		meta = &compactMetadata{}
	}
	t.catchUp()
	b := t.newBoundary(i, meta)
	kept, _ := b.preserved(&t.rows)
	kept = slices.DeleteFunc(kept, func(k rowIndex) bool { return k == i })
	if tip := t.compactedTip(&b, kept, r); tip != 0 && t.rows.At(tip).step != t.top {
		t.branch(t.rows.At(tip).step, tip)
	}

	before := t.histories.visible(t.top)
	b.wall = t.histories.push(t.top, 0)
	t.top = b.wall
	for _, k := range kept {
		if p := t.promptAt(k); p != 0 {
			t.top = t.histories.push(t.top, p)
		}
		t.rows.At(k).step = t.top
	}
	t.rows.At(i).step = t.top
	after := t.histories.visible(t.top)
	b.summarised = without(before, after)
	t.storage.boundary = b
	t.compactions = append(t.compactions, compaction{moment{t.line, t.time}, b.wall})

	t.emit(events.Event{Kind: events.ContextCompacted, ID: t.rows.name(i), Reason: meta.Trigger})
	t.change(before, after, bySummary)
	t.reportUnpaired(kept, fmt.Sprintf("the compaction at line %d keeps", t.line))
}

// compactedTip returns the end of the conversation that was compacted, which is
// not the latest row if a rewind came just before. It returns 0 if the boundary
// does not say.
func (t *thread) compactedTip(b *boundary, kept []rowIndex, r *record) rowIndex {
	switch {
	case b.anchor == b.row: // The beginning was preserved, and the end summarised.
		return 0
	case len(kept) > 0 && len(kept) >= len(b.listed):
		return kept[len(kept)-1]
	case b.anchor != 0:
		return 0
	}
	id, _ := rawUUID(r.LogicalParentUUID)
	return t.rows.find(id)
}

// reportUnpaired finds the calls and results that lost their other half when
// only these rows were kept. A result is the child of its call.
func (t *thread) reportUnpaired(kept []rowIndex, keeps string) {
	calls, results := map[rowIndex]bool{}, map[rowIndex]bool{}
	for _, i := range kept {
		switch r := t.rows.At(i); r.kind {
		case callRow:
			calls[i] = true
		case resultRow:
			results[r.parent] = true
		}
	}
	for _, i := range kept {
		e := events.Event{Kind: events.ToolUnpaired, Line: t.rows.line(i)}
		switch r := t.rows.At(i); {
		case r.kind == callRow && r.answered && !results[i]:
			e.ID, e.Detail = t.rows.name(i), keeps+" this call without its result"
		case r.kind == resultRow && t.rows.At(r.parent).kind == callRow && !calls[r.parent]:
			e.ID, e.Detail = t.rows.name(r.parent), keeps+" this result without its call"
		default:
			continue
		}
		t.emit(e)
	}
}
