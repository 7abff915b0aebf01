package value

import (
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// compound is what lists, sets, maps and records have in common.
type compound struct {
	// parts are the elements, the values of a map, or the fields.
	parts []ref.Val
	// weight and depth are kept so that the limits can be checked without a walk.
	weight, depth int
}

func newCompound(parts []ref.Val) compound {
	c := compound{parts: parts, weight: 1}
	for _, part := range parts {
		weight, depth := measure(part)
		c.weight, c.depth = c.weight+weight, max(c.depth, depth+1)
	}
	return c
}

func (c *compound) measure() (weight, depth int) { return c.weight, c.depth }

func measure(v ref.Val) (weight, depth int) {
	switch v := v.(type) {
	case types.String:
		return 1 + len(v), 0
	case interface{ measure() (int, int) }:
		return v.measure()
	}
	return 1, 0
}

// Weight counts a settled value, all its parts and the bytes of its strings.
func Weight(v ref.Val) int {
	weight, _ := measure(v)
	return weight
}

// Value implements ref.Val.
func (c *compound) Value() any { return c.parts }

// ConvertToNative implements ref.Val, as for the list of the parts.
func (c *compound) ConvertToNative(to reflect.Type) (any, error) {
	return plain(c.parts).ConvertToNative(to)
}

func convert(v ref.Val, to ref.Type) ref.Val {
	switch to.TypeName() {
	case v.Type().TypeName():
		return v
	case types.TypeType.TypeName():
		return v.Type().(ref.Val)
	}
	return types.NewErr("type conversion error from '%s' to '%s'", v.Type().TypeName(), to.TypeName())
}

// plain returns values as a list of cel-go's own.
func plain(values []ref.Val) traits.Lister {
	return types.NewRefValList(types.DefaultTypeAdapter, values)
}

// iterator walks a slice.
type iterator struct {
	// Val is nil: cel-go asks that an iterator be a value, and never uses it as one.
	ref.Val
	rest []ref.Val
}

func (it *iterator) HasNext() ref.Val { return types.Bool(len(it.rest) > 0) }

func (it *iterator) Next() ref.Val {
	next := it.rest[0]
	it.rest = it.rest[1:]
	return next
}
