// Package monitor judges events against rules in one pass.
//
// A Program is the rules, linked, and is shared. A State is what the rules
// remember of a trace. A Monitor moves a State over an event.
package monitor

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

// Program is a set of rules with just the facts that they need. It is safe for
// concurrent use.
type Program struct {
	Rules []*policy.Rule
	// SharesByTask is set if the threads of a task have anything in common.
	SharesByTask bool

	facts  []*fact
	checks []*check
	kinds  []events.Kind
	// named holds, for each rule that watches its fields, the kinds that it names.
	named         [][]events.Kind
	watchesFields bool
	readsText     func() bool
	plans         sync.Map  // from events.Kind to *plan
	released      sync.Pool // of *Monitor
}

// formula is an expression with its variables bound.
type formula struct {
	*expr.Expr
	// inputs runs parallel to Reads.
	inputs []input
	// showsText is set if the value may hold text from a log.
	showsText bool
	// looksUp is set if evaluating it may read a register by another key, which is then evidence.
	looksUp bool
	// watchers are the rules that are undecided if a field that it reads is never filled.
	watchers []int
}

type input struct {
	policy.Input
	name string
	fact *fact
	// blindToResults is set for a field of the text, in a file that does not name tool.result.
	blindToResults bool
	// compared, if set, holds the only texts of a field that the formula can tell from others.
	compared []string
}

type fact struct {
	*policy.Fact
	index                           int
	zero                            ref.Val
	plain, key, from, until, stored *formula
	// judged is false for a fact that is only evidence, and so no part of a state's key.
	judged bool
	// cited is set if a finding can show the event that cleared it.
	cited bool
	// builtin is set if it comes with reentry.
	builtin bool
	// unnamed lists the kinds that pass it by.
	unnamed []events.Kind
}

type check struct {
	*policy.Check
	// index is the check's place in the program, number its place in its rule.
	index, number, rule int
	a, b, c, per        *formula
	message             map[*expr.Expr]*formula
	evidence            []input
	// needs is the kindMask of Needs.
	needs uint64
	// shared is set if the threads of a task share its obligations.
	shared bool
}

// Link joins rules from any number of policies.
func Link(rules []*policy.Rule) *Program {
	l := linker{
		program: &Program{Rules: rules, kinds: events.Kinds(), named: make([][]events.Kind, len(rules))},
		linked:  map[*policy.Fact]*fact{},
		shared:  map[string]*fact{},
	}
	for index, rule := range rules {
		l.program.kinds = append(l.program.kinds, rule.Policy.Kinds...)
		for number, source := range rule.Checks {
			for _, part := range withTrigger(source) {
				c := l.check(rule.Policy, part)
				c.index, c.number, c.rule = len(l.program.checks), number, index
				l.program.checks = append(l.program.checks, c)
				l.program.watchFields(index, c.a, c.b, c.c, c.per)
			}
		}
	}
	l.program.readsText = sync.OnceValue(l.program.findTextReads)
	return l.program
}

// withTrigger adds, for a check that names its trigger T, the check "T implies T".
func withTrigger(c *policy.Check) []*policy.Check {
	if c.Trigger == nil {
		return []*policy.Check{c}
	}
	return []*policy.Check{c, {Sentence: sentence.Sentence{Form: sentence.Implies, A: c.Trigger, B: c.Trigger}, Needs: c.Needs}}
}

type linker struct {
	program *Program
	linked  map[*policy.Fact]*fact
	// shared lets policies that define the same fact keep it once.
	shared map[string]*fact
}

func (l *linker) check(owner *policy.Policy, source *policy.Check) *check {
	c := &check{
		Check: source, shared: owner.Shared, needs: kindMask(source.Needs), message: map[*expr.Expr]*formula{},
		a: l.formula(owner, source.A), b: l.formula(owner, source.B), c: l.formula(owner, source.C), per: l.formula(owner, source.Per),
	}
	l.program.SharesByTask = l.program.SharesByTask || c.shared
	for _, value := range source.Message.Values {
		c.message[value] = l.formula(owner, value)
		for _, in := range c.message[value].inputs {
			// A built-in message quotes only a register that is set, or was until this event.
			if (in.View == policy.Quoted || in.View == policy.Line) && !owner.Builtin {
				in.fact.cited = true
			}
		}
	}
	for _, named := range source.Evidence {
		f := l.fact(owner, named)
		// A fact that the check looks up by key is shown under those keys.
		byKey := slices.ContainsFunc(inputsOf(c.a, c.b, c.c), func(in input) bool { return in.fact == f && in.ByKey })
		c.evidence = append(c.evidence, input{Input: policy.Input{View: policy.Previous, ByKey: byKey}, fact: f})
	}
	for _, in := range inputsOf(c.a, c.b, c.c, c.per) {
		if in.fact != nil {
			in.fact.judge()
			if !source.NamesEvidence {
				c.evidence = append(c.evidence, in)
				in.fact.cite()
			}
		}
	}
	return c
}

