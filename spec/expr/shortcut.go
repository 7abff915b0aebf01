package expr

import (
	"errors"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
)

// Loop is a loop in an expression, which can be run over another collection than its own.
// Every loop of CEL gives the same result without the elements that alone give what no
// element gives, unless it reads their positions.
type Loop struct {
	// The loop goes through the list that Over builds, or else through the variable Name.
	Over *Loop
	Name string
	// Paired is set if it has two variables, of which in a list the first is a position.
	Paired     bool
	BuildsList bool
	// Free lists the names that its turns read, and Around those that the loops around it declare.
	Free, Around []string

	owner   *Expr
	program func() (cel.Program, error)
}

// Shortcut returns the value that a loop has with these variables, or nil to have it run as written.
type Shortcut func(variables cel.Activation) ref.Val

// rangeName is no identifier, so an expression cannot read it.
const rangeName = "#range"

// findShortcuts offers each loop over a variable, or over such a loop, to shortcutFor.
func (e *Expr) findShortcuts(shortcutFor func(*Loop) Shortcut) {
	e.shortcuts = map[int64]Shortcut{}
	root := e.AST.NativeRep().Expr()
	walk(root, func(node ast.Expr, around []string) bool {
		if loop := e.loopAt(node, around); loop != nil {
			if e.shortcuts[node.ID()] = shortcutFor(loop); node.ID() == root.ID() {
				e.Loop = loop
			}
		}
		return true
	})
}

func (e *Expr) loopAt(node ast.Expr, around []string) *Loop {
	if node.Kind() != ast.ComprehensionKind || isBinding(node.AsComprehension()) {
		return nil
	}
	c := node.AsComprehension()
	loop := &Loop{Paired: c.HasIterVar2(), BuildsList: c.AccuInit().Kind() == ast.ListKind, Around: around, owner: e}
	if source := rangeOf(c); source.Kind() == ast.IdentKind {
		loop.Name = source.AsIdent()
	} else if loop.Over = e.loopAt(source, around); loop.Over == nil || !loop.Over.BuildsList {
		return nil
	}
	// Negative ids are those of no node, so the copy gets no shortcut of its own.
	factory := ast.NewExprFactory()
	detached := factory.NewComprehensionTwoVar(-1, factory.NewIdent(-2, rangeName), c.IterVar(), c.IterVar2(),
		c.AccuVar(), c.AccuInit(), c.LoopCondition(), c.LoopStep(), c.Result())
	walk(detached, func(node ast.Expr, bound []string) bool {
		if name := node.AsIdent(); name != "" && name != rangeName && !slices.Contains(bound, name) && !slices.Contains(loop.Free, name) {
			loop.Free = append(loop.Free, name)
		}
		return true
	})
	loop.program = sync.OnceValues(func() (cel.Program, error) {
		whole := e.AST.NativeRep()
		return e.plan(ast.NewCheckedAST(ast.NewAST(detached, whole.SourceInfo()), whole.TypeMap(), whole.ReferenceMap()))
	})
	return loop
}

// Run goes through a collection in place of the loop's own. The result may be an error value.
// The cost is paid by the evaluation that the variables belong to, if there is one.
func (l *Loop) Run(collection ref.Val, variables cel.Activation) ref.Val {
	program, err := l.program()
	if err != nil {
		return types.WrapErr(err)
	}
	_, nested := variables.ResolveName(meterName)
	if !nested {
		variables = l.owner.metered(variables)
	}
	result, _, err := program.Eval(&withRange{variables, ordered(collection)})
	if cancelled, ok := errors.AsType[interpreter.EvalCancelledError](err); ok && nested {
		panic(cancelled) // cel-go's own way to stop, which an || cannot absorb.
	}
	if err != nil {
		return types.WrapErr(l.owner.failure(err))
	}
	return result
}

type withRange struct {
	cel.Activation
	collection ref.Val
}

func (w *withRange) ResolveName(name string) (any, bool) {
	if name == rangeName {
		return w.collection, true
	}
	return w.Activation.ResolveName(name)
}

func (e *Expr) decorateShortcuts(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	// To index a node, cel-go wraps it in an attribute with the same id.
	if _, isAttribute := node.(interpreter.InterpretableAttribute); !isAttribute && e.shortcuts[node.ID()] != nil {
		return &shortened{node, e.shortcuts[node.ID()]}, nil
	}
	return node, nil
}

type shortened struct {
	interpreter.InterpretableV2
	shortcut Shortcut
}

func (s *shortened) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	if result := s.shortcut(frame); result != nil {
		return result
	}
	return s.InterpretableV2.Exec(frame)
}

func (s *shortened) Eval(variables interpreter.Activation) ref.Val {
	return s.Exec(interpreter.AsFrame(variables))
}
