package search

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/sentence"
	"github.com/reentry/reentry/spec/value"
)

// pool numbers values in the order in which they turn up. That order depends on
// timing, so nothing that a search reports may depend on a number.
type pool[T any] struct {
	mutex  sync.RWMutex
	ids    map[string]uint32
	values []T
	// bytes estimates the memory that the values take, with the collector's slack.
	bytes int
}

func (p *pool[T]) id(key string, value T) uint32 {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	id, known := p.ids[key]
	if !known {
		if p.ids == nil {
			p.ids = map[string]uint32{}
		}
		id = uint32(len(p.values))
		p.ids[key], p.values = id, append(p.values, value)
		p.bytes += 400 + 16*len(key)
	}
	return id
}

func (p *pool[T]) value(id uint32) T {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	return p.values[id]
}

// space says which slot holds which part of a state. The slots of the variables
// come first, then the policies' memory, the count of faults, whether an initial state is
// still to be chosen, and the obligations. The keys of spread variables come last, as they turn up.
type space struct {
	layout
	places   []place
	values   []pool[ref.Val]
	memories pool[*monitor.State]
	emitted  pool[[]events.Event]
	// spreads holds the spread collections by their variable.
	spreads map[int][]*spread
	// keys are in the order of their slots.
	keys []*spreadKey

	memorySlot, faultSlot, unchosenSlot, firstObligation int
	fixedSizes                                           []int
}

// place is where a variable, or a part of one, is kept. It has one slot, unless one of the other fields is set.
type place struct {
	slot int
	// A list that keeps its length has a place for each element, so that what reads one
	// element does not depend on the others.
	elements []place
	spread   *spread
}

// placer gives the variables their places.
type placer struct {
	// parts holds the first value of each slot, and spreads that of each spread collection.
	parts   []ref.Val
	spreads map[*spread]ref.Val
}

// place returns the place of a variable, or of a part of it that is so many subscripts down.
func (pl *placer) place(index int, variable *design.Variable, v ref.Val, typ *types.Type, level int, maySpread bool) (p place) {
	assigned, isList := variable.KeptLevels < value.MaxDepth, v.Type() == types.ListType
	switch {
	case assigned && isList && level < variable.KeptLevels && len(value.Elements(v)) > 0:
		for _, element := range value.Elements(v) {
			p.elements = append(p.elements, pl.place(index, variable, element, value.Parameter(typ, 0), level+1, maySpread))
		}
	case assigned && maySpread && len(typ.Parameters()) > 0 && (!isList || variable.Sliced):
		// A queue is mostly used at its ends. Other lists are mostly read whole, which is faster from one slot.
		p.spread = &spread{variable: index, level: level, typ: typ}
		pl.spreads[p.spread] = v
	default:
		p.slot, pl.parts = len(pl.parts), append(pl.parts, v)
	}
	return p
}

// mostValues returns the most values that a slot of the place has had, or the entries of a spread variable.
func (s *space) mostValues(p place) (most int) {
	switch {
	case p.spread != nil:
		return p.spread.entries
	case p.elements == nil:
		return len(s.values[p.slot].values)
	}
	for _, element := range p.elements {
		most = max(most, s.mostValues(element))
	}
	return most
}

