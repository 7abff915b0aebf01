package search

import (
	"math/bits"
	"slices"
)

// A state is a short vector of words. Each slot is a field of bits in it, and
// holds the number of a value. The lowest bit is always set, so that a state is
// never mistaken for an empty place in a table.
type layout struct {
	fields []field
	words  int
	// used counts the bits of the last word.
	used int
}

type field struct {
	word  int
	shift uint8
	mask  uint32
}

func (f field) get(state []uint64) uint32 { return uint32(state[f.word]>>(f.shift&63)) & f.mask }

func (f field) set(state []uint64, id uint32) {
	state[f.word] = state[f.word]&^(uint64(f.mask)<<f.shift) | uint64(id&f.mask)<<f.shift
}

// newLayout makes room for so many values in each slot. Bits that would go unused are
// shared among the slots before growing, which saves repacking when they get more values.
func newLayout(sizes []int, growing int) layout {
	l := layout{words: 1, used: 1}
	l.add(sizes)
	for _, least := range []int{8, 4, 2} {
		roomy, padded := layout{words: 1, used: 1}, slices.Clone(sizes)
		for slot := range growing {
			padded[slot] = max(padded[slot], least)
		}
		if roomy.add(padded); roomy.words == l.words {
			return roomy
		}
	}
	return l
}

func (l *layout) add(sizes []int) {
	for _, size := range sizes {
		width := bits.Len(uint(size - 1))
		if width > 3 {
			// A slot that has come this far tends to go on, and repacking is not free.
			width = min(width+width/2, 32)
		}
		if l.used+width > 64 {
			l.words, l.used = l.words+1, 0
		}
		l.fields = append(l.fields, field{word: l.words - 1, shift: uint8(l.used), mask: uint32(uint64(1)<<width - 1)})
		l.used += width
	}
}

// extended adds fields for new slots, and reports whether states then need no repacking.
func (l layout) extended(sizes []int) (layout, bool) {
	longer := l
	longer.add(sizes[len(l.fields):])
	return longer, longer.words == l.words && longer.holds(sizes)
}

func (l layout) holds(sizes []int) bool {
	for slot, size := range sizes {
		if uint64(size-1) > uint64(l.fields[slot].mask) {
			return false
		}
	}
	return true
}

// repack returns states, which are laid out as from says, in this layout.
func (l layout) repack(states []uint64, from layout) []uint64 {
	count := len(states) / from.words
	packed := make([]uint64, count*l.words)
	for i := range count {
		old, state := states[i*from.words:], packed[i*l.words:]
		state[0] = 1
		for slot, f := range from.fields {
			l.fields[slot].set(state, f.get(old))
		}
	}
	return packed
}

func hash(state []uint64) uint64 {
	var h uint64
	for _, word := range state {
		high, low := bits.Mul64(h^word^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		h = (high ^ low) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	return h
}
