package monitor

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/policy"
)

// ReadsText reports whether a rule needs the text of replies, tool calls or their
// results, which readers give only on request.
func (p *Program) ReadsText() bool { return p.readsText() }

func (p *Program) findTextReads() bool {
	return slices.ContainsFunc([]events.Kind{events.ReplyRecorded, events.ToolCall, events.ToolResult}, func(kind events.Kind) bool {
		return read(p.planFor(kind).formulas(true), "event.text", "event.digest", "event.length", "event.args")
	})
}

// JudgesText reports whether a verdict, and not just a message, can depend on the
// text of an event of this kind.
func (p *Program) JudgesText(kind events.Kind) bool {
	return read(p.planFor(kind).formulas(false), "event.text", "event.args")
}

// formulas returns all that the plan may evaluate.
func (p *plan) formulas(withMessages bool) []*formula {
	var all []*formula
	for _, u := range p.updates {
		if u.fact.judged || withMessages {
			all = append(all, u.from.formula, u.until.formula, u.fact.key, u.fact.stored)
		}
	}
	for _, c := range p.checks {
		if all = append(all, c.a.formula, c.b.formula, c.c.formula, c.per); withMessages {
			all = slices.AppendSeq(all, maps.Values(c.message))
		}
	}
	followed := map[*fact]bool{}
	for i := 0; i < len(all); i++ {
		for _, in := range inputsOf(all[i]) {
			if f := in.fact; f != nil && !followed[f] && p.constants[f.index] == nil {
				followed[f], all = true, append(all, f.plain, f.key)
			}
		}
	}
	return all
}

func read(formulas []*formula, names ...string) bool {
	named := func(name string) bool { return slices.Contains(names, name) }
	return slices.ContainsFunc(formulas, func(f *formula) bool { return f != nil && slices.ContainsFunc(f.Reads, named) })
}

// BrokenBy returns the rules that an event of one of the kinds may itself violate. A
// time limit is left out, since it runs out whatever the event.
func (p *Program) BrokenBy(kinds ...events.Kind) []*policy.Rule {
	broken := make([]bool, len(p.Rules))
	for _, kind := range kinds {
		for _, c := range p.planFor(kind).checks {
			broken[c.rule] = broken[c.rule] || !c.c.never() || !c.Form.Remembers() && !c.b.always()
		}
	}
	var rules []*policy.Rule
	for i, rule := range p.Rules {
		if broken[i] {
			rules = append(rules, rule)
		}
	}
	return rules
}
