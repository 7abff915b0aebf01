package search

import (
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/value"
)

// reader unpacks the slots of a state on demand, and notes which ones.
type reader struct {
	space    *space
	siftings siftings
	state    []uint64
	reads    []int
	// noted runs parallel to the slots.
	noted []bool
	// provisional is set once a result rests on which entries of a spread variable are known.
	provisional bool
}

// begin makes the reader ready for a computation in a state.
func (r *reader) begin(state []uint64) {
	for _, slot := range r.reads {
		r.noted[slot] = false
	}
	r.noted = append(r.noted, make([]bool, len(r.space.fields)-len(r.noted))...)
	r.state, r.reads, r.provisional = state, r.reads[:0], false
}

func (r *reader) id(slot int) uint32 {
	if !r.noted[slot] {
		r.noted[slot], r.reads = true, append(r.reads, slot)
	}
	return r.space.fields[slot].get(r.state)
}

// view is a design.Store over a packed state, which keeps its writes to itself.
type view struct {
	*reader
	written []assigned
}

// editor is a value that stands for a spread collection.
type editor interface{ edit() edited }

// assigned is the new value of a place.
type assigned struct {
	*place
	value ref.Val
}

func (v *view) Get(variable int) ref.Val { return v.at(&v.space.places[variable]) }

func (v *view) at(p *place) ref.Val {
	for _, a := range v.written {
		if a.place == p {
			return a.value
		}
	}
	switch {
	case p.spread != nil:
		return edited{spread: p.spread, reader: v.reader}.asValue()
	case p.elements != nil:
		l := &slotList{view: v, elements: p.elements}
		l.Lazy = value.Lazy{Of: types.ListType, Whole: l.whole}
		return l
	}
	return v.space.values[p.slot].value(v.id(p.slot))
}

func (v *view) Set(variable int, path []ref.Val, part ref.Val) (err error) {
	p := &v.space.places[variable]
	for ; p.elements != nil; path = path[1:] {
		index, err := value.Index(path[0], len(p.elements))
		if err != nil {
			return err
		}
		p = &p.elements[index]
	}
	if e, ok := part.(editor); ok && (len(path) > 0 || e.edit().spread != p.spread) {
		part = value.Force(part) // It comes from another place.
	}
	if len(path) > 0 {
		if part, err = replace(v.at(p), path, part); err != nil {
			return err
		}
	}
	for i := range v.written {
		if v.written[i].place == p {
			v.written[i].value = part
			return nil
		}
	}
	v.written = append(v.written, assigned{p, part})
	return nil
}

// replace is value.Replace, but reads no more of a spread map than it must.
func replace(whole ref.Val, path []ref.Val, part ref.Val) (ref.Val, error) {
	m, ok := whole.(*slotMap)
	if !ok {
		return value.Replace(whole, path, part)
	}
	inner, err := value.ReplaceUnder(m, path, part)
	return m.with(value.Entry{Key: path[0], Value: inner}).asValue(), err
}

// store gives an outcome the assignments so far.
func (v *view) store(o *outcome) {
	for _, a := range v.written {
		if e, ok := a.value.(editor); ok {
			o.edit(e.edit())
		} else if a.spread != nil {
			o.edit(edited{spread: a.spread, reader: v.reader}.replacedBy(a.value))
		} else {
			o.writes = append(o.writes, write{a.slot, v.space.valueID(a.slot, a.value)})
		}
	}
}

// slotList is a list with a place for each element. Indexing it reads one of them,
// and any other use reads them all.
type slotList struct {
	value.Lazy
	view     *view
	elements []place
}

func (l *slotList) whole() ref.Val {
	elements := make([]ref.Val, len(l.elements))
	for i := range elements {
		elements[i] = value.Force(l.view.at(&l.elements[i]))
	}
	return value.NewList(elements)
}

func (l *slotList) Get(index ref.Val) ref.Val {
	if i, err := value.Index(index, len(l.elements)); err == nil {
		return l.view.at(&l.elements[i])
	}
	return l.whole().(*value.List).Get(index)
}

func (l *slotList) Size() ref.Val             { return types.Int(len(l.elements)) }
func (l *slotList) Add(other ref.Val) ref.Val { return l.whole().(*value.List).Add(other) }
