package loader

import (
	"hash/maphash"
	"slices"

	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/paged"
)

// RowIndex is the number of a row in its Tree. Zero is no row.
type RowIndex int32

// Row is all that is remembered of a line of the conversation.
type Row struct {
	ID format.ID
	// message is the key that the rows of one reply share, or 0. time is in milliseconds, or 0.
	message uint64
	time    int64
	Parent  RowIndex
	// position orders the rows as they were written. It is the line, unless rows share lines.
	position int32
	// The row's items are those from First, up to but not including End.
	First, End conversation.Index
	Kind       format.Kind
	// Awaited is set on a row that the file lacks so far, but has a child of.
	Awaited bool
	// blank is set on a prompt that gives the model nothing.
	blank bool
	// isMessage and awaitsReply are what the record said of itself.
	isMessage, awaitsReply bool
}

// Tree holds the rows of one thread and finds them by uuid. The zero Tree is empty.
type Tree struct {
	paged.List[RowIndex, Row]
	// slots is an open hash table, at a sixth of the memory of a map.
	slots []RowIndex
	// names spells the ids that are no UUIDs.
	names map[RowIndex]string
	// shared lists the positions of the rows that are not the first on their line.
	shared   []int32
	lastLine int
}

var slotSeed = maphash.MakeSeed()

func (t *Tree) slot(id format.ID) *RowIndex {
	mask := uint64(len(t.slots) - 1)
	for i := maphash.Comparable(slotSeed, id); ; i++ {
		if slot := &t.slots[i&mask]; *slot == 0 || t.At(*slot).ID == id {
			return slot
		}
	}
}

// Find returns the row with this id, or 0 if the file has none so far.
func (t *Tree) Find(id format.ID) RowIndex {
	if len(t.slots) == 0 || t.Lacks(*t.slot(id)) {
		return 0
	}
	return *t.slot(id)
}

// Mention returns the row with this id, which the tree lacks until it is put there:
// rows do name others that come later.
func (t *Tree) Mention(id format.ID) RowIndex {
	if id.IsZero() {
		return 0
	}
	if t.At(t.Last()).ID == id {
		return t.Last() // The usual parent, without a trip to memory.
	}
	if int(t.Last()) >= len(t.slots)/4*3 {
		t.slots = make([]RowIndex, max(64, 2*len(t.slots)))
		for i := RowIndex(1); i <= t.Last(); i++ {
			*t.slot(t.At(i).ID) = i
		}
	}
	slot := t.slot(id)
	if *slot == 0 {
		*slot = t.Add(Row{ID: id})
	}
	return *slot
}

// Put stores a record as row i. A row that is written again keeps its place and its items.
func (t *Tree) Put(i, parent RowIndex, r *format.Record, line int) {
	if parent != 0 && t.Lacks(parent) {
		t.At(parent).Awaited = true
	}
	row := t.At(i)
	if row.Kind == format.NoRow {
		row.Kind, row.position = r.Kind, t.nextPosition(line)
		t.spell(i, r)
	} else if t.Lacks(parent) {
		parent = row.Parent
	}
	row.Parent, row.blank = parent, r.IsBlankPrompt()
	row.isMessage, row.awaitsReply = r.IsMessage(), r.AwaitsReply()
	if id := r.Message.ID; len(id) > 0 {
		row.message = format.Key(id)
	}
	if !r.Time.IsZero() {
		row.time = r.Time.UnixMilli()
	}
}

func (t *Tree) spell(i RowIndex, r *format.Record) {
	if r.IsUUID {
		return
	}
	if t.names == nil {
		t.names = map[RowIndex]string{}
	}
	t.names[i] = r.UUID.Text()
}

// Lacks reports whether a row is not in the file, so far.
func (t *Tree) Lacks(i RowIndex) bool { return t.At(i).Kind == format.NoRow }

func (t *Tree) nextPosition(line int) int32 {
	if line == t.lastLine {
		t.shared = append(t.shared, int32(line+len(t.shared)+1))
	}
	t.lastLine = line
	return int32(line + len(t.shared))
}

// Line returns the line on which a row was first written.
func (t *Tree) Line(i RowIndex) int {
	position := t.At(i).position
	extra, _ := slices.BinarySearch(t.shared, position+1)
	return int(position) - extra
}

// Above reports whether one row was written before another.
func (t *Tree) Above(a, b RowIndex) bool { return t.At(a).position < t.At(b).position }

// Name returns the uuid of a row as the file spells it.
func (t *Tree) Name(i RowIndex) string {
	if name := t.names[i]; name != "" || i == 0 {
		return name
	}
	return t.At(i).ID.String()
}

// ItemsOf returns the items of some rows, in order.
func (t *Tree) ItemsOf(rows ...RowIndex) (items []conversation.Index) {
	for _, i := range rows {
		for item := t.At(i).First; item < t.At(i).End; item++ {
			items = append(items, item)
		}
	}
	return items
}
