package monitor

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
)

// State is what the rules remember of a trace. The zero State is the start of one.
type State struct {
	threads map[string]*thread
	events  int
	archive *archive
}

// thread holds registers by the index of their fact and obligations by that of
// their check, each under its key. An idle obligation is absent.
type thread struct {
	registers   []register
	obligations []map[string]obligation
	// unseen lists the kinds that the thread's logs cannot show.
	unseen  []events.Kind
	archive *archive
}

type obligation struct {
	state sentence.Obligation
	// opener is the event at which the obligation opened.
	opener *numbered
}

type numbered struct {
	events.Event
	number int
}

// NewLongState returns the start of a trace that may be too long to remember in
// memory. It must be closed, and has no Clone or Key.
func NewLongState() *State { return &State{archive: &archive{}} }

// Close frees what a long state holds outside memory.
func (s *State) Close() { s.archive.close() }

// Threads returns the names of the threads seen, sorted.
func (s *State) Threads() []string { return slices.Sorted(maps.Keys(s.threads)) }

// Clone returns a state that can go on separately.
func (s *State) Clone() *State {
	clone := &State{threads: make(map[string]*thread, len(s.threads)), events: s.events}
	for name, t := range s.threads {
		copied := &thread{registers: slices.Clone(t.registers), obligations: slices.Clone(t.obligations), unseen: t.unseen}
		for i, r := range t.registers {
			copied.registers[i].cells = maps.Clone(r.cells)
		}
		for i, open := range t.obligations {
			copied.obligations[i] = maps.Clone(open)
		}
		clone.threads[name] = copied
	}
	return clone
}

// Key returns text that is equal for states with equal registers and
// obligations, which no later events can tell apart. Evidence is left out.
func (p *Program) Key(s *State) string {
	var key []byte
	add := func(index int, parts ...string) {
		key = binary.AppendUvarint(key, uint64(index))
		for _, part := range parts {
			key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
		}
	}
	for _, name := range s.Threads() {
		t := s.threads[name]
		for _, f := range p.facts {
			if cells := t.registers[f.index].cells; f.judged && len(cells) > 0 {
				for _, at := range slices.Sorted(maps.Keys(cells)) {
					if value := cells[at].value; value != nil {
						add(f.index, name, at, expr.Format(value))
					}
				}
			}
		}
		for index, open := range t.obligations {
			for _, at := range slices.Sorted(maps.Keys(open)) {
				add(len(p.facts)+index, name, at, string(rune(open[at].state)))
			}
		}
		for _, kind := range t.unseen {
			add(len(p.facts)+len(p.checks), name, string(kind))
		}
	}
	return string(key)
}
