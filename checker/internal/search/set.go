package search

import "slices"

const (
	shardBits = 5
	shards    = 1 << shardBits
)

func shardOf(hash uint64) int { return int(hash >> (64 - shardBits)) }

// table is a set of states, which it holds in place so that a look-up costs one
// cache miss. Each shard of the seen states is one, and has one writer at a time.
type table struct {
	cells        []uint64
	words, count int
	mask         uint64
	warmth       uint64
	_            [8]byte // One table to a cache line.
}

func newTable(words, places int) table {
	return table{cells: make([]uint64, places*words), words: words, mask: uint64(places - 1)}
}

// add reports whether the state is new.
func (t *table) add(state []uint64, hash uint64) bool {
	for place := hash & t.mask; ; place = (place + 1) & t.mask {
		cell := t.cells[int(place)*t.words:][:len(state)]
		if cell[0] == 0 {
			copy(cell, state)
			if t.count++; t.count > int(t.mask/3*2) {
				t.grow()
			}
			return true
		}
		if slices.Equal(cell, state) {
			return false
		}
	}
}

// warm loads the cells that the candidates will need. These loads do not wait for
// each other, as those of add do. Their sum is kept only so that they are compiled.
func (t *table) warm(candidates []candidate) {
	var sum uint64
	for _, c := range candidates {
		sum += t.cells[int(uint64(c.hash)&t.mask)*t.words]
	}
	t.warmth = sum
}

func (t *table) grow() {
	larger := newTable(t.words, 2*int(t.mask+1))
	for state := range slices.Chunk(t.cells, t.words) {
		if state[0] != 0 {
			larger.add(state, hash(state))
		}
	}
	*t = larger
}

// newSeen returns the shards of a set that holds these states.
func newSeen(states []uint64, words int) *[shards]table {
	var seen [shards]table
	for i := range seen {
		seen[i] = newTable(words, 8)
	}
	for state := range slices.Chunk(states, words) {
		h := hash(state)
		seen[shardOf(h)].add(state, h)
	}
	return &seen
}

// recent holds some of the states that a worker has offered already. It fits the
// processor's cache, and spares the seen set most repeats.
type recent []uint64

const recentStates = 1 << 15

// add reports whether the state was missing.
func (r recent) add(state []uint64, hash uint64) bool {
	cell := r[int(hash%recentStates)*len(state):][:len(state)]
	var difference uint64
	for i, word := range state {
		difference, cell[i] = difference|(cell[i]^word), word
	}
	return difference != 0
}
