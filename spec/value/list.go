package value

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// List is a settled list. It implements traits.Lister.
type List struct{ compound }

// NewList returns the list of these settled elements, which it keeps.
func NewList(elements []ref.Val) *List { return &List{newCompound(elements)} }

// Type implements ref.Val.
func (l *List) Type() ref.Type { return types.ListType }

// ConvertToType implements ref.Val.
func (l *List) ConvertToType(to ref.Type) ref.Val { return convert(l, to) }

// Equal implements ref.Val.
func (l *List) Equal(other ref.Val) ref.Val {
	list, ok := other.(traits.Lister)
	return types.Bool(ok && list.Size() == l.Size() && slices.EqualFunc(l.parts, Elements(list), equal))
}

func equal(a, b ref.Val) bool { return a.Equal(b) == types.True }

// Size implements traits.Sizer.
func (l *List) Size() ref.Val { return types.Int(len(l.parts)) }

// Iterator implements traits.Iterable.
func (l *List) Iterator() traits.Iterator { return &iterator{rest: l.parts} }

// Add implements traits.Adder.
func (l *List) Add(other ref.Val) ref.Val { return plain(l.parts).Add(other) }

// Contains implements traits.Container.
func (l *List) Contains(element ref.Val) ref.Val {
	return types.Bool(slices.ContainsFunc(l.parts, func(part ref.Val) bool { return equal(part, element) }))
}

// Get implements traits.Indexer.
func (l *List) Get(index ref.Val) ref.Val {
	if i, ok := index.(types.Int); ok && i >= 0 && int64(i) < int64(len(l.parts)) {
		return l.parts[i]
	}
	return plain(l.parts).Get(index)
}

// Index returns a value as an index into a list of that length.
func Index(v ref.Val, length int) (int, error) {
	index, ok := v.(types.Int)
	if !ok || index < 0 || int64(index) >= int64(length) {
		return 0, fmt.Errorf("index %s is outside a list of length %d", Format(v), length)
	}
	return int(index), nil
}
