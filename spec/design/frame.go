package design

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/value"
)

// Store holds the variables of one state, by their index in Design.Variables.
// Everything that an action or a condition knows of the state, it gets here.
type Store interface {
	Get(variable int) ref.Val
	// Set changes the part of a variable that path leads to, as Replace does.
	Set(variable int, path []ref.Val, value ref.Val) error
}

// Edit is a value from a Store that stands for a collection with some entries changed. The
// store takes it back as it is for a place of the same type, so `s = s + [x]` need not read all of s.
type Edit interface {
	// Edits returns the index of the variable, and how many subscripts lead to the collection.
	Edits() (variable, level int)
}

// Values is the plain Store.
type Values []ref.Val

// Initial returns the values that the design starts with.
func (d *Design) Initial() Values {
	values := make(Values, len(d.Variables))
	for i, variable := range d.Variables {
		values[i] = variable.Initial
	}
	return values
}

// Get implements Store.
func (v Values) Get(variable int) ref.Val { return v[variable] }

// Set implements Store.
func (v Values) Set(variable int, path []ref.Val, value ref.Val) (err error) {
	v[variable], err = Replace(v[variable], path, value)
	return err
}

// frame gives cel-go the names of a design.
type frame struct {
	design        *Design
	state, before Store
	args          []Binding
	// defined keeps the value of each definition until the state changes.
	defined map[*expr.Expr]ref.Val
}

// ResolveName implements cel-go's Activation.
func (f *frame) ResolveName(name string) (any, bool) {
	for _, arg := range f.args {
		if arg.Name == name {
			return arg.Value, true
		}
	}
	s, ok := f.design.symbols[name]
	switch {
	case name == frameName:
		return f, true
	case !ok:
		return nil, false
	case s.constant != nil:
		return s.constant, true
	case s.definition != nil:
		return f.define(s.definition), true
	case s.previous:
		return f.before.Get(s.variable), true
	}
	return f.state.Get(s.variable), true
}

// Parent completes cel-go's Activation.
func (*frame) Parent() interpreter.Activation { return nil }

func (f *frame) define(definition *expr.Expr) ref.Val {
	value, known := f.defined[definition]
	if known {
		return value
	}
	value, err := f.settled(definition, cel.DynType)
	if err != nil {
		value = types.WrapErr(err)
	}
	if f.defined == nil {
		f.defined = map[*expr.Expr]ref.Val{}
	}
	f.defined[definition] = value
	return value
}

func (f *frame) settled(e *expr.Expr, want *cel.Type) (ref.Val, error) {
	result, err := e.Eval(f)
	if err != nil {
		return nil, err
	}
	return settleResult(e, result, want)
}

func settleResult(e *expr.Expr, result ref.Val, want *cel.Type) (ref.Val, error) {
	result, err := value.Settle(result, want)
	if err != nil {
		return nil, e.Text.At(0).Errorf("%v", err)
	}
	return result, nil
}

// all evaluates conditions in order, up to the first that is false.
func (f *frame) all(conditions []*expr.Expr) (bool, error) {
	for _, condition := range conditions {
		if holds, err := condition.Holds(f); !holds {
			return false, err
		}
	}
	return true, nil
}

// choose calls visit with each way to bind the choices added to f.args.
func (f *frame) choose(choices []Choice, visit func() error) error {
	if len(choices) == 0 {
		return visit()
	}
	values, err := f.valuesOf(choices[0])
	outer := f.args
	for i := 0; i < len(values) && err == nil; i++ {
		f.args = slices.Concat(outer, []Binding{{choices[0].Name, values[i]}})
		err = f.choose(choices[1:], visit)
	}
	f.args = outer
	return err
}

// valuesOf returns the values of a choice, each once.
func (f *frame) valuesOf(choice Choice) ([]ref.Val, error) {
	var values []ref.Val
	for _, item := range choice.items {
		value, err := f.settled(item, choice.typ)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if choice.from != nil {
		collection, err := f.settled(choice.from, choice.from.Type)
		if err != nil {
			return nil, err
		}
		if _, ok := collection.(traits.Iterable); !ok {
			return nil, choice.from.Text.At(0).Errorf("the value is %s, where a list, a set or a map is needed", collection.Type().TypeName())
		}
		if values = value.Elements(collection); collection.Type() != types.ListType {
			return values, nil
		}
	}
	return value.Distinct(values), nil
}
