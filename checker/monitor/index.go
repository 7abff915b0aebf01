package monitor

import (
	"hash/maphash"
	"iter"
	"slices"
)

// archiveIndex leads from the hash of a key to the records that may have it, at
// a few bytes a key. It grows by adding a table twice the size of the last, so
// nothing is ever moved.
type archiveIndex struct {
	tables []indexTable
	// room is how many more records the last table takes.
	room int
}

// indexTable is an open hash table of groups, each within one cache line.
type indexTable []indexGroup

// indexGroup holds records in the order added. A tag is part of a key's hash.
type indexGroup struct {
	tags      [groupSize]uint16
	addresses [groupSize]uint32
	used      uint32
}

const groupSize, usualFill = 10, 7

var hashSeed = maphash.MakeSeed()

type keyHash uint64

func hashOf(key string) keyHash { return keyHash(maphash.String(hashSeed, key)) }

func (h keyHash) tag() uint16 { return uint16(h >> 48) }

func (t indexTable) group(i uint) *indexGroup { return &t[i&uint(len(t)-1)] }

// span returns the group where the search for h starts, and the first with room, which ends it.
func (t indexTable) span(h keyHash) (first, last uint) {
	first = uint(h)&uint(len(t)-1) + 1 // From 1, so that a loop can count down to it.
	for last = first; t.group(last).used == groupSize; {
		last++
	}
	return first, last
}

func (x *archiveIndex) add(h keyHash, address uint32) {
	if x.room == 0 {
		groups := mostKeysInMemory / 2 << len(x.tables)
		x.tables, x.room = append(x.tables, make(indexTable, groups)), groups*usualFill
	}
	x.room--
	t := x.tables[len(x.tables)-1]
	_, last := t.span(h)
	g := t.group(last)
	g.tags[g.used], g.addresses[g.used] = h.tag(), address
	g.used++
}

// candidates yields the addresses of the records that may have the key, newest first.
func (x *archiveIndex) candidates(h keyHash) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, t := range slices.Backward(x.tables) {
			for first, i := t.span(h); i >= first; i-- {
				g := t.group(i)
				// All the slots are tried, since a loop of fixed length is the faster.
				for slot := groupSize - 1; slot >= 0; slot-- {
					if g.tags[slot] == h.tag() && slot < int(g.used) && !yield(g.addresses[slot]) {
						return
					}
				}
			}
		}
	}
}
