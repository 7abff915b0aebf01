// Package expr compiles and evaluates the CEL expressions in policies and designs.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/source"
)

// Expr is a type-checked expression. It is safe for concurrent use.
type Expr struct {
	Text source.Text
	Type *cel.Type
	// Reads names the variables of the scope that the expression uses.
	Reads []string
	AST   *cel.Ast
	// Loop is set if the library has shortcuts, and the whole expression is a loop that could have one.
	Loop *Loop

	env       *cel.Env
	calls     calls
	shortcuts map[int64]Shortcut
	variable  bool
	// prices is nil where counting cannot matter, since it slows an evaluation.
	prices  charges
	program cel.Program
}

// prepare makes a checked expression ready to run.
func (e *Expr) prepare() (err error) {
	e.variable = len(e.Reads) == 1 && strings.TrimSpace(e.Text.String()) == e.Reads[0]
	e.prices = chargesOf(e.AST, len(e.calls) > 0)
	e.program, err = e.plan(e.AST.NativeRep())
	return err
}

// plan returns the program of the expression's tree, or of a part of it.
func (e *Expr) plan(tree *ast.AST) (cel.Program, error) {
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	if len(e.calls) > 0 {
		options = append(options, cel.CustomDecoratorV2(e.calls.decorate))
	}
	if len(e.shortcuts) > 0 {
		options = append(options, cel.CustomDecoratorV2(e.decorateShortcuts))
	}
	if e.prices != nil {
		options = append(options, cel.CustomDecoratorV2(e.prices.decorate))
	}
	return e.env.PlanProgram(tree, options...)
}

// At returns the expression as it stands in another place that has the same text.
func (e *Expr) At(text source.Text) *Expr {
	moved := *e
	moved.Text = text
	return &moved
}

// IsVariable reports whether the expression is nothing but the one variable that it reads.
func (e *Expr) IsVariable() bool { return e.variable }

// Eval evaluates the expression. An error is a *source.Error at its position.
func (e *Expr) Eval(variables cel.Activation) (ref.Val, error) {
	value, _, err := e.program.Eval(e.metered(variables))
	if err != nil {
		return nil, e.failure(err)
	}
	return value, nil
}

// Holds evaluates a condition.
func (e *Expr) Holds(variables cel.Activation) (bool, error) {
	value, err := e.Eval(variables)
	if err != nil {
		return false, err
	}
	return e.Truth(value)
}

// Truth takes what Eval gave for a condition, which may be of any type where that is dyn.
func (e *Expr) Truth(value ref.Val) (bool, error) {
	truth, ok := value.(types.Bool)
	if !ok {
		return false, e.failure(fmt.Errorf("the result is %s, not bool", value.Type().TypeName()))
	}
	return bool(truth), nil
}

// Fold returns the value of the expression if the known variables decide it,
// whatever the others hold, and otherwise nil.
func (e *Expr) Fold(known map[string]any) ref.Val {
	value, _, err := e.program.Eval(e.metered(onlyKnown{e, known}))
	if err != nil {
		return nil
	}
	return value
}

// onlyKnown makes an error of each variable that is not known. CEL passes over an
// error just where no value in its place could change the result, as in `false && x`.
type onlyKnown struct {
	of     *Expr
	values map[string]any
}

var errNotKnown = errors.New("the variable is not known")

func (k onlyKnown) ResolveName(name string) (any, bool) {
	if value, ok := k.values[name]; ok || !slices.Contains(k.of.Reads, name) {
		return value, ok
	}
	return types.WrapErr(errNotKnown), true
}

func (onlyKnown) Parent() cel.Activation { return nil }
