package value

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

const setName = "set"

// AnySet is the type that every set has at run time.
var AnySet = SetType(types.DynType).WithTraits(
	traits.AdderType | traits.SubtractorType | traits.ContainerType | traits.SizerType | traits.IterableType)

// SetType returns the type set(element).
func SetType(element *types.Type) *types.Type { return types.NewOpaqueType(setName, element) }

// IsSet reports whether a type is that of a set.
func IsSet(typ ref.Type) bool { return typ.TypeName() == setName }

// Set is a settled set. Its elements are in the order of Compare.
type Set struct{ compound }

// NewSet returns the set of these settled elements. It sorts them in place, and keeps them.
func NewSet(elements []ref.Val) *Set {
	slices.SortFunc(elements, Compare)
	return &Set{newCompound(slices.CompactFunc(elements, func(a, b ref.Val) bool { return Compare(a, b) == 0 }))}
}

// ToSet returns the elements of a list or a set as a set, or else an error value.
func ToSet(collection ref.Val) ref.Val {
	set, err := Settle(collection, AnySet)
	if err != nil {
		return types.WrapErr(err)
	}
	return set
}

// Type implements ref.Val.
func (s *Set) Type() ref.Type { return AnySet }

// ConvertToType implements ref.Val.
func (s *Set) ConvertToType(to ref.Type) ref.Val { return convert(s, to) }

// Equal implements ref.Val.
func (s *Set) Equal(other ref.Val) ref.Val {
	set, ok := Force(other).(*Set)
	return types.Bool(ok && Compare(s, set) == 0)
}

// Size implements traits.Sizer.
func (s *Set) Size() ref.Val { return types.Int(len(s.parts)) }

// Iterator implements traits.Iterable.
func (s *Set) Iterator() traits.Iterator { return &iterator{rest: s.parts} }

// Contains implements traits.Container.
func (s *Set) Contains(element ref.Val) ref.Val {
	settled, err := Settle(element, types.DynType)
	return types.Bool(err == nil && s.has(settled))
}

func (s *Set) has(element ref.Val) bool {
	_, found := slices.BinarySearchFunc(s.parts, element, Compare)
	return found
}

// Add returns the union with a set or a list.
func (s *Set) Add(other ref.Val) ref.Val {
	added := ToSet(other)
	if types.IsError(added) {
		return added
	}
	return NewSet(slices.Concat(s.parts, Elements(added)))
}

// Subtract returns the set without the elements of a set or a list.
func (s *Set) Subtract(other ref.Val) ref.Val {
	removed := ToSet(other)
	if types.IsError(removed) {
		return removed
	}
	return &Set{newCompound(slices.DeleteFunc(slices.Clone(s.parts), removed.(*Set).has))}
}
