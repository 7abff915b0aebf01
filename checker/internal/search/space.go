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

// newPlace returns the place of a value whose lists keep their length for so many levels.
// It adds what each new slot holds to parts.
func newPlace(v ref.Val, keptLevels int, parts *[]ref.Val) (p place) {
	if keptLevels > 0 && v.Type() == types.ListType {
		for _, element := range value.Elements(v) {
			p.elements = append(p.elements, newPlace(element, keptLevels-1, parts))
		}
	}
	if p.elements == nil {
		p.slot, *parts = len(*parts), append(*parts, v)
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
	var parts []ref.Val
	for i, variable := range m.Design.Variables {
		switch {
		case variable.KeptLevels == value.MaxDepth:
			s.places = append(s.places, newPlace(state.Values[i], 0, &parts))
		case !whole[i] && (variable.Type.Kind() == types.MapKind || value.IsSet(variable.Type)):
			s.places = append(s.places, place{spread: &spread{variable: i, typ: variable.Type}})
		default:
			s.places = append(s.places, newPlace(state.Values[i], variable.KeptLevels, &parts))
		}
	}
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
	s.spreadWrites(state.Values) // This asks for the entries.
	if !s.learn(whole) {
		return newSpace(m, state, whole)
	}
	s.layout = newLayout(s.sizes(), s.memorySlot)
	packed := make([]uint64, s.words)
	packed[0] = 1
	for _, w := range s.spreadWrites(state.Values) {
		s.fields[w.slot].set(packed, w.id)
	}
	s.fields[s.faultSlot].set(packed, uint32(state.Faults))
	s.fields[s.unchosenSlot].set(packed, 1) // The field has no bits if there is nothing to choose.
	for i, obligation := range state.Obligations {
		s.fields[s.firstObligation+i].set(packed, uint32(obligation))
	}
	return s, packed
}

// spreadWrites returns the writes that give the spread variables these values, from none.
func (s *space) spreadWrites(values design.Values) (writes []write) {
	for i, p := range s.places {
		if p.spread != nil {
			writes = append(writes, edited{p.spread, new(reader), entriesOf(values[i])}.writes()...)
		}
	}
	return writes
}

// wants reports whether a move has made an entry that is not known. No worker may be running.
func (s *space) wants() bool {
	return slices.ContainsFunc(s.places, func(p place) bool { return p.spread != nil && len(p.spread.wanted) > 0 })
}

// learn makes the wanted entries known. If a variable is then too large to spread, it adds
// that to whole and returns false, and the space is of no more use.
func (s *space) learn(whole map[int]bool) bool {
	before := len(whole)
	newSlot := func(k *spreadKey) int {
		s.keys = append(s.keys, k)
		return s.memorySlot + len(s.fixedSizes) + len(s.keys)
	}
	for i, p := range s.places {
		if p.spread != nil && !p.spread.learn(newSlot) {
			whole[i] = true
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
