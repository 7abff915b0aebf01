package search

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/value"
)

// Past these limits a variable is better not spread.
const (
	mostSpreadBits    = 192
	mostSpreadEntries = 2048
)

// spread is a collection with a slot for each key that it has had in any state, so that
// what uses one key does not depend on the others. A set is a map to true. A list is a
// map from its indexes, and from lengthKey to its length.
//
// The known entries stay the same throughout a round. A move that makes another one
// asks for it, and the round runs again once it is known.
type spread struct {
	// The collection is so many subscripts down in a variable.
	variable, level int
	typ             *types.Type
	// keys are in the order of value.Compare.
	keys            []*spreadKey
	entries, weight int

	mutex  sync.Mutex
	wanted map[string]value.Entry
}

const lengthKey = types.Int(-1)

// spreadKey is a key and its slot, which holds 0 if the key is absent, or else 1 more than an index into values.
type spreadKey struct {
	key    ref.Val
	slot   int
	values []ref.Val
	ids    map[string]uint32
}

func (s *spread) search(key ref.Val) (int, bool) {
	return slices.BinarySearchFunc(s.keys, key, func(k *spreadKey, key ref.Val) int { return value.Compare(k.key, key) })
}

// find returns nil for a key that is not known.
func (s *spread) find(key ref.Val) *spreadKey {
	if i, found := s.search(key); found {
		return s.keys[i]
	}
	return nil
}

// write returns the write that puts an entry into a state. If the entry is not known, it asks for it and returns false.
func (s *spread) write(entry value.Entry) (write, bool) {
	text := value.AppendKey(nil, entry.Value)
	if k := s.find(entry.Key); k != nil && k.ids[string(text)] > 0 {
		return write{k.slot, k.ids[string(text)]}, true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.wanted == nil {
		s.wanted = map[string]value.Entry{}
	}
	s.wanted[string(value.AppendKey(text, entry.Key))] = entry
	return write{}, false
}

// learn makes the wanted entries known, with a slot from newSlot for each new key. No worker may be running.
func (s *spread) learn(newSlot func(*spreadKey) int) {
	for _, entry := range s.wanted {
		i, found := s.search(entry.Key)
		if !found {
			k := &spreadKey{key: entry.Key, ids: map[string]uint32{}}
			k.slot, s.keys = newSlot(k), slices.Insert(s.keys, i, k)
		}
		k := s.keys[i]
		k.values = append(k.values, entry.Value)
		k.ids[string(value.AppendKey(nil, entry.Value))] = uint32(len(k.values))
		s.weight += value.Weight(entry.Key) + value.Weight(entry.Value)
	}
	s.entries, s.wanted = s.entries+len(s.wanted), nil
}

// tooLarge reports whether the spread parts of one variable are past a limit, with the entries that they want.
func tooLarge(parts []*spread) bool {
	var entries, width, weight int
	for _, s := range parts {
		entries, weight = entries+s.entries+len(s.wanted), weight+s.weight
		for _, k := range s.keys {
			width += bits.Len(uint(len(k.values)))
		}
	}
	// With all entries together within the limit on a value, no state's need be checked.
	return entries > mostSpreadEntries || width > mostSpreadBits || weight >= value.MaxWeight
}

// collect returns the settled collection of these entries.
func (s *spread) collect(entries []value.Entry) ref.Val {
	switch s.typ.Kind() {
	case types.MapKind:
		return value.NewMap(entries)
	case types.ListKind:
		elements := make([]ref.Val, len(entries)-1)
		for _, entry := range entries {
			if entry.Key != lengthKey {
				elements[entry.Key.(types.Int)] = entry.Value
			}
		}
		return value.NewList(elements)
	}
	elements := make([]ref.Val, len(entries))
	for i, entry := range entries {
		elements[i] = entry.Key
	}
	return value.NewSet(elements)
}

// entriesOf returns the entries of a settled collection.
func entriesOf(collection ref.Val) []value.Entry {
	if collection.Type() == types.ListType {
		return entriesFrom(0, value.Elements(collection))
	}
	var entries []value.Entry
	for _, key := range value.Elements(collection) {
		entry := value.Entry{Key: key, Value: types.True}
		if m, ok := collection.(*value.Map); ok {
			entry.Value = m.Get(key)
		}
		entries = append(entries, entry)
	}
	return entries
}

// entriesFrom returns the entries that make elements the end of a list, from an index on.
func entriesFrom(first int, elements []ref.Val) []value.Entry {
	entries := []value.Entry{{Key: lengthKey, Value: types.Int(first + len(elements))}}
	for i, element := range elements {
		entries = append(entries, value.Entry{Key: types.Int(first + i), Value: element})
	}
	return entries
}
