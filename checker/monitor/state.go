package monitor

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
)

// State is what the rules remember of a trace. The zero State is the start of one.
type State struct {
	threads map[string]*thread
	events  int
}

// thread holds registers by the index of their fact and obligations by that of
// their check, each under its key. Whatever is back at its start is absent.
type thread struct {
	registers   []register
	obligations []map[string]obligation
	// unseen lists the kinds that the thread's logs cannot show.
	unseen []events.Kind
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

// cell is a register's content. A nil value stands for the zero of its type.
type cell struct {
	value ref.Val
	cause *mark
}

// clearsKept is how many cleared keys of a register, at the least, keep their
// evidence. Forgetting older ones makes memory follow the keys that are set.
const clearsKept = 4096

type register struct {
	set map[string]cell
	// cleared has the newest generation of cleared keys first.
	cleared [2]map[string]*mark
}

func (r *register) get(key string) cell {
	if c, ok := r.set[key]; ok {
		return c
	}
	if cause, ok := r.cleared[0][key]; ok {
		return cell{cause: cause}
	}
	return cell{cause: r.cleared[1][key]}
}

func (r *register) put(key string, c cell) {
	if c.value != nil {
		if r.set == nil {
			r.set = map[string]cell{}
		}
		r.set[key] = c
		return
	}
	delete(r.set, key)
	if r.cleared[0] == nil || len(r.cleared[0]) >= clearsKept {
		r.cleared = [2]map[string]*mark{{}, r.cleared[0]}
	}
	r.cleared[0][key] = c.cause
}

// Threads returns the names of the threads seen, sorted.
func (s *State) Threads() []string { return slices.Sorted(maps.Keys(s.threads)) }

// Clone returns a state that can go on separately.
func (s *State) Clone() *State {
	clone := &State{threads: make(map[string]*thread, len(s.threads)), events: s.events}
	for name, t := range s.threads {
		copied := &thread{registers: slices.Clone(t.registers), obligations: slices.Clone(t.obligations), unseen: t.unseen}
		for i, r := range t.registers {
			// The older generation of cleared keys is never written again.
			copied.registers[i].set, copied.registers[i].cleared[0] = maps.Clone(r.set), maps.Clone(r.cleared[0])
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
			if set := t.registers[f.index].set; f.judged && len(set) > 0 {
				for _, at := range slices.Sorted(maps.Keys(set)) {
					add(f.index, name, at, expr.Format(set[at].value))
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
