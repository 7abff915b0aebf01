package monitor

import (
	"hash/maphash"
	"iter"
	"slices"
)

// archiveIndex leads from the hash of a key to the records that may have it, at
// about four bytes a key. It grows by adding a table twice the size of the last,
// so no record is ever moved.
type archiveIndex struct {
	tables [][]bucket
	// room is how many more records the last table takes.
	room int
}

// bucket has the address of its latest record, and each record that of the one
// before, or 0. Its filter spares most searches for a new key a read of the file.
type bucket struct{ latest, filter uint32 }

const recordsPerBucket = 3

var hashSeed = maphash.MakeSeed()

type keyHash uint64

func hashOf(key string) keyHash { return keyHash(maphash.String(hashSeed, key)) }

func (h keyHash) bucketIn(table []bucket) *bucket { return &table[uint32(h)&uint32(len(table)-1)] }

func (h keyHash) bits() uint32 {
	return 1<<(h>>32&31) | 1<<(h>>37&31) | 1<<(h>>42&31) | 1<<(h>>47&31) | 1<<(h>>52&31)
}

// add enters a record, and returns the address of the one before it in its bucket.
func (x *archiveIndex) add(h keyHash, address uint32) (earlier uint32) {
	if x.room == 0 {
		size := mostKeysInMemory << len(x.tables)
		x.tables, x.room = append(x.tables, make([]bucket, size)), size*recordsPerBucket
	}
	x.room--
	b := h.bucketIn(x.tables[len(x.tables)-1])
	earlier, b.latest, b.filter = b.latest, address, b.filter|h.bits()
	return earlier
}

// chains yields the first address of each chain that may have the key, newest first.
func (x *archiveIndex) chains(h keyHash) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, table := range slices.Backward(x.tables) {
			if b := h.bucketIn(table); b.filter&h.bits() == h.bits() && !yield(b.latest) {
				return
			}
		}
	}
}
