// Package expr compiles and evaluates the CEL expressions in policies and designs.
package expr

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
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

	variable bool
	costly   bool
	program  cel.Program
	partial  func() (cel.Program, error)
}

func newExpr(env *cel.Env, text source.Text, ast *cel.Ast, reads []string) (*Expr, error) {
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	// Counting slows an evaluation, so it is left out where it cannot matter.
	prices := chargesOf(ast)
	if prices != nil {
		options = append(options, cel.CustomDecoratorV2(prices.decorate))
	}
	program, err := env.Program(ast, options...)
	return &Expr{
		Text: text, Type: ast.OutputType(), Reads: reads, AST: ast, program: program, costly: prices != nil,
		variable: len(reads) == 1 && strings.TrimSpace(text.String()) == reads[0],
		partial: sync.OnceValues(func() (cel.Program, error) {
			return env.Program(ast, append(options, cel.EvalOptions(cel.OptPartialEval))...)
		}),
	}, err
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
	truth, ok := value.(types.Bool)
	if !ok {
		return false, e.failure(fmt.Errorf("the result is %s, not bool", value.Type().TypeName()))
	}
	return bool(truth), nil
}

// Fold returns the value of the expression if the known variables decide it,
// whatever the others hold, and otherwise nil.
func (e *Expr) Fold(known map[string]any) ref.Val {
	var unknown []*cel.AttributePatternType
	for _, name := range e.Reads {
		if _, ok := known[name]; !ok {
			unknown = append(unknown, cel.AttributePattern(name))
		}
	}
	program, err := e.partial()
	if err != nil {
		return nil
	}
	variables, err := cel.PartialVars(known, unknown...)
	if err != nil {
		return nil
	}
	value, _, err := program.Eval(e.metered(variables))
	if err != nil || types.IsUnknown(value) {
		return nil
	}
	return value
}
