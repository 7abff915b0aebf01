// Package value holds the values that a design's state is made of, as cel-go sees them.
//
// A value is settled if it is a bool, an int, a string, or a *List, *Set, *Map or
// *Record of settled values. A settled value never changes, is within the limits, and
// is always walked in the same order. What CEL computes may be none of that, so
// Settle stands between every evaluation and the state.
package value

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Deferred stands for a settled value that is put together only when it is needed whole.
type Deferred interface {
	ref.Val
	Force() ref.Val
}

// Force returns what a Deferred stands for, and any other value as it is.
func Force(v ref.Val) ref.Val {
	if deferred, ok := v.(Deferred); ok {
		return deferred.Force()
	}
	return v
}

// Elements returns the elements of a list or a set, or the keys of a map, and nothing
// for any other value. The caller must not change them.
func Elements(v ref.Val) []ref.Val {
	switch v := Force(v).(type) {
	case *List:
		return v.parts
	case *Set:
		return v.parts
	case *Map:
		return v.keys
	case traits.Iterable:
		var elements []ref.Val
		for it := v.Iterator(); it.HasNext() == types.True; {
			elements = append(elements, it.Next())
		}
		return elements
	}
	return nil
}

// Distinct returns settled values in their order, each once. The caller must not change them.
func Distinct(values []ref.Val) []ref.Val {
	if slices.IsSortedFunc(values, func(a, b ref.Val) int { return cmp.Or(Compare(a, b), -1) }) {
		return values // Each is greater than the last.
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v ref.Val) bool {
		key := string(AppendKey(nil, v))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// kind is the first thing that orders values.
type kind byte

const (
	boolKind kind = iota
	numberKind
	stringKind
	listKind
	setKind
	mapKind
	recordKind
	otherKind
)

func kindOf(v ref.Val) kind {
	switch v.(type) {
	case types.Bool:
		return boolKind
	case types.Int, types.Uint, types.Double:
		return numberKind
	case types.String:
		return stringKind
	case *List:
		return listKind
	case *Set:
		return setKind
	case *Map:
		return mapKind
	case *Record:
		return recordKind
	}
	return otherKind
}

// Compare orders settled values, and the keys of any map. Collections are in
// dictionary order, and records in that of their fields as declared.
func Compare(a, b ref.Val) int {
	if order := cmp.Compare(kindOf(a), kindOf(b)); order != 0 {
		return order
	}
	switch a := a.(type) {
	case types.String:
		return strings.Compare(string(a), string(b.(types.String)))
	case *List:
		return compareAll(a.parts, b.(*List).parts)
	case *Set:
		return compareAll(a.parts, b.(*Set).parts)
	case *Map:
		b := b.(*Map)
		return cmp.Or(compareAll(a.keys, b.keys), compareAll(a.parts, b.parts))
	case *Record:
		b := b.(*Record)
		return cmp.Or(strings.Compare(a.Shape.Name, b.Shape.Name), compareAll(a.parts, b.parts))
	case traits.Comparer:
		if order, ok := a.Compare(b).(types.Int); ok {
			return int(order)
		}
	}
	return strings.Compare(a.Type().TypeName(), b.Type().TypeName())
}

func compareAll(a, b []ref.Val) int { return slices.CompareFunc(a, b, Compare) }

// AppendKey appends bytes that are the same for equal settled values, and differ for others.
func AppendKey(key []byte, v ref.Val) []byte {
	key = append(key, byte(kindOf(v)))
	switch v := v.(type) {
	case types.Bool:
		if v {
			return append(key, 1)
		}
		return append(key, 0)
	case types.Int:
		return binary.AppendVarint(key, int64(v))
	case types.String:
		return appendText(key, string(v))
	case *List:
		return appendKeys(key, v.parts)
	case *Set:
		return appendKeys(key, v.parts)
	case *Map:
		return appendKeys(appendKeys(key, v.keys), v.parts)
	case *Record:
		return appendKeys(appendText(key, v.Shape.Name), v.parts)
	}
	return key
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

func appendKeys(key []byte, values []ref.Val) []byte {
	key = binary.AppendUvarint(key, uint64(len(values)))
	for _, v := range values {
		key = AppendKey(key, v)
	}
	return key
}
