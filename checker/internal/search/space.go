package search

import (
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
// still to be chosen, and the obligations.
type space struct {
	layout
	places   []place
	values   []pool[ref.Val]
	memories pool[*monitor.State]
	emitted  pool[[]events.Event]

	memorySlot, faultSlot, unchosenSlot, firstObligation int
	fixedSizes                                           []int
}

// place is the slots of one variable. A list that keeps its length has one for
// each element, so that what reads one element does not depend on the others.
type place struct {
	slot, elements int
}

// newSpace returns a space, and a state packed in it.
func newSpace(m *machine.Machine, state *machine.State) (*space, []uint64) {
	s := &space{fixedSizes: []int{1, 1}}
	var parts []ref.Val
	for i, variable := range m.Design.Variables {
		p := place{slot: len(parts)}
		if elements := design.Elements(state.Values[i]); !variable.Replaced && variable.Type.Kind() == types.ListKind && len(elements) > 0 {
			p.elements, parts = len(elements), append(parts, elements...)
		} else {
			parts = append(parts, state.Values[i])
		}
		s.places = append(s.places, p)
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
	s.layout = newLayout(s.sizes())
	packed := make([]uint64, s.words)
	packed[0] = 1
	s.fields[s.faultSlot].set(packed, uint32(state.Faults))
	s.fields[s.unchosenSlot].set(packed, 1) // The field has no bits if there is nothing to choose.
	for i, obligation := range state.Obligations {
		s.fields[s.firstObligation+i].set(packed, uint32(obligation))
	}
	return s, packed
}

func (s *space) unchosen(state []uint64) bool { return s.fields[s.unchosenSlot].get(state) != 0 }

func (s *space) valueID(slot int, v ref.Val) uint32 {
	return s.values[slot].id(string(value.AppendKey(nil, v)), v)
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
	return append(append(sizes, len(s.memories.values)), s.fixedSizes...)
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