// newSpace returns a space, and a state packed in it. It spreads no variable that is in whole,
// and adds to whole those that are too large from the start.
func newSpace(m *machine.Machine, state *machine.State, whole map[int]bool) (*space, []uint64) {
	s := &space{fixedSizes: []int{1, 1}}
	pl := placer{spreads: map[*spread]ref.Val{}}
	for i, variable := range m.Design.Variables {
		s.places = append(s.places, pl.place(i, variable, state.Values[i], variable.Type, 0, !whole[i]))
	}
	s.spreads = map[int][]*spread{}
	for part := range pl.spreads {
		s.spreads[part.variable] = append(s.spreads[part.variable], part)
	}
	parts := pl.parts
	s.values = make([]pool[ref.Val], len(parts))
	s.memorySlot, s.faultSlot, s.unchosenSlot, s.firstObligation = len(parts), len(parts)+1, len(parts)+2, len(parts)+3
	if state.Unchosen {
		s.fixedSizes[1] = 2
	}
	if m.Faults.Max != nil {
		s.fixedSizes[0] = min(*m.Faults.Max, mostStates) + 1
	}
	for _, invariant := range m.Invariants {
		size := 1
		if invariant.Form.Remembers() {
			size = int(sentence.Met) + 1
		}
		s.fixedSizes = append(s.fixedSizes, size)
	}

	// The first value of each pool is number 0, which the vector holds already.
	for slot, part := range parts {
		s.valueID(slot, part)
	}
	s.memories.id(m.MemoryKey(state.Memory), state.Memory)
	s.emitted.id("", nil)
	pl.spreadWrites() // This asks for the entries.
	if !s.learn(whole) {
		return newSpace(m, state, whole)
	}
	s.layout = newLayout(s.sizes(), s.memorySlot)
	packed := make([]uint64, s.words)
	packed[0] = 1
	for _, w := range pl.spreadWrites() {
		s.fields[w.slot].set(packed, w.id)
	}
	s.fields[s.faultSlot].set(packed, uint32(state.Faults))
	s.fields[s.unchosenSlot].set(packed, 1) // The field has no bits if there is nothing to choose.
	for i, obligation := range state.Obligations {
		s.fields[s.firstObligation+i].set(packed, uint32(obligation))
	}
	return s, packed
}

// spreadWrites returns the writes that give the spread collections their first values.
func (pl *placer) spreadWrites() (writes []write) {
	for part, first := range pl.spreads {
		known, _ := edited{spread: part, changes: entriesOf(first)}.writes()
		writes = append(writes, known...)
	}
	return writes
}

// wants reports whether a move has made an entry that is not known. No worker may be running.
func (s *space) wants() bool {
	for _, parts := range s.spreads {
		if slices.ContainsFunc(parts, func(part *spread) bool { return len(part.wanted) > 0 }) {
			return true
		}
	}
	return false
}

// learn makes the wanted entries known. If a variable is then too large to spread, it adds
// that to whole and returns false, and the space is of no more use.
func (s *space) learn(whole map[int]bool) bool {
	before := len(whole)
	newSlot := func(k *spreadKey) int {
		s.keys = append(s.keys, k)
		return s.memorySlot + len(s.fixedSizes) + len(s.keys)
	}
	for variable, parts := range s.spreads {
		for i := 0; i < len(parts) && !tooLarge(parts); i++ {
			parts[i].learn(newSlot)
		}
		if tooLarge(parts) {
			whole[variable] = true
		}
	}
	return len(whole) == before
}

func (s *space) unchosen(state []uint64) bool { return s.fields[s.unchosenSlot].get(state) != 0 }

func (s *space) valueID(slot int, v ref.Val) uint32 {
	return s.values[slot].id(string(value.AppendKey(make([]byte, 0, 256), v)), v)
}

// eventsID numbers the events of a step. No events are number 0.
func (s *space) eventsID(emitted []events.Event) (uint32, error) {
	if len(emitted) == 0 {
		return 0, nil
	}
	key, err := json.Marshal(emitted, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return s.emitted.id(string(key), emitted), err
}

// sizes counts the values of each slot. No worker may be running.
func (s *space) sizes() []int {
	var sizes []int
	for i := range s.values {
		sizes = append(sizes, len(s.values[i].values))
	}
	sizes = append(append(sizes, len(s.memories.values)), s.fixedSizes...)
	for _, k := range s.keys {
		sizes = append(sizes, len(k.values)+1)
	}
	return sizes
}

// bytes estimates the memory that the pools take. No worker may be running.
func (s *space) bytes() int {
	const perMemory = 2000 // A monitor's state has its evidence too.
	total := s.emitted.bytes + s.memories.bytes + perMemory*len(s.memories.values)
	for i := range s.values {
		total += s.values[i].bytes
	}
	return total
}
