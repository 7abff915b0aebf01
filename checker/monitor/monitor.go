package monitor

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

// Monitor moves states over events, on one goroutine at a time.
type Monitor struct {
	// Redact keeps text from the log out of violations.
	Redact bool
	// Triggered counts, for each of the program's rules, the events that gave it
	// something to check.
	Triggered []int
	// Unswept holds the rules whose deadline came at an event without a `per` key,
	// and so passed by obligations that were open. They likely lack `sweep`.
	Unswept map[*policy.Rule]events.Kind
	// With Explain set, Changes holds what the latest Step changed.
	Explain bool
	Changes []Change

	plans map[events.Kind]*plan
	// recent holds one plan for each kindSlot.
	recent  [kindSlots]*plan
	origins origins
	frame
}

// Monitor returns a monitor of the program's rules that has counted nothing.
func (p *Program) Monitor() *Monitor {
	if m, ok := p.released.Get().(*Monitor); ok {
		return m
	}
	m := &Monitor{Triggered: make([]int, len(p.Rules)), Unswept: map[*policy.Rule]events.Kind{}, plans: map[events.Kind]*plan{}}
	m.program, m.readings = p, make([]reading, len(p.facts))
	return m
}

// Release ends the use of a monitor, and lets the program give it out again: it is larger than the state of most threads.
func (m *Monitor) Release() {
	clear(m.Triggered)
	clear(m.Unswept)
	m.Redact, m.Explain, m.Changes = false, false, nil
	m.frame = frame{program: m.program, readings: m.readings, epoch: m.epoch}
	m.program.released.Put(m)
}

// Step moves state over an event, and returns the rules that the event violates. A
// Text must have been measured, and an Unread one is fetched if an expression reads it.
// If an expression fails, the others still run, and the first failure comes back as
// a *source.Error.
func (m *Monitor) Step(state *State, event *events.Event) ([]Violation, error) {
	state.events++
	m.Changes = nil
	if state.journal != nil {
		state.journal.keepThread(state, event.Thread, event.Task)
	}
	t := state.thread(event.Thread)
	if event.Kind == events.ThreadStarted {
		t.start(event, m.program)
	}
	p := m.planFor(event.Kind).narrowed(event.Reason)
	if event.Task != t.task && event.Task != "" && m.program.SharesByTask {
		state.follow(t, event, m.program)
	}
	m.begin(state, t, p, event, state.events)
	for i := range p.updates {
		m.update(&p.updates[i])
	}
	var violations []Violation
	triggered := -1
	for i := range p.checks {
		c := &p.checks[i]
		if t.lacking&c.needs != 0 && t.lacks(c.check) != "" {
			continue
		}
		earlier := len(violations)
		if c.Form == sentence.Within {
			violations = append(violations, m.expire(c.check)...)
		}
		if m.judge(c, &violations) && (c.Trigger == nil || len(violations) > earlier) && c.rule != triggered {
			m.Triggered[c.rule]++
			t.doubts.trigger(c.rule)
			triggered = c.rule
		}
	}
	return violations, m.err
}

// Overhear takes an event of a thread that is judged elsewhere, for the sake of what it
// shares with the threads of its task. The monitor's counts are of no use afterwards.
func (m *Monitor) Overhear(state *State, event *events.Event) {
	if !m.program.SharesByTask || event.Task == "" && state.threads[event.Thread] == nil {
		return
	}
	if t := state.thread(event.Thread); !t.overheard {
		t.overheard, state.overheard = true, state.overheard+1
	}
	_, _ = m.Step(state, event) // Whoever judges the thread reports both.
}

// Understood reports whether the latest event had a standard or a declared kind.
func (m *Monitor) Understood() bool { return m.plan.kind != "" }

func (m *Monitor) planFor(kind events.Kind) *plan {
	const mostCached = 1024
	recent := &m.recent[kindSlot(kind)]
	if *recent != nil && (*recent).kind == kind {
		return *recent
	}
	p := m.plans[kind]
	if p == nil {
		p = m.program.planFor(kind)
		if len(m.plans) < mostCached {
			m.plans[kind] = p
		}
	}
	*recent = p
	return p
}

// owed returns the obligations of a check in the thread or task at hand.
func (f *frame) owed(c *check) *obligations { return f.memory(c.shared).obligations.find(c.index) }

// judge steps one check, and reports whether the event triggered it.
func (m *Monitor) judge(c *plannedCheck, violations *[]Violation) (triggered bool) {
	failures := m.failures
	a := m.holds(&c.a)
	var owed *obligations
	if c.Form.Remembers() {
		owed = m.owed(c.check)
	}
	if !a && c.Form != sentence.Always && c.Form != sentence.Before && owed.empty() {
		return false // Nothing is owed, so B and C cannot matter.
	}
	b, deadline := m.holds(&c.b), m.holds(&c.c)
	if !a && !b && !deadline && c.Form != sentence.Always {
		return false
	}
	key := ""
	if c.per != nil && (a || b || !c.Sweep) {
		key = m.keyOf(c.per)
	}
	if m.failures != failures {
		return false
	}
	past := owed.get(key)
	if c.Form == sentence.Within {
		return m.judgeTimed(c.check, key, past.state, a, b)
	}
	next, violated := c.Form.Step(past.state, a, b, deadline && !c.Sweep)
	if violated {
		*violations = append(*violations, m.violation(c.check, key, past.opener))
	}
	m.oblige(c.check, key, past.state, next)
	switch {
	case deadline && c.Sweep:
		*violations = append(*violations, m.sweep(c.check)...)
	case deadline && key == "" && next == sentence.Idle && c.Form == sentence.ImpliesBefore && !m.owed(c.check).empty():
		m.Unswept[m.program.Rules[c.rule]] = m.event.Kind
	}
	switch c.Form {
	case sentence.Always, sentence.Implies:
		return true
	case sentence.Before:
		return deadline
	}
	return a && (deadline || m.stirred(c.check.a))
}

