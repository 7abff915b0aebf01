package value

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// The limits on one value.
const (
	MaxWeight = 100_000
	MaxDepth  = 32
)

// ErrTooLarge is the error of a value that is past a limit.
var ErrTooLarge = fmt.Errorf("the value has grown past the limit of %d elements and characters, or %d levels", MaxWeight, MaxDepth)

// Settle returns v as a settled value of the wanted type. A list becomes a set where
// one is wanted. What is settled already is shared, not copied.
func Settle(v ref.Val, want *types.Type) (ref.Val, error) {
	s := settler{room: MaxWeight}
	return s.settle(v, want, MaxDepth)
}

// settler keeps the weight that is left, so that it gives up early on a value that is far too large.
type settler struct{ room int }

func (s *settler) settle(v ref.Val, want *types.Type, depth int) (ref.Val, error) {
	v = Force(v)
	if Is(v, want) {
		weight, levels := measure(v)
		return v, s.spend(weight, depth-levels)
	}
	if err := s.spend(1, depth); err != nil {
		return nil, err
	}
	got := v.Type().TypeName()
	_, isList := v.(traits.Lister)
	if want.Kind() != types.DynKind && got != want.TypeName() && (!isList || !IsSet(want)) {
		return nil, fmt.Errorf("the value is %s, where %s is needed", got, want)
	}
	if mapper, ok := v.(traits.Mapper); ok {
		return s.settleMap(mapper, want, depth)
	}
	if !isList && !IsSet(v.Type()) {
		return nil, fmt.Errorf("the value is %s, and a design holds only bool, int, string, and lists, sets, maps and records of them", got)
	}
	size := v.(traits.Sizer).Size().(types.Int)
	if size > MaxWeight {
		return nil, ErrTooLarge
	}
	elements := make([]ref.Val, 0, size)
	for it := v.(traits.Iterable).Iterator(); it.HasNext() == types.True; {
		element, err := s.settle(it.Next(), Parameter(want, 0), depth-1)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	if IsSet(want) {
		return NewSet(elements), nil
	}
	return NewList(elements), nil
}

func (s *settler) spend(weight, depthLeft int) error {
	s.room -= weight
	if s.room < 0 || depthLeft < 0 {
		return ErrTooLarge
	}
	return nil
}

func (s *settler) settleMap(m traits.Mapper, want *types.Type, depth int) (ref.Val, error) {
	// In order, so that of several mistakes it is always the same one that is reported.
	keys := slices.SortedFunc(slices.Values(Elements(m)), Compare)
	values := make([]ref.Val, len(keys))
	for i, key := range keys {
		_, err := s.settle(key, Parameter(want, 0), depth)
		if err == nil && !IsKey(key) {
			err = badKey(key)
		}
		if err == nil {
			values[i], err = s.settle(m.Get(key), Parameter(want, 1), depth-1)
		}
		if err != nil {
			return nil, err
		}
	}
	return newMap(keys, values), nil
}

func badKey(key ref.Val) error { return fmt.Errorf("%s cannot be the key of a map", Format(key)) }

// Is reports whether v is a settled value of a type.
func Is(v ref.Val, typ *types.Type) bool {
	if kindOf(v) == otherKind || kindOf(v) == numberKind && !IsKey(v) {
		return false
	}
	if typ.Kind() == types.DynKind {
		return true
	}
	if v.Type().TypeName() != typ.TypeName() {
		return false
	}
	switch v := v.(type) {
	case *List:
		return allAre(v.parts, Parameter(typ, 0))
	case *Set:
		return allAre(v.parts, Parameter(typ, 0))
	case *Map:
		return allAre(v.keys, Parameter(typ, 0)) && allAre(v.parts, Parameter(typ, 1))
	}
	return true
}

func allAre(values []ref.Val, typ *types.Type) bool {
	return typ.Kind() == types.DynKind || !slices.ContainsFunc(values, func(v ref.Val) bool { return !Is(v, typ) })
}

// Parameter returns the type of the elements of a list or a set, or of a map's keys (0) or values (1).
func Parameter(typ *types.Type, index int) *types.Type {
	if index < len(typ.Parameters()) {
		return typ.Parameters()[index]
	}
	return types.DynType
}

// Replace returns a copy of whole with part at the end of path. All are settled. The
// last step of a path may add a key to a map.
func Replace(whole ref.Val, path []ref.Val, part ref.Val) (ref.Val, error) {
	if len(path) == 0 {
		return part, nil
	}
	switch whole := Force(whole).(type) {
	case *List:
		i, err := Index(path[0], len(whole.parts))
		if err != nil {
			return nil, err
		}
		elements := slices.Clone(whole.parts)
		elements[i], err = Replace(elements[i], path[1:], part)
		return NewList(elements), err
	case *Map:
		inner, err := ReplaceUnder(whole, path, part)
		if err != nil {
			return nil, err
		}
		return whole.with(path[0], inner), nil
	case *Record:
		i, err := whole.index(path[0])
		if err != nil {
			return nil, err
		}
		fields := slices.Clone(whole.parts)
		if fields[i], err = Replace(fields[i], path[1:], part); err == nil {
			// Where the record's static type is dyn, nothing has checked the field's.
			fields[i], err = Settle(fields[i], whole.Shape.Types[i])
		}
		return &Record{newCompound(fields), whole.Shape}, err
	}
	return nil, fmt.Errorf("%s is neither a list, a map nor a record", Format(whole))
}

// ReplaceUnder returns what Replace would leave in a map under the first key of path.
func ReplaceUnder(m traits.Mapper, path []ref.Val, part ref.Val) (ref.Val, error) {
	if !IsKey(path[0]) {
		return nil, badKey(path[0])
	}
	if len(path) == 1 {
		return part, nil
	}
	inner, found := m.Find(path[0])
	if !found {
		return nil, fmt.Errorf("no such key: %s", Plain(path[0]))
	}
	return Replace(inner, path[1:], part)
}
