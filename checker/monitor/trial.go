package monitor

import "slices"

// journal holds what undoes each change to a state, while a trial runs.
type journal []func()

// Trial calls steps, and then takes back all that it did to the state. The cost is
// that of the steps, however much the state remembers.
func (s *State) Trial(steps func()) {
	events := s.events
	s.journal = &journal{}
	defer func() {
		for _, undo := range slices.Backward(*s.journal) {
			undo()
		}
		s.journal, s.latest, s.latestTask, s.events = nil, nil, namedMemory{}, events
	}()
	steps()
}

// keepThread is called before an event changes a thread, or the memory of the task that it names.
func (j *journal) keepThread(s *State, name, task string) {
	t, shared := s.threads[name], s.tasks[task]
	if shared == nil {
		*j = append(*j, func() { delete(s.tasks, task) })
	}
	if t == nil {
		*j = append(*j, func() { delete(s.threads, name) })
		return
	}
	s.packer.unpack(&t.own)
	past := *t
	t.doubts = t.doubts.clone()
	*j = append(*j, func() {
		t.task, t.unseen, t.lacking, t.hosted, t.doubts = past.task, past.unseen, past.lacking, past.hosted, past.doubts
	})
	// A thread takes what it has gathered to its first task, which changes both as a whole.
	if t.task == "" && task != "" {
		t.own = *t.own.clone()
		*j = append(*j, func() { t.own = past.own })
		if shared != nil {
			whole := *shared
			*shared = *shared.clone()
			*j = append(*j, func() { *shared = whole })
		}
	}
}

// keepCell is called before a cell is written.
func (j *journal) keepCell(m *memory, index int, key string) {
	past := *m.registers.ensure(index)
	var other cell
	if past.others != nil {
		other = past.others.cells[key]
	}
	*j = append(*j, func() {
		*m.registers.ensure(index) = past
		switch {
		case past.others == nil:
		case other.cause == nil:
			delete(past.others.cells, key)
		default:
			past.others.cells[key] = other
		}
	})
}

// keepObligation is called before the obligation of a key changes, or the obligations of a check as a whole.
func (j *journal) keepObligation(m *memory, index int, key string) {
	owed := m.obligations.ensure(index)
	past, entry := *owed, owed.get(key)
	owed.deadlines = slices.Clone(owed.deadlines)
	*j = append(*j, func() {
		*m.obligations.ensure(index) = past
		if entry == (obligation{}) {
			delete(past.byKey, key)
		} else {
			past.byKey[key] = entry
		}
	})
}
