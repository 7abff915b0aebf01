package monitor

import (
	"cmp"
	"maps"
	"slices"
	"unique"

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

	program *Program
	plans   map[events.Kind]*plan
	origins []unique.Handle[origin]
	frame
}

// Monitor returns a new monitor of the program's rules.
func (p *Program) Monitor() *Monitor {
	m := &Monitor{program: p, Triggered: make([]int, len(p.Rules)), Unswept: map[*policy.Rule]events.Kind{}, plans: map[events.Kind]*plan{}}
	m.readings = make([]reading, len(p.facts))
	return m
}

// Step moves state over an event, whose text must have been measured, and
// returns the rules that the event violates. If an expression fails, the others
// still run, and the first failure comes back as a *source.Error.
func (m *Monitor) Step(state *State, event *events.Event) ([]Violation, error) {
	state.events++
	m.Changes = nil
	t := m.threadOf(state, event.Thread)
	if event.Kind == events.ThreadStarted {
		t.unseen = slices.Clone(event.Unseen)
	}
	m.begin(t, m.planFor(event.Kind), event, state.events)
	for _, u := range m.plan.updates {
		m.update(u)
	}
	var violations []Violation
	triggered := -1
	for i := range m.plan.checks {
		c := &m.plan.checks[i]
		if _, blind := t.blind(c.check); blind {
			continue
		}
		earlier := len(violations)
		if m.judge(c, &violations) && (c.Trigger == nil || len(violations) > earlier) && c.rule != triggered {
			m.Triggered[c.rule]++
			triggered = c.rule
		}
	}
	return violations, m.err
}

// Understood reports whether the latest event had a standard or a declared kind.
func (m *Monitor) Understood() bool { return m.plan.kind != "" }

func (m *Monitor) threadOf(state *State, name string) *thread {
	t := state.threads[name]
	if t == nil {
		if state.threads == nil {
			state.threads = map[string]*thread{}
		}
		t = &thread{registers: make([]register, len(m.program.facts)), obligations: make([]map[string]obligation, len(m.program.checks)), archive: state.archive}
		state.threads[name] = t
	}
	return t
}

func (m *Monitor) planFor(kind events.Kind) *plan {
	const mostCached = 1024
	p := m.plans[kind]
	if p == nil {
		if p = m.program.planFor(kind); len(m.plans) < mostCached {
			m.plans[kind] = p
		}
	}
	return p
}

// judge steps one check, and reports whether the event triggered it.
func (m *Monitor) judge(c *plannedCheck, violations *[]Violation) (triggered bool) {
	failures := m.failures
	a := m.holds(c.a)
	if !a && c.Form != sentence.Always && c.Form != sentence.Before && len(m.thread.obligations[c.index]) == 0 {
		return false // Nothing is owed, so B and C cannot matter.
	}
	b, deadline := m.holds(c.b), m.holds(c.c)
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
	past := m.thread.obligations[c.index][key]
	next, violated := c.Form.Step(past.state, a, b, deadline && !c.Sweep)
	if violated {
		*violations = append(*violations, m.violation(c.check, key, past.opener))
	}
	if next != past.state {
		m.oblige(c.check, key, next)
		m.explainObligation(c.check, key, past.state, next)
	}
	switch {
	case deadline && c.Sweep:
		*violations = append(*violations, m.sweep(c.check)...)
	case deadline && key == "" && next == sentence.Idle && len(m.thread.obligations[c.index]) > 0 && c.Form == sentence.ImpliesBefore:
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

func (m *Monitor) oblige(c *check, key string, next sentence.Obligation) {
	open := &m.thread.obligations[c.index]
	if next == sentence.Idle {
		delete(*open, key)
		return
	}
	if *open == nil {
		*open = map[string]obligation{}
	}
	entry := obligation{state: next}
	if next == sentence.Open {
		entry.opener = &numbered{Event: *m.event, number: m.number}
	}
	(*open)[key] = entry
}

// sweep fails and closes every open obligation of a check.
func (m *Monitor) sweep(c *check) []Violation {
	violations := m.describeOpen(c, m.thread)
	for i := range violations {
		v := &violations[i]
		if m.thread.obligations[c.index][v.Key].opener.number != m.number {
			v.Evidence = append(v.Evidence, m.offender(c))
		}
	}
	m.thread.obligations[c.index] = nil
	return violations
}

// Open returns the `eventually` obligations that state leaves open.
func (m *Monitor) Open(state *State) []Violation {
	var violations []Violation
	for _, name := range state.Threads() {
		for _, c := range m.program.checks {
			if c.Form == sentence.Eventually {
				violations = append(violations, m.describeOpen(c, state.threads[name])...)
			}
		}
	}
	return violations
}

// describeOpen words each open obligation as seen from the event that opened it.
func (m *Monitor) describeOpen(c *check, t *thread) []Violation {
	open := t.obligations[c.index]
	if len(open) == 0 {
		return nil
	}
	keys := slices.SortedFunc(maps.Keys(open), func(a, b string) int { return cmp.Compare(open[a].opener.number, open[b].opener.number) })
	// A monitor of its own leaves the event in progress alone.
	then := m.program.Monitor()
	then.Redact = m.Redact
	violations := make([]Violation, len(keys))
	for i, key := range keys {
		opener := open[key].opener
		then.begin(t, m.planFor(opener.Kind), &opener.Event, opener.number)
		violations[i] = then.violation(c, key, nil)
		violations[i].Evidence[len(violations[i].Evidence)-1].Label = spoken(opener.Kind)
	}
	return violations
}
