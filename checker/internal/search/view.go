package search

import (
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/value"
)

// reader unpacks the slots of a state on demand, and notes which ones.
type reader struct {
	space *space
	state []uint64
	reads []int
}

func (r *reader) read(slot int) ref.Val {
	if !slices.Contains(r.reads, slot) {
		r.reads = append(r.reads, slot)
	}
	return r.space.values[slot].value(r.space.fields[slot].get(r.state))
}

// view is a design.Store over a packed state, which keeps its writes to itself.
type view struct {
	*reader
	written map[int]ref.Val
}

func (v *view) slot(slot int) ref.Val {
	if value, ok := v.written[slot]; ok {
		return value
	}
	return v.read(slot)
}

func (v *view) Get(variable int) ref.Val {
	p := v.space.places[variable]
	if p.elements > 0 {
		return slotList{v, p}
	}
	return v.slot(p.slot)
}

func (v *view) Set(variable int, path []ref.Val, value ref.Val) (err error) {
	p := v.space.places[variable]
	if p.elements > 0 {
		index, err := design.Index(path[0], p.elements)
		if err != nil {
			return err
		}
		p.slot, path = p.slot+index, path[1:]
	}
	if len(path) > 0 {
		value, err = design.Replace(v.slot(p.slot), path, value)
	}
	if v.written == nil {
		v.written = map[int]ref.Val{}
	}
	v.written[p.slot] = value
	return err
}

// slotList is a list with a slot for each element. Indexing it reads one slot,
// and any other use reads them all.
type slotList struct {
	view *view
	place
}

func (l slotList) Get(index ref.Val) ref.Val {
	if i, err := design.Index(index, l.elements); err == nil {
		return l.view.slot(l.slot + i)
	}
	return l.whole().Get(index)
}

func (l slotList) whole() traits.Lister {
	elements := make([]ref.Val, l.elements)
	for i := range elements {
		elements[i] = l.view.slot(l.slot + i)
	}
	return value.NewList(elements)
}

func (l slotList) Force() ref.Val                   { return l.whole() }
func (l slotList) Size() ref.Val                    { return types.Int(l.elements) }
func (l slotList) Type() ref.Type                   { return types.ListType }
func (l slotList) Add(other ref.Val) ref.Val        { return l.whole().Add(other) }
func (l slotList) Contains(value ref.Val) ref.Val   { return l.whole().Contains(value) }
func (l slotList) Equal(other ref.Val) ref.Val      { return l.whole().Equal(other) }
func (l slotList) Iterator() traits.Iterator        { return l.whole().Iterator() }
func (l slotList) Value() any                       { return l.whole().Value() }
func (l slotList) ConvertToType(t ref.Type) ref.Val { return l.whole().ConvertToType(t) }

func (l slotList) ConvertToNative(t reflect.Type) (any, error) { return l.whole().ConvertToNative(t) }
