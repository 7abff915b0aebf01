package design

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/expr"
)

// The limits on one value of the state.
const (
	// maxValueSize counts elements, entries and the bytes of strings.
	maxValueSize  = 100_000
	maxValueDepth = 32
)

// orderedMap is a map that is always walked in the order of its keys. cel-go's
// own order changes from run to run, and a search must not.
type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

func newMap(entries map[ref.Val]ref.Val) ref.Val {
	keys := make([]ref.Val, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, compareKeys)
	return orderedMap{types.NewRefValMap(types.DefaultTypeAdapter, entries), NewList(keys)}
}

func compareKeys(a, b ref.Val) int {
	if comparable, ok := a.(traits.Comparer); ok {
		if order, ok := comparable.Compare(b).(types.Int); ok {
			return int(order)
		}
	}
	return cmp.Compare(a.Type().TypeName(), b.Type().TypeName())
}

// NewList returns the list of these elements.
func NewList(elements []ref.Val) traits.Lister {
	return types.NewRefValList(types.DefaultTypeAdapter, elements)
}

// Elements returns the elements of a list or the keys of a map, and nothing for
// any other value.
func Elements(value ref.Val) []ref.Val {
	collection, ok := value.(interface {
		traits.Iterable
		traits.Sizer
	})
	if !ok {
		return nil
	}
	elements := make([]ref.Val, 0, min(collection.Size().(types.Int), maxValueSize))
	for it := collection.Iterator(); it.HasNext() == types.True; {
		elements = append(elements, it.Next())
	}
	return elements
}

// settle returns a copy of value that a state can keep: of the right type, within
// the limits, and no longer a view of other values.
func settle(value ref.Val, want *cel.Type) (ref.Val, error) {
	room := maxValueSize
	return settleWithin(value, want, &room, maxValueDepth)
}

func settleWithin(value ref.Val, want *cel.Type, room *int, depth int) (ref.Val, error) {
	if text, ok := value.(types.String); ok {
		*room -= len(text)
	}
	if *room--; *room < 0 || depth < 0 {
		return nil, fmt.Errorf("the value has grown past the limit of %d elements and characters, or %d levels", maxValueSize, maxValueDepth)
	}
	if got := value.Type().TypeName(); want.Kind() != types.DynKind && got != want.TypeName() {
		return nil, fmt.Errorf("the value is %s, where %s is needed", got, want)
	}
	switch v := value.(type) {
	case types.Bool, types.Int, types.String:
		return value, nil
	case traits.Lister:
		elements := Elements(v)
		for i, element := range elements {
			var err error
			if elements[i], err = settleWithin(element, parameter(want, 0), room, depth-1); err != nil {
				return nil, err
			}
		}
		return NewList(elements), nil
	case traits.Mapper:
		entries := map[ref.Val]ref.Val{}
		for _, key := range Elements(v) {
			_, err := settleWithin(key, parameter(want, 0), room, 0)
			if err == nil {
				entries[key], err = settleWithin(v.Get(key), parameter(want, 1), room, depth-1)
			}
			if err != nil {
				return nil, err
			}
		}
		return newMap(entries), nil
	}
	return nil, fmt.Errorf("the value is %s, and a design holds only %s", value.Type().TypeName(), stateTypes)
}

// Replace returns a copy of whole with value at the end of path. The last step
// of a path may add a key to a map.
func Replace(whole ref.Val, path []ref.Val, value ref.Val) (ref.Val, error) {
	if len(path) == 0 {
		return value, nil
	}
	var err error
	switch container := whole.(type) {
	case traits.Lister:
		elements := Elements(container)
		index, err := Index(path[0], len(elements))
		if err != nil {
			return nil, err
		}
		elements[index], err = Replace(elements[index], path[1:], value)
		return NewList(elements), err
	case traits.Mapper:
		if _, compound := path[0].(traits.Iterable); compound {
			return nil, fmt.Errorf("%s cannot be the key of a map", expr.Format(path[0]))
		}
		entries := map[ref.Val]ref.Val{}
		for _, key := range Elements(container) {
			entries[key] = container.Get(key)
		}
		if entries[path[0]] == nil && len(path) > 1 {
			return nil, fmt.Errorf("no such key: %s", expr.Plain(path[0]))
		}
		entries[path[0]], err = Replace(entries[path[0]], path[1:], value)
		return newMap(entries), err
	}
	return nil, fmt.Errorf("%s is neither a list nor a map", expr.Format(whole))
}

// Index returns a value as an index into a list of that length.
func Index(value ref.Val, length int) (int, error) {
	index, ok := value.(types.Int)
	if !ok || index < 0 || int64(index) >= int64(length) {
		return 0, fmt.Errorf("index %s is outside a list of length %d", expr.Format(value), length)
	}
	return int(index), nil
}
