package monitor

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/events"
)

// start takes what a thread's first event says of its logs.
func (t *thread) start(event *events.Event, p *Program) {
	t.unseen, t.lacking = slices.Clone(event.Unseen), kindMask(event.Unseen)
	t.hosted = t.hosted || event.Attrs["host"] != nil
	if t.doubts == nil && p.watchesFields && t.hosted {
		t.doubts = newDoubts(true)
	}
}

var standardKinds = events.Kinds()

// kindMask sets a bit for each kind. Two lists that share no bit share no kind.
func kindMask(kinds []events.Kind) (mask uint64) {
	for _, kind := range kinds {
		mask |= 1 << ((slices.Index(standardKinds, kind) + 1) % 64)
	}
	return mask
}

// lacks returns a kind that the check needs and the thread's logs cannot show, if there is one.
func (t *thread) lacks(c *check) events.Kind {
	for _, kind := range c.Needs {
		if slices.Contains(t.unseen, kind) {
			return kind
		}
	}
	return ""
}

// doubts follows the fields that rules read in one thread, to find those that its host never fills.
type doubts struct {
	// hosted is set for a thread from a host's log. A trace may leave out any field whose value is zero.
	hosted bool
	// filled says, for each field that a rule read, whether it ever had a value.
	filled map[fieldRead]bool
	// triggers counts by rule, so that those of an undecided rule can be taken back.
	triggers map[int]int
}

// fieldRead is a field as one rule reads it, on a kind that the rule names or else on any.
type fieldRead struct {
	rule  int
	field string
	kind  events.Kind
}

func (r fieldRead) String() string {
	if r.kind == "" {
		return r.field
	}
	return r.field + " of " + string(r.kind)
}

func newDoubts(hosted bool) *doubts {
	return &doubts{hosted: hosted, filled: map[fieldRead]bool{}, triggers: map[int]int{}}
}

func (d *doubts) clone() *doubts {
	if d == nil {
		return nil
	}
	return &doubts{d.hosted, maps.Clone(d.filled), maps.Clone(d.triggers)}
}

func (d *doubts) trigger(rule int) {
	if d != nil && d.hosted {
		d.triggers[rule]++
	}
}

// untimed stands for the time of an event that starts or stops a clock.
const untimed = "the times that `within` needs"

func (t *thread) lackTime(rule int) {
	if t.doubts == nil {
		t.doubts = newDoubts(false)
	}
	t.doubts.filled[fieldRead{rule: rule, field: untimed}] = false
}

// watchFields has a rule watch the fields that its verdict depends on, and notes the kinds that it names.
func (p *Program) watchFields(rule int, formulas ...*formula) {
	owner := p.Rules[rule].Policy
	if owner.Builtin {
		return // These say what they need, and test for the fields that may be absent.
	}
	p.watchesFields = true
	for _, f := range formulas {
		if f == nil || slices.Contains(f.watchers, rule) {
			continue
		}
		f.watchers, p.named[rule] = append(f.watchers, rule), union(p.named[rule], owner.KindsNamed(f.Expr))
		for _, in := range f.inputs {
			if in.fact != nil {
				p.watchFields(rule, in.fact.formulas()...)
			}
		}
	}
}

// watch notes a field that an expression has read.
func (f *frame) watch(in *input, value ref.Val) {
	d, kind := f.thread.doubts, f.event.Kind
	if !d.hosted || in.name == "event.kind" {
		return
	}
	filled := !value.(traits.Zeroer).IsZeroValue() || slices.Contains(in.Optional, kind)
	for _, rule := range f.running.watchers {
		read := fieldRead{rule: rule, field: in.name}
		if slices.Contains(f.program.named[rule], kind) {
			read.kind = kind
		}
		d.filled[read] = filled || d.filled[read]
	}
}

// Undecided returns, by rule id, what the logs behind a state left undecided.
func (p *Program) Undecided(s *State) map[string]Gap {
	gaps := map[string]Gap{}
	for _, t := range s.threads {
		if t.overheard || t.unseen == nil && t.doubts == nil {
			continue
		}
		for rule, gap := range p.gapsOf(t) {
			gap.Threads = 1
			gaps[p.Rules[rule].ID] = gaps[p.Rules[rule].ID].Join(gap)
		}
	}
	return gaps
}

func (p *Program) gapsOf(t *thread) map[int]Gap {
	gaps := map[int]Gap{}
	for _, c := range p.checks {
		if kind := t.lacks(c); kind != "" {
			gaps[c.rule] = gaps[c.rule].Join(Gap{Kinds: []events.Kind{kind}})
		}
	}
	if t.doubts == nil {
		return gaps
	}
	for read, filled := range t.doubts.filled {
		if filled {
			continue
		}
		gap := gaps[read.rule].Join(Gap{Fields: []string{read.String()}})
		if read.field != untimed {
			gap.Triggers = t.doubts.triggers[read.rule]
		}
		gaps[read.rule] = gap
	}
	return gaps
}

// Gap says on how many threads a rule was not fully decided, and for want of what.
type Gap struct {
	Threads int
	Kinds   []events.Kind
	// Fields names, for people, what the rule read and the logs never gave.
	Fields []string
	// Triggers counts those of the rule's triggers that checked nothing for that reason.
	Triggers int
}

// Join adds two gaps.
func (g Gap) Join(other Gap) Gap {
	return Gap{
		Threads: g.Threads + other.Threads, Triggers: g.Triggers + other.Triggers,
		Kinds: union(g.Kinds, other.Kinds), Fields: union(g.Fields, other.Fields),
	}
}

// union returns the sorted elements of two lists, of which the first is sorted. The result may be that list.
func union[T ~string](a, b []T) []T {
	if !slices.ContainsFunc(b, func(element T) bool { return !slices.Contains(a, element) }) {
		return a
	}
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
