package value

import (
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Map is a settled map. It implements traits.Mapper, with its keys in the order of Compare.
type Map struct {
	compound
	keys []ref.Val
}

// Entry is a key of a map, and its value.
type Entry struct{ Key, Value ref.Val }

// NewMap returns the map of these settled entries, whose keys all differ. It sorts them in place.
func NewMap(entries []Entry) *Map {
	slices.SortFunc(entries, func(a, b Entry) int { return Compare(a.Key, b.Key) })
	keys, values := make([]ref.Val, len(entries)), make([]ref.Val, len(entries))
	for i, entry := range entries {
		keys[i], values[i] = entry.Key, entry.Value
	}
	return newMap(keys, values)
}

func newMap(keys, values []ref.Val) *Map {
	m := &Map{newCompound(values), keys}
	for _, key := range keys {
		m.weight += Weight(key)
	}
	return m
}

// IsKey reports whether a settled map can have the value as a key.
func IsKey(v ref.Val) bool {
	switch v.(type) {
	case types.Bool, types.Int, types.String:
		return true
	}
	return false
}

// Type implements ref.Val.
func (m *Map) Type() ref.Type { return types.MapType }

// ConvertToType implements ref.Val.
func (m *Map) ConvertToType(to ref.Type) ref.Val { return convert(m, to) }

// Equal implements ref.Val.
func (m *Map) Equal(other ref.Val) ref.Val {
	mapper, ok := Force(other).(traits.Mapper)
	if !ok || mapper.Size() != m.Size() {
		return types.False
	}
	for i, key := range m.keys {
		if theirs, found := mapper.Find(key); !found || !equal(m.parts[i], theirs) {
			return types.False
		}
	}
	return types.True
}

// Size implements traits.Sizer.
func (m *Map) Size() ref.Val { return types.Int(len(m.keys)) }

// Iterator implements traits.Iterable.
func (m *Map) Iterator() traits.Iterator { return &iterator{rest: m.keys} }

// Find implements traits.Mapper.
func (m *Map) Find(key ref.Val) (ref.Val, bool) {
	if i, found := slices.BinarySearchFunc(m.keys, key, Compare); found {
		return m.parts[i], true
	}
	return nil, false
}

// Contains implements traits.Container.
func (m *Map) Contains(key ref.Val) ref.Val { return hasKey(m, key) }

func hasKey(m traits.Mapper, key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

// Get implements traits.Indexer.
func (m *Map) Get(key ref.Val) ref.Val { return valueAt(m, key) }

func valueAt(m traits.Mapper, key ref.Val) ref.Val {
	if v, found := m.Find(key); found {
		return v
	}
	return types.NewErr("no such key: %v", key)
}

// Value implements ref.Val.
func (m *Map) Value() any { return m.plain().Value() }

// ConvertToNative implements ref.Val.
func (m *Map) ConvertToNative(to reflect.Type) (any, error) { return m.plain().ConvertToNative(to) }

func (m *Map) plain() traits.Mapper {
	entries := map[ref.Val]ref.Val{}
	for i, key := range m.keys {
		entries[key] = m.parts[i]
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

// with returns the map with one key added or changed.
func (m *Map) with(key, v ref.Val) *Map {
	keys, values := m.keys, slices.Clone(m.parts)
	i, found := slices.BinarySearchFunc(keys, key, Compare)
	if found {
		values[i] = v
		return newMap(keys, values)
	}
	return newMap(slices.Insert(slices.Clone(keys), i, key), slices.Insert(values, i, v))
}