func (l *linker) formula(owner *policy.Policy, source *expr.Expr) *formula {
	if source == nil {
		return nil
	}
	f := &formula{Expr: source}
	for _, name := range source.Reads {
		in := input{Input: owner.Inputs[name], name: name}
		in.blindToResults = in.FromText && !owner.NamesResults
		if in.Text != nil && name != "event.kind" {
			in.compared = source.ComparedOnlyWith(name)
		}
		if in.Fact != nil {
			in.fact = l.fact(owner, in.Fact)
			f.showsText = f.showsText || in.fact.showsText()
			f.looksUp = f.looksUp || in.ByKey || in.fact.plain.mayLookUp() || in.fact.key.mayLookUp()
		}
		f.showsText = f.showsText || slices.Contains([]string{"event.text", "event.digest", "event.args", "event.attrs"}, name)
		f.inputs = append(f.inputs, in)
	}
	return f
}

// fact links what a fact reads before the fact itself, which keeps the order of
// update that its file gives.
func (l *linker) fact(owner *policy.Policy, source *policy.Fact) *fact {
	if f := l.linked[source]; f != nil {
		return f
	}
	f := &fact{Fact: source, index: -1, zero: expr.Zero(source.Type), unnamed: owner.Unnamed, builtin: owner.Builtin}
	l.program.SharesByTask = l.program.SharesByTask || source.Shared
	l.linked[source] = f
	f.plain, f.key, f.stored = l.formula(owner, source.Expr), l.formula(owner, source.Key), l.formula(owner, source.Value)
	f.from, f.until = l.formula(owner, source.From), l.formula(owner, source.Until)
	definition := f.definition()
	if same := l.shared[definition]; same != nil {
		l.linked[source] = same
		return same
	}
	f.index = len(l.program.facts)
	l.program.facts = append(l.program.facts, f)
	l.shared[definition] = f
	return f
}

func (f *formula) mayLookUp() bool { return f != nil && f.looksUp }

func (f *fact) formulas() []*formula {
	return []*formula{f.plain, f.key, f.from, f.until, f.stored}
}

// definition is equal for facts that always hold the same value and evidence.
func (f *fact) definition() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%q %t %t %q", f.Label, f.Count, f.Shared, f.unnamed)
	for _, part := range f.formulas() {
		text.WriteByte(';')
		if part != nil {
			fmt.Fprintf(&text, "%q", part.Text.String())
		}
	}
	for _, in := range inputsOf(f.formulas()...) {
		switch {
		case in.fact != nil:
			fmt.Fprintf(&text, " #%d", in.fact.index)
		case in.blindToResults:
			text.WriteString(" blind")
		case in.Constant != nil:
			fmt.Fprintf(&text, " %s %s", in.Constant.Type().TypeName(), expr.Format(in.Constant))
		}
	}
	return text.String()
}

func (f *fact) judge() {
	if f.judged {
		return
	}
	f.judged = true
	for _, in := range inputsOf(f.formulas()...) {
		if in.fact != nil {
			in.fact.judge()
		}
	}
}

// cite marks a fact that is evidence, and those that explain it in turn.
func (f *fact) cite() {
	followed := map[*fact]bool{}
	for next := []*fact{f}; len(next) > 0; next = next[1:] {
		next[0].cited = true
		for _, in := range inputsOf(next[0].plain, next[0].from) {
			if in.fact != nil && !followed[in.fact] {
				followed[in.fact], next = true, append(next, in.fact)
			}
		}
	}
}

func (f *fact) showsText() bool {
	return f.plain != nil && f.plain.showsText || f.stored != nil && f.stored.showsText
}

func inputsOf(formulas ...*formula) []input {
	var inputs []input
	for _, f := range formulas {
		if f != nil {
			inputs = slices.Concat(inputs, f.inputs)
		}
	}
	return inputs
}
