package monitor

import (
	"cmp"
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
	// tasks holds, by name, what the threads of each task share.
	tasks map[string]*memory
	// latest and latestTask spare the lookups for a thread whose events come in a row.
	latest            *thread
	latestTask        namedMemory
	events, overheard int
	archive           *archive
	// journal is set during a Trial.
	journal *journal
	packer  packer
}

type namedMemory struct {
	name   string
	memory *memory
}

// thread is what is remembered of one thread.
type thread struct {
	name string
	own  memory
	// task is the latest that the thread's events named. Until there is one, what
	// the thread would share lies in its own memory.
	task string
	// unseen lists the kinds that the thread's logs cannot show.
	unseen []events.Kind
	// lacking is the kindMask of unseen.
	lacking uint64
	// hosted is set for a thread that a reader made from a host's log.
	hosted bool
	// overheard is set for a thread that is judged elsewhere.
	overheard bool
	// doubts is nil until there is a field to watch.
	doubts *doubts
}

// NewLongState returns the start of a trace that may be too long to remember in
// memory. It must be closed, and has no Clone or Key.
func NewLongState() *State { return &State{archive: &archive{}} }

// Close frees what a long state holds outside memory.
func (s *State) Close() { s.archive.close() }

// Threads returns the names of the threads seen, sorted.
func (s *State) Threads() []string { return slices.Sorted(maps.Keys(s.threads)) }

// ThreadCount counts the threads seen, but for those overheard.
func (s *State) ThreadCount() int { return len(s.threads) - s.overheard }

// write stores a cell. A trial moves none to the archive, which could not be taken back.
func (s *State) write(m *memory, index int, key string, c cell) error {
	if s.journal == nil {
		return m.registers.ensure(index).put(key, c, s.archive)
	}
	s.journal.keepCell(m, index, key)
	return m.registers.ensure(index).put(key, c, nil)
}

// forget clears a cell by dropping its key, if it can, so that a register of open calls stays small.
func (s *State) forget(m *memory, index int, key string) bool {
	r := m.registers.find(index)
	if s.journal != nil || key == r.firstKey || r.others.archived != nil {
		return false
	}
	delete(r.others.cells, key)
	return true
}

// change returns the obligations of a check, for a change to one key or to their list as a whole.
func (s *State) change(m *memory, c *check, key string) *obligations {
	if s.journal != nil {
		s.journal.keepObligation(m, c.index, key)
	}
	return m.obligations.ensure(c.index)
}

func (s *State) thread(name string) *thread {
	if s.latest != nil && s.latest.name == name {
		return s.latest
	}
	if s.latest != nil && s.archive != nil && s.journal == nil && len(s.threads) > manyThreads {
		s.packer.pack(&s.latest.own)
	}
	s.latest = s.threads[name]
	if s.latest == nil {
		if s.threads == nil {
			s.threads = map[string]*thread{}
		}
		s.latest = &thread{name: name}
		s.threads[name] = s.latest
	}
	s.packer.unpack(&s.latest.own)
	return s.latest
}

// follow takes the task that an event names. What a thread gathered before it named any
// goes to its first. A checkpoint may be of another task, and does not move the thread there.
func (s *State) follow(t *thread, event *events.Event, p *Program) {
	if s.tasks[event.Task] == nil {
		if s.tasks == nil {
			s.tasks = map[string]*memory{}
		}
		s.tasks[event.Task] = &memory{}
	}
	if t.task == "" {
		s.tasks[event.Task].adopt(&t.own, p)
	} else if event.Kind == events.CheckpointSaved || event.Kind == events.CheckpointRestored {
		return
	}
	t.task = event.Task
}

// shared returns the memory of the task that an event belongs to.
func (s *State) shared(t *thread, event *events.Event) *memory {
	if t.task == "" {
		return &t.own
	}
	if name := cmp.Or(event.Task, t.task); name != s.latestTask.name {
		s.latestTask = namedMemory{name, s.tasks[name]}
	}
	return s.latestTask.memory
}

// Clone returns a state that can go on separately.
func (s *State) Clone() *State {
	clone := &State{threads: make(map[string]*thread, len(s.threads)), tasks: maps.Clone(s.tasks), events: s.events}
	for name, t := range s.threads {
		clone.threads[name] = &thread{name: name, own: *t.own.clone(), task: t.task, unseen: t.unseen, lacking: t.lacking, hosted: t.hosted, doubts: t.doubts.clone()}
	}
	for name, shared := range s.tasks {
		clone.tasks[name] = shared.clone()
	}
	return clone
}

// Key returns text that is equal for states with equal registers and
// obligations, which no later events can tell apart. Evidence is left out.
func (p *Program) Key(s *State) string {
	var key stateKey
	last := len(p.facts) + len(p.checks)
	for _, name := range s.Threads() {
		t := s.threads[name]
		key.addMemory(p, name, &t.own)
		for _, kind := range t.unseen {
			key.add(last, name, string(kind))
		}
		if t.task != "" {
			key.add(last+1, name, t.task)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.tasks)) {
		if shared := s.tasks[name]; len(shared.registers.values)+len(shared.obligations.values) > 0 {
			var own stateKey
			own.addMemory(p, "", shared)
			if len(own) > 0 {
				key.add(last+2, name, string(own))
			}
		}
	}
	return string(key)
}

type stateKey []byte

func (k *stateKey) add(index int, parts ...string) {
	*k = binary.AppendUvarint(*k, uint64(index))
	for _, part := range parts {
		*k = append(binary.AppendUvarint(*k, uint64(len(part))), part...)
	}
}

func (k *stateKey) addMemory(p *Program, owner string, m *memory) {
	for index, r := range m.registers.all() {
		if !p.facts[index].judged {
			continue
		}
		for at, c := range r.sorted() {
			if c.value != nil {
				k.add(index, owner, at, expr.Format(c.value))
			}
		}
	}
	for index, owed := range m.obligations.all() {
		for _, at := range slices.Sorted(maps.Keys(owed.byKey)) {
			o := owed.byKey[at]
			state := string(rune(o.state))
			if o.opener != nil && p.checks[index].Form == sentence.Within {
				state += o.opener.Time.String()
			}
			k.add(len(p.facts)+index, owner, at, state)
		}
	}
}
