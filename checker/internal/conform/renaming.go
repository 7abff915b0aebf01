package conform

import "hash/maphash"

// id is a value of a field that is renamed. Ids of different spaces have nothing to do with each other.
type id struct{ space, value string }

// renaming pairs ids of the design with ids of the log, one to one. It is never
// changed: each run of the search has its own, and they share most of their memory.
type renaming struct {
	toLog, toDesign *trie
	// sum is equal for renamings that allow the same from here on.
	sum uint64
}

var seed = maphash.MakeSeed()

// pairHash is what a pair adds to the sum. A log's id that will not come again is left
// out, so that runs which differ only in such ids are searched once.
func pairHash(ofDesign id, ofLog string) uint64 {
	return maphash.Comparable(seed, [3]string{ofDesign.space, ofDesign.value, ofLog})
}

// pair returns the renaming with two ids paired, or false if either has another partner.
func (r renaming) pair(ofDesign, ofLog id) (renaming, bool) {
	if partner := r.toLog.get(ofDesign); partner != "" || r.toDesign.get(ofLog) != "" {
		return r, partner == ofLog.value
	}
	return renaming{r.toLog.with(ofDesign, ofLog.value), r.toDesign.with(ofLog, ofDesign.value), r.sum + pairHash(ofDesign, ofLog.value)}, true
}

// retire notes that the log does not use an id again.
func (r renaming) retire(ofLog id) renaming {
	if partner := (id{ofLog.space, r.toDesign.get(ofLog)}); partner.value != "" {
		r.toDesign = r.toDesign.with(ofLog, "")
		r.sum += pairHash(partner, "") - pairHash(partner, ofLog.value)
	}
	return r
}

// free lets the design use an id again, for something else.
func (r renaming) free(ofDesign id) renaming {
	partner := r.toLog.get(ofDesign)
	if partner == "" {
		return r
	}
	r = r.retire(id{ofDesign.space, partner})
	r.toLog, r.sum = r.toLog.with(ofDesign, ""), r.sum-pairHash(ofDesign, "")
	return r
}

// trie is a persistent map. The bits of a key's hash give the way down to it. Nil is empty.
type trie struct {
	key   id
	value string
	below [2]*trie
}

func (t *trie) get(key id) string {
	for bits := maphash.Comparable(seed, key); t != nil; t, bits = t.below[bits&1], bits>>1 {
		if t.key == key {
			return t.value
		}
	}
	return ""
}

func (t *trie) with(key id, value string) *trie {
	root := t
	place := &root
	for bits := maphash.Comparable(seed, key); *place != nil && (*place).key != key; bits >>= 1 {
		*place = new(**place)
		place = &(*place).below[bits&1]
	}
	changed := trie{key: key, value: value}
	if *place != nil {
		changed.below = (*place).below
	}
	*place = &changed
	return root
}
