package monitor

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

// plan is the work that events of one kind can cause. cel-go evaluates each
// expression with only the kind known; what that decides is never run again.
type plan struct {
	// kind is empty in the plan for kinds that no policy knows.
	kind events.Kind
	// reason, if set, narrows the plan to the events that have it.
	reason string
	// byReason holds such a plan for each of bulkReasons, if the kind has them.
	byReason []*plan
	// constants holds, by index, the plain facts that the kind decides.
	constants []ref.Val
	// shortcuts holds, by index, those of the other plain facts.
	shortcuts [][]shortcut
	// memos holds, by index, what the other plain facts gave.
	memos   []memo
	updates []update
	checks  []plannedCheck
}

type update struct {
	fact        *fact
	from, until condition
	// stored has the values that the register was given.
	stored *memo
}

type plannedCheck struct {
	*check
	a, b, c condition
}

// condition is a formula to evaluate or, without one, a known truth.
type condition struct {
	formula   *formula
	truth     bool
	shortcuts []shortcut
	memo      *memo
}

func (c condition) never() bool  { return c.formula == nil && !c.truth }
func (c condition) always() bool { return c.formula == nil && c.truth }

// planFor returns the plan of a kind. For a kind that no policy knows it makes
// one plan that assumes nothing, so that a trace cannot fill memory with plans.
func (p *Program) planFor(kind events.Kind) *plan {
	if !slices.Contains(p.kinds, kind) {
		kind = ""
	}
	made, ok := p.plans.Load(kind)
	if !ok {
		made, _ = p.plans.LoadOrStore(kind, p.planWithReasons(kind))
	}
	return made.(*plan)
}

// bulkReasons are those for which a whole context leaves at once, an event for each item.
var bulkReasons = []string{events.ReasonSummarised, events.ReasonSwitched}

func (p *Program) planWithReasons(kind events.Kind) *plan {
	whole := p.plan(kind, "")
	if kind == events.ItemLeft || kind == events.HistoryLeft {
		for _, reason := range bulkReasons {
			whole.byReason = append(whole.byReason, p.plan(kind, reason))
		}
	}
	return whole
}

// narrowed returns the plan for an event of its kind that has a reason.
func (p *plan) narrowed(reason string) *plan {
	for _, narrow := range p.byReason {
		if narrow.reason == reason {
			return narrow
		}
	}
	return p
}

func (p *Program) plan(kind events.Kind, reason string) *plan {
	planner := planner{plan: &plan{kind: kind, reason: reason, constants: make([]ref.Val, len(p.facts))}, steady: make([]bool, len(p.facts))}
	planner.plan.shortcuts = make([][]shortcut, len(p.facts))
	planner.plan.memos = make([]memo, len(p.facts))
	for _, f := range p.facts {
		planner.addFact(f)
	}
	for _, c := range p.checks {
		if slices.Contains(p.Rules[c.rule].Policy.Unnamed, kind) {
			continue
		}
		planned := plannedCheck{check: c, a: planner.condition(c.a), b: planner.condition(c.b), c: planner.condition(c.c)}
		if !planner.idle(planned) {
			planner.plan.checks = append(planner.plan.checks, planned)
		}
	}
	return planner.plan
}

type planner struct {
	plan *plan
	// steady marks the thread's own unkeyed registers that this kind cannot change.
	steady []bool
}

func (p *planner) addFact(f *fact) {
	if slices.Contains(f.unnamed, p.plan.kind) {
		return
	}
	if f.plain != nil {
		p.plan.constants[f.index] = p.fold(f.plain, func(in input) ref.Val { return p.plan.constants[in.fact.index] })
		if p.plan.constants[f.index] == nil {
			p.plan.shortcuts[f.index] = p.shortcutsOf(f.plain)
		}
		return
	}
	if u := (update{fact: f, from: p.condition(f.from), until: p.condition(f.until), stored: &memo{}}); !u.from.never() || !u.until.never() {
		p.plan.updates = append(p.plan.updates, u)
	} else {
		p.steady[f.index] = f.key == nil && !f.Shared
	}
}

func (p *planner) condition(f *formula) condition {
	if f == nil {
		return condition{}
	}
	if truth, ok := p.fold(f, func(in input) ref.Val { return p.plan.constants[in.fact.index] }).(types.Bool); ok {
		return condition{truth: bool(truth)}
	}
	return condition{formula: f, shortcuts: p.shortcutsOf(f), memo: &memo{}}
}

// fold evaluates f with the kind, the parameters and the facts that valueOf knows.
func (p *planner) fold(f *formula, valueOf func(input) ref.Val) ref.Val {
	known := map[string]any{}
	for i, name := range f.Reads {
		value := f.inputs[i].Constant
		switch {
		case f.inputs[i].fact != nil:
			value = valueOf(f.inputs[i])
		case name == "event.kind" && p.plan.kind != "":
			value = types.String(p.plan.kind)
		case name == "event.reason" && p.plan.reason != "" && f.watchers == nil:
			value = types.String(p.plan.reason)
		}
		if value != nil {
			known[name] = value
		}
	}
	return f.Fold(known)
}

// idle reports whether the check can neither fail, trigger nor change its obligation.
func (p *planner) idle(c plannedCheck) bool {
	settled := func(f *formula) bool { return c.per == nil && !c.shared && p.settled(f) }
	switch {
	case c.Form == sentence.Always:
		return c.a.always()
	case c.Form == sentence.Implies:
		return c.a.never()
	case c.Form == sentence.Within || !c.c.never():
		return false
	case c.a.never():
		return c.b.never() || settled(c.check.b)
	}
	return settled(c.check.a) && settled(c.check.b)
}

// settled reports whether f has the value that it had at the event before, and
// is false before the first. Evaluating it again then changes nothing.
func (p *planner) settled(f *formula) bool {
	unsteady := func(in input) bool {
		return in.Field != nil || in.fact != nil && (!p.steady[in.fact.index] || in.View != policy.Current)
	}
	return !slices.ContainsFunc(f.inputs, unsteady) && p.fold(f, func(in input) ref.Val { return in.fact.zero }) == types.False
}
