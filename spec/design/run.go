package design

import (
	"cmp"
	"errors"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
)

// maxChoices is the most ways in which one `each` may be bound.
const maxChoices = 10_000

var errTooManyChoices = errors.New("too many choices")

// bindings returns each way to bind the choices after f.args at which the conditions hold.
func (f *frame) bindings(choices []Choice, conditions []*expr.Expr) ([][]Binding, error) {
	var found [][]Binding
	tried := 0
	err := f.choose(choices, func() error {
		if tried++; tried > maxChoices {
			return errTooManyChoices
		}
		holds, err := f.all(conditions)
		if holds {
			found = append(found, f.args)
		}
		return err
	})
	if errors.Is(err, errTooManyChoices) {
		last := choices[len(choices)-1]
		err = cmp.Or(append(slices.Clone(last.items), last.from)...).Text.At(0).Errorf("this each has more than the limit of %d choices", maxChoices)
	}
	return found, err
}

// Enabled returns the arguments, starting with the given ones, with which an
// action can be taken in a state.
func (d *Design) Enabled(action *Action, given []Binding, state Store) ([][]Binding, error) {
	return (&frame{design: d, state: state, args: given}).bindings(action.Each[len(given):], action.when)
}

// Run takes an enabled action and returns the events that it emits. It changes
// state, which starts as a copy of before.
func (d *Design) Run(action *Action, args []Binding, before, state Store) ([]events.Event, error) {
	f := &frame{design: d, state: state, before: before, args: args}
	for _, a := range action.do {
		if err := f.assign(a); err != nil {
			return nil, err
		}
	}
	var emitted []events.Event
	for _, e := range action.emit {
		f.args = args
		chosen, err := f.bindings(e.each, e.when)
		if err != nil {
			return nil, err
		}
		for _, f.args = range chosen {
			event, err := f.event(e)
			if err != nil {
				return nil, err
			}
			emitted = append(emitted, event)
		}
	}
	return emitted, nil
}

func (f *frame) assign(a assignment) error {
	assigned, err := a.value.Eval(f)
	if err == nil && !a.takesAsItIs(assigned) {
		assigned, err = settleResult(a.value, assigned, a.typ)
	}
	if err != nil {
		return err
	}
	path := make([]ref.Val, len(a.path))
	for i, step := range a.path {
		if path[i] = types.String(step.field); step.index != nil {
			if path[i], err = f.settled(step.index, step.key); err != nil {
				return err
			}
		}
	}
	clear(f.defined)
	if err := f.state.Set(a.variable, path, assigned); err != nil {
		return a.at.Errorf("%v", err)
	}
	return nil
}

func (a assignment) takesAsItIs(v ref.Val) bool {
	edit, ok := v.(Edit)
	if !ok {
		return false
	}
	variable, level := edit.Edits()
	return variable == a.variable && level == len(a.path)
}

func (f *frame) event(e emission) (events.Event, error) {
	event := events.Event{Kind: e.kind, File: e.at.FileName(), Line: e.at.Line}
	for _, field := range e.fields {
		value, err := f.settled(field.value, field.typ)
		if err != nil {
			return event, err
		}
		field.set(&event, value)
	}
	event.Measure()
	return event, nil
}

// Holds evaluates a condition in a state. One that is absent does not hold.
func (d *Design) Holds(condition *expr.Expr, args []Binding, state Store) (bool, error) {
	if condition == nil {
		return false, nil
	}
	return condition.Holds(&frame{design: d, state: state, args: args})
}

// Truth holds the values of the parts of a sentence.
type Truth struct{ A, B, C bool }

// Truth evaluates an invariant's parts in a state. The B of "A implies B" is
// left alone where A is false, so that A can guard it.
func (d *Design) Truth(invariant *Invariant, state Store) (t Truth, err error) {
	t.A, err = d.Holds(invariant.A, invariant.Args, state)
	if err != nil || !t.A && !invariant.Form.Remembers() {
		return t, err
	}
	if t.B, err = d.Holds(invariant.B, invariant.Args, state); err != nil {
		return t, err
	}
	t.C, err = d.Holds(invariant.C, invariant.Args, state)
	return t, err
}

// Message words the violation of an invariant in a state.
func (d *Design) Message(invariant *Invariant, state Store) string {
	f := &frame{design: d, state: state, args: invariant.Args}
	return invariant.Message.Render(f.words)
}

func (f *frame) words(e *expr.Expr) string {
	value, err := e.Eval(f)
	if err != nil {
		return "?" // The violation is the news, and stands without this value.
	}
	return f.design.Plain(value)
}

// RedactedMessage is Message without the values that come from the state.
func (d *Design) RedactedMessage(invariant *Invariant) string {
	f := &frame{design: d, args: invariant.Args}
	return invariant.Message.Render(func(e *expr.Expr) string {
		if slices.ContainsFunc(e.Reads, d.readsState) {
			return Redacted
		}
		return f.words(e)
	})
}

func (d *Design) readsState(name string) bool {
	s, declared := d.symbols[name]
	return declared && s.constant == nil
}
