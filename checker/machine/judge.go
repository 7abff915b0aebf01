package machine

import (
	"slices"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

// Violation is a rule that does not hold. That of a design's own rule has no
// evidence, and its Check is the index of the invariant.
type Violation = monitor.Violation

// Obligation names one `eventually` obligation from state to state.
type Obligation struct {
	Rule        string
	Check       int
	Thread, Key string
}

// ObligationOf names the obligation that a violation is about.
func ObligationOf(v Violation) Obligation {
	return Obligation{Rule: v.Rule.ID, Check: v.Check, Thread: v.Thread, Key: v.Key}
}

// Is reports whether a violation is about the obligation.
func (o Obligation) Is(v Violation) bool { return ObligationOf(v) == o }

// Observation is what the policies make of the events of one step.
type Observation struct {
	Memory     *monitor.State
	Violations []Violation
	Met        []Obligation
}

// Observe shows events to the policies. It leaves memory as it is.
func (m *Machine) Observe(memory *monitor.State, emitted []events.Event) (Observation, error) {
	if len(emitted) == 0 {
		return Observation{Memory: memory}, nil
	}
	seen := Observation{Memory: memory.Clone()}
	waiting := m.Awaited(memory)
	m.monitor.Redact = m.Redact
	for _, event := range emitted {
		violations, err := m.monitor.Step(seen.Memory, &event)
		if err != nil {
			return seen, err
		}
		seen.Violations = append(seen.Violations, violations...)
		if len(waiting) > 0 {
			open := m.Awaited(seen.Memory)
			for _, obligation := range waiting {
				if !slices.Contains(open, obligation) && !slices.Contains(seen.Met, obligation) {
					seen.Met = append(seen.Met, obligation)
				}
			}
		}
	}
	return seen, nil
}

// Awaited returns the `eventually` obligations of the policies that are open.
func (m *Machine) Awaited(memory *monitor.State) []Obligation {
	var open []Obligation
	for _, violation := range m.monitor.Open(memory) {
		open = append(open, ObligationOf(violation))
	}
	return open
}

// judge steps the obligations of a new state, and returns the invariants that it breaks.
func (m *Machine) judge(s *State) ([]Violation, error) {
	var violations []Violation
	for i, invariant := range m.Invariants {
		truth, err := m.Design.Truth(invariant, s.Values)
		if err != nil {
			return nil, err
		}
		if Triggers(invariant.Form, truth) {
			m.monitor.Triggered[m.Rule(invariant.Rule)]++
		}
		var violated bool
		if s.Obligations[i], violated = invariant.Form.Step(s.Obligations[i], truth.A, truth.B, truth.C); violated {
			violations = append(violations, m.broken(i, s))
		}
	}
	return violations, nil
}

// Triggers reports whether a state gives an invariant something to check.
func Triggers(form sentence.Form, truth design.Truth) bool {
	return form == sentence.Always || truth.A || form == sentence.Before && truth.C
}

func (m *Machine) broken(invariant int, s *State) Violation {
	source := m.Invariants[invariant]
	message := m.Design.Message(source, s.Values)
	if m.Redact {
		message = m.Design.RedactedMessage(source)
	}
	return Violation{Rule: m.Rules[m.Rule(source.Rule)], Check: invariant, Message: message}
}

// Owed returns the `eventually` and `leads to` obligations that a state leaves
// open, each as the violation that it is if it is never met.
func (m *Machine) Owed(s *State) []Violation {
	open := m.monitor.Open(s.Memory)
	for i, invariant := range m.Invariants {
		if invariant.Form == sentence.Eventually && s.Obligations[i] == sentence.Open {
			open = append(open, m.broken(i, s))
		}
	}
	return open
}

// Open is Owed, worded for a state from which they can no longer be met.
func (m *Machine) Open(s *State) []Violation {
	open := m.Owed(s)
	for i := range open {
		open[i].Message += " (from here it can no longer be met)"
	}
	return open
}

// Stuck judges a state in which no move is enabled: it is a deadlock unless the
// design is done, and nothing that is open will be met.
func (m *Machine) Stuck(s *State) ([]Violation, error) {
	done, err := m.Done(s)
	rule := m.Rule(design.Deadlock)
	if done || err != nil || rule < 0 {
		return m.Open(s), err
	}
	message := "no action is enabled, and the design is not done"
	if m.Design.Done == nil {
		message = "no action is enabled, and the design has no `done` to say that it may stop here"
	}
	return append(m.Open(s), Violation{Rule: m.Rules[rule], Message: message}), nil
}

// Awaits reports whether any rule in force has the form "A implies eventually B".
func (m *Machine) Awaits() bool {
	return len(m.rulesWith(func(s sentence.Sentence) bool { return s.Form == sentence.Eventually && !s.LeadsTo })) > 0
}

// LivenessRules returns the ids of the rules in force that have the form "A leads to B".
func (m *Machine) LivenessRules() []string {
	return m.rulesWith(func(s sentence.Sentence) bool { return s.LeadsTo })
}

func (m *Machine) rulesWith(wanted func(sentence.Sentence) bool) (ids []string) {
	for _, rule := range m.Rules {
		if slices.ContainsFunc(m.Invariants, func(i *design.Invariant) bool { return i.Rule == rule.ID && wanted(i.Sentence) }) ||
			slices.ContainsFunc(rule.Checks, func(c *policy.Check) bool { return wanted(c.Sentence) }) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// LeadsTo reports whether an obligation must be met in every fair run, and not merely stay possible.
func (m *Machine) LeadsTo(o Obligation) bool {
	if checks := m.Rules[m.Rule(o.Rule)].Checks; len(checks) > 0 {
		return checks[o.Check].LeadsTo
	}
	return o.Check < len(m.Invariants) && m.Invariants[o.Check].Rule == o.Rule && m.Invariants[o.Check].LeadsTo
}
