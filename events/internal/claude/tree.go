package claude

import (
	"hash/maphash"
	"slices"
)

// table is a list that grows without copying, so that millions of items never
// need twice their memory. Items are numbered from 1; item 0 is a zero value that
// stands for none.
type table[I ~int32, T any] struct {
	pages [][]T
	last  I
}

const pageSize = 1 << 12

func (t *table[I, T]) at(i I) *T {
	if t.pages == nil {
		t.pages = [][]T{make([]T, 1, 16)}
	}
	return &t.pages[i/pageSize][i%pageSize]
}

// add returns the number of the new item. Pointers from at are stale afterwards.
func (t *table[I, T]) add(item T) I {
	t.at(0)
	if t.last++; t.last%pageSize == 0 {
		t.pages = append(t.pages, make([]T, 0, pageSize))
	}
	page := &t.pages[len(t.pages)-1]
	*page = append(*page, item)
	return t.last
}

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
	table[rowIndex, row]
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
		if slot := &t.slots[i&mask]; *slot == 0 || t.at(*slot).id == id {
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
	if t.at(t.last).id == id {
		return t.last // The usual parent, without a trip to memory.
	}
	if int(t.last) >= len(t.slots)/4*3 {
		t.grow()
	}
	slot := t.slot(id)
	if *slot == 0 {
		*slot = t.add(row{id: id})
	}
	return *slot
}

func (t *tree) grow() {
	t.slots = make([]rowIndex, max(64, 2*len(t.slots)))
	mask := uint64(len(t.slots) - 1)
	for i := rowIndex(1); i <= t.last; i++ {
		free := maphash.Comparable(slotSeed, t.at(i).id)
		for t.slots[free&mask] != 0 {
			free++
		}
		t.slots[free&mask] = i
	}
}

func (t *tree) exists(i rowIndex) bool { return t.at(i).kind != absentRow }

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
	position := t.at(i).position
	extra, _ := slices.BinarySearch(t.shared, position+1)
	return int(position) - extra
}

// above tells whether one row was written before another.
func (t *tree) above(a, b rowIndex) bool { return t.at(a).position < t.at(b).position }

func (t *tree) name(i rowIndex) string {
	if name, ok := t.names[i]; ok || i == 0 {
		return name
	}
	return t.at(i).id.String()
}
