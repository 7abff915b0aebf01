package claude

import (
	"hash/maphash"
	"slices"

	"github.com/reentry/reentry/events/internal/paged"
)

type rowIndex int32

// row is all that is remembered of a line of the conversation: 32 bytes.
type row struct {
	id     uuid
	parent rowIndex
	// step is the history of the process that wrote the row.
	step stepIndex
	// position orders the rows as they were written. It is the line, unless rows share lines.
	position int32
	kind     rowKind
	// answered is set on a call that has its result as a child.
	answered bool
	// awaited is set on an absent row that is the parent of one in the file.
	awaited bool
	// walked marks the rows of the walk in progress.
	walked bool
}

// tree holds the rows of one thread and finds them by uuid.
type tree struct {
	paged.List[rowIndex, row]
	// slots is an open hash table, at a sixth of the memory of a map.
	slots []rowIndex
	// names spells the ids that are not in the usual form.
	names map[rowIndex]string
	// shared lists the positions of the rows that are not the first on their line.
	shared   []int32
	lastLine int
}

var slotSeed = maphash.MakeSeed()

func (t *tree) slot(id uuid) *rowIndex {
	mask := uint64(len(t.slots) - 1)
	for i := maphash.Comparable(slotSeed, id); ; i++ {
		if slot := &t.slots[i&mask]; *slot == 0 || t.At(*slot).id == id {
			return slot
		}
	}
}

// find returns the row with this id, or 0 if the file has none so far.
func (t *tree) find(id uuid) rowIndex {
	if len(t.slots) == 0 {
		return 0
	}
	if i := *t.slot(id); t.exists(i) {
		return i
	}
	return 0
}

// mention returns the row with this id, which stays an absentRow until it is
// written: rows do name others that come later.
func (t *tree) mention(id uuid) rowIndex {
	if id.isZero() {
		return 0
	}
	if t.At(t.Last()).id == id {
		return t.Last() // The usual parent, without a trip to memory.
	}
	if int(t.Last()) >= len(t.slots)/4*3 {
		t.grow()
	}
	slot := t.slot(id)
	if *slot == 0 {
		*slot = t.Add(row{id: id})
	}
	return *slot
}

func (t *tree) grow() {
	t.slots = make([]rowIndex, max(64, 2*len(t.slots)))
	mask := uint64(len(t.slots) - 1)
	for i := rowIndex(1); i <= t.Last(); i++ {
		free := maphash.Comparable(slotSeed, t.At(i).id)
		for t.slots[free&mask] != 0 {
			free++
		}
		t.slots[free&mask] = i
	}
}

func (t *tree) exists(i rowIndex) bool { return t.At(i).kind != absentRow }

func (t *tree) lacks(i rowIndex) bool { return !t.exists(i) }

// nextPosition returns the position of a new row on a line.
func (t *tree) nextPosition(line int) int32 {
	if line == t.lastLine {
		t.shared = append(t.shared, int32(line+len(t.shared)+1))
	}
	t.lastLine = line
	return int32(line + len(t.shared))
}

func (t *tree) line(i rowIndex) int {
	position := t.At(i).position
	extra, _ := slices.BinarySearch(t.shared, position+1)
	return int(position) - extra
}

// above tells whether one row was written before another.
func (t *tree) above(a, b rowIndex) bool { return t.At(a).position < t.At(b).position }

func (t *tree) name(i rowIndex) string {
	if name, ok := t.names[i]; ok || i == 0 {
		return name
	}
	return t.At(i).id.String()
}