// judgeTimed steps an obligation that has a time limit, once the overdue ones are reported.
func (m *Monitor) judgeTimed(c *check, key string, past sentence.Obligation, a, b bool) (triggered bool) {
	// An A that merely goes on holding starts no second clock.
	asked := a && m.stirred(c.a)
	timed := !m.event.Time.IsZero()
	if !timed && (asked && !b || b && past == sentence.Open) {
		m.thread.lackTime(c.rule)
	}
	switch {
	case b:
		m.oblige(c, key, past, sentence.Idle)
	case timed && (a && past == sentence.Idle || asked && past == sentence.Reported):
		m.oblige(c, key, past, sentence.Open)
	}
	return asked && timed
}

func (m *Monitor) oblige(c *check, key string, past, next sentence.Obligation) {
	if next == past {
		return
	}
	entry := obligation{state: next}
	if next == sentence.Open {
		entry.opener = &opening{mark: m.mark()}
		if c.awaits() || c.Sweep {
			entry.opener.Event = new(*m.event)
		}
	}
	m.state.change(m.memory(c.shared), c, key).set(c, key, entry)
	m.explainObligation(c, key, past, next)
}

// expire fails the obligations of a check whose time has run out.
func (m *Monitor) expire(c *check) []Violation {
	if m.owed(c) == nil {
		return nil
	}
	keys := m.state.change(m.memory(c.shared), c, "").overdue(m.event.Time)
	violations := m.overrun(c, keys)
	for _, key := range keys {
		next := sentence.Idle
		if !c.a.readsEvent() {
			next = sentence.Reported
		}
		m.oblige(c, key, sentence.Open, next)
	}
	return violations
}

// sweep fails and closes every open obligation of a check.
func (m *Monitor) sweep(c *check) []Violation {
	owed := m.owed(c)
	if owed.empty() {
		return nil
	}
	violations := m.overrun(c, owed.open())
	*m.state.change(m.memory(c.shared), c, "") = obligations{}
	return violations
}

// overrun words obligations that the event in progress finds unmet.
func (m *Monitor) overrun(c *check, keys []string) []Violation {
	if len(keys) == 0 {
		return nil
	}
	violations := m.describeOpen(m.state, c, m.memory(c.shared), keys)
	for i := range violations {
		v := &violations[i]
		if v.Evidence[len(v.Evidence)-1].Number != m.number {
			v.Evidence = append(v.Evidence, m.offender(c))
		}
	}
	return violations
}

// awaits reports whether an open obligation of the check is worth telling at the end of a trace.
func (c *check) awaits() bool { return c.Form == sentence.Eventually || c.Form == sentence.Within }

// Open returns the obligations that state leaves open, and that a later event may yet meet.
func (m *Monitor) Open(state *State) []Violation {
	if !slices.ContainsFunc(m.program.checks, (*check).awaits) {
		return nil
	}
	var violations []Violation
	add := func(holder *memory) {
		for index, owed := range holder.obligations.all() {
			if c := m.program.checks[index]; c.awaits() {
				violations = append(violations, m.describeOpen(state, c, holder, owed.open())...)
			}
		}
	}
	for _, name := range state.Threads() {
		add(&state.thread(name).own)
	}
	for _, name := range slices.Sorted(maps.Keys(state.tasks)) {
		add(state.tasks[name])
	}
	return slices.DeleteFunc(violations, func(v Violation) bool { return state.threads[v.Thread].overheard })
}

// describeOpen words open obligations as seen from the events that opened them.
func (m *Monitor) describeOpen(state *State, c *check, holder *memory, keys []string) []Violation {
	if len(keys) == 0 {
		return nil
	}
	// A monitor of its own leaves the event in progress alone.
	then := m.program.Monitor()
	defer then.Release()
	then.Redact = m.Redact
	violations := make([]Violation, len(keys))
	for i, key := range keys {
		opener := holder.obligations.find(c.index).get(key).opener
		t := state.threads[opener.Thread]
		state.packer.unpack(&t.own)
		then.begin(state, t, m.planFor(opener.Kind), opener.Event, int(opener.number))
		if c.shared {
			then.task = holder
		}
		violations[i] = then.violation(c, key, nil)
		violations[i].Evidence[len(violations[i].Evidence)-1].Label = spoken(opener.Kind)
	}
	return violations
}
