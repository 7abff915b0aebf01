package value

import (
	"reflect"

	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Lazy is a Deferred collection that is put together at each use. A type embeds it,
// and adds the methods that can answer from a part.
type Lazy struct {
	Of    ref.Type
	Whole func() ref.Val
}

// Force implements Deferred.
func (l *Lazy) Force() ref.Val { return l.Whole() }

// Type implements ref.Val.
func (l *Lazy) Type() ref.Type { return l.Of }

// Value implements ref.Val.
func (l *Lazy) Value() any { return l.Whole().Value() }

// Equal implements ref.Val.
func (l *Lazy) Equal(other ref.Val) ref.Val { return l.Whole().Equal(other) }

// ConvertToType implements ref.Val.
func (l *Lazy) ConvertToType(to ref.Type) ref.Val { return l.Whole().ConvertToType(to) }

// ConvertToNative implements ref.Val.
func (l *Lazy) ConvertToNative(to reflect.Type) (any, error) { return l.Whole().ConvertToNative(to) }

// Size implements traits.Sizer.
func (l *Lazy) Size() ref.Val { return l.Whole().(traits.Sizer).Size() }

// Iterator implements traits.Iterable.
func (l *Lazy) Iterator() traits.Iterator { return l.Whole().(traits.Iterable).Iterator() }

// Contains implements traits.Container.
func (l *Lazy) Contains(v ref.Val) ref.Val { return l.Whole().(traits.Container).Contains(v) }

// LazyMap is a Deferred map that can look up one key. It implements traits.Mapper.
type LazyMap struct {
	Lazy
	// Lookup returns nil for a key that is missing. IsKey holds of what it is given.
	Lookup func(key ref.Val) ref.Val
}

// Find implements traits.Mapper.
func (m *LazyMap) Find(key ref.Val) (ref.Val, bool) {
	if !IsKey(key) {
		return m.Whole().(*Map).Find(key)
	}
	v := m.Lookup(key)
	return v, v != nil
}

// Contains implements traits.Container.
func (m *LazyMap) Contains(key ref.Val) ref.Val { return hasKey(m, key) }

// Get implements traits.Indexer.
func (m *LazyMap) Get(key ref.Val) ref.Val { return valueAt(m, key) }
