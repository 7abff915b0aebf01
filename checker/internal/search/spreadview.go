package search

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/value"
)

// edited is a spread collection as a state has it, with some entries changed. It never changes itself.
type edited struct {
	*spread
	reader *reader
	// changes are in the order made. One with no value removes its key.
	changes []value.Entry
}

func (e edited) with(changes ...value.Entry) edited {
	return edited{e.spread, e.reader, slices.Concat(e.changes, changes)}
}

// lookup returns the value of a settled key, or nil.
func (e edited) lookup(key ref.Val) ref.Val {
	for _, change := range slices.Backward(e.changes) {
		if value.Compare(change.Key, key) == 0 {
			return change.Value
		}
	}
	k := e.find(key)
	if k == nil {
		e.reader.provisional = true
		return nil
	}
	if id := e.reader.id(k.slot); id > 0 {
		return k.values[id-1]
	}
	return nil
}

func (e edited) whole() ref.Val {
	e.reader.provisional = true
	var entries []value.Entry
	for _, k := range e.keys {
		if id := e.reader.id(k.slot); id > 0 {
			entries = append(entries, value.Entry{Key: k.key, Value: k.values[id-1]})
		}
	}
	for _, change := range e.changes {
		entries = slices.DeleteFunc(entries, func(entry value.Entry) bool { return value.Compare(entry.Key, change.Key) == 0 })
		if change.Value != nil {
			entries = append(entries, change)
		}
	}
	return e.collect(entries)
}

// siftings keeps, for each question, the keys that can matter to it. One worker owns it.
type siftings map[sifting][]siftedKey

type sifting struct {
	of       *spread
	question design.Question
}

type siftedKey struct {
	*spreadKey
	// matters runs parallel to the key's values.
	matters []bool
}

// Sift implements design.Sieve.
func (e edited) Sift(question design.Question, idle func(alone ref.Val) bool) ref.Val {
	if len(e.changes) > 0 || e.typ.Kind() == types.ListKind {
		return nil
	}
	e.reader.provisional = true
	keys, known := e.reader.siftings[sifting{e.spread, question}]
	if !known {
		keys = e.keysThatMatter(idle)
		e.reader.siftings[sifting{e.spread, question}] = keys
	}
	var entries []value.Entry
	for _, k := range keys {
		if id := e.reader.id(k.slot); id > 0 && k.matters[id-1] {
			entries = append(entries, value.Entry{Key: k.key, Value: k.values[id-1]})
		}
	}
	return e.collect(entries)
}

func (s *spread) keysThatMatter(idle func(alone ref.Val) bool) (keys []siftedKey) {
	for _, k := range s.keys {
		matters := make([]bool, len(k.values))
		for i, v := range k.values {
			matters[i] = !idle(s.collect([]value.Entry{{Key: k.key, Value: v}}))
		}
		if slices.Contains(matters, true) {
			keys = append(keys, siftedKey{k, matters})
		}
	}
	return keys
}

// writes returns what makes the changes in a state. Of two writes to a slot, the later counts.
// It is not complete if it has had to ask for an entry.
func (e edited) writes() (writes []write, complete bool) {
	complete = true
	for _, change := range e.changes {
		k := e.find(change.Key)
		switch {
		case change.Value != nil:
			w, known := e.write(change)
			if complete = complete && known; known {
				writes = append(writes, w)
			}
		case k != nil:
			writes = append(writes, write{slot: k.slot})
		default:
			e.reader.provisional = true
		}
	}
	return writes, complete
}

// replacedBy returns the changes that make the variable a settled collection.
func (e edited) replacedBy(collection ref.Val) edited {
	e.reader.provisional = true
	var changes []value.Entry
	for _, k := range e.keys {
		changes = append(changes, value.Entry{Key: k.key})
	}
	return edited{e.spread, e.reader, append(changes, entriesOf(collection)...)}
}

// Edits implements design.Edit.
func (e edited) Edits() (variable, level int) { return e.variable, e.level }

func (e edited) edit() edited { return e }

// asValue returns the variable as CEL sees it.
func (e edited) asValue() ref.Val {
	if value.IsSet(e.typ) {
		return &slotSet{value.Lazy{Of: value.AnySet, Whole: e.whole}, e}
	}
	if e.typ.Kind() == types.ListKind {
		return &slotQueue{value.Lazy{Of: types.ListType, Whole: e.whole}, e}
	}
	return &slotMap{value.LazyMap{Lazy: value.Lazy{Of: types.MapType, Whole: e.whole}, Lookup: e.lookup}, e}
}

// slotMap is a spread map. To look up a key reads one slot.
type slotMap struct {
	value.LazyMap
	edited
}

// slotSet is a spread set. To ask for an element reads one slot, and to add or remove one reads none.
type slotSet struct {
	value.Lazy
	edited
}

func (s *slotSet) Contains(element ref.Val) ref.Val {
	settled, err := value.Settle(element, types.DynType)
	return types.Bool(err == nil && s.lookup(settled) != nil)
}

func (s *slotSet) Add(other ref.Val) ref.Val {
	added, err := value.Settle(other, s.typ)
	if err != nil {
		return s.whole().(*value.Set).Add(other)
	}
	return s.with(entriesOf(added)...).asValue()
}

func (s *slotSet) Subtract(other ref.Val) ref.Val {
	removed := value.ToSet(other)
	if types.IsError(removed) {
		return removed
	}
	var changes []value.Entry
	for _, element := range value.Elements(removed) {
		changes = append(changes, value.Entry{Key: element})
	}
	return s.with(changes...).asValue()
}

// slotQueue is a spread list. To index it reads one slot, and to add to it only that of its length.
type slotQueue struct {
	value.Lazy
	edited
}

func (q *slotQueue) Size() ref.Val { return q.lookup(lengthKey) }

func (q *slotQueue) Get(index ref.Val) ref.Val {
	if _, err := value.Index(index, int(q.Size().(types.Int))); err == nil {
		return q.lookup(index)
	}
	return q.whole().(*value.List).Get(index)
}

func (q *slotQueue) Add(other ref.Val) ref.Val {
	added, err := value.Settle(other, q.typ)
	if err != nil {
		return q.whole().(*value.List).Add(other)
	}
	return q.with(entriesFrom(int(q.Size().(types.Int)), value.Elements(added))...).asValue()
}
