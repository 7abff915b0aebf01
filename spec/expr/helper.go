package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/reentry/reentry/spec/source"
)

// Helper is a named expression with parameters. Parameters have no declared types: the
// body is compiled anew for the types of each call, so it is checked as if written there.
type Helper struct {
	Params []string
	// Compile compiles the body for parameters of these types. It returns nil after a mistake.
	Compile func(params []*cel.Type) *Expr

	bodies map[string]*Expr
}

// Body returns the body for arguments of these types, or nil after a mistake.
// With no types, it is the body for arguments of any.
func (h *Helper) Body(args []*cel.Type) *Expr {
	if args == nil {
		args = slices.Repeat([]*cel.Type{cel.DynType}, len(h.Params))
	}
	signature := fmt.Sprint(args)
	if _, tried := h.bodies[signature]; !tried {
		if h.bodies == nil {
			h.bodies = map[string]*Expr{}
		}
		h.bodies[signature] = h.Compile(args)
	}
	return h.bodies[signature]
}

// call is one use of a helper. Each is a function of its own to cel-go, since each has its own type.
type call struct {
	helper *Helper
	body   *Expr
	args   []ast.Expr
	id     int64
}

// calls holds the calls in an expression, by the names of their functions.
type calls map[string]*call

// callMark stands between the name of a helper and the id of a call, in the name of the call's function.
const callMark = "#"

// collect renames each call in a parsed expression, and adds those that are new. It returns
// false after a mistake.
func (c calls) collect(helpers map[string]*Helper, text source.Text, parsed *cel.Ast) bool {
	ok := true
	walk(parsed.NativeRep().Expr(), func(node ast.Expr, _ []string) bool {
		if node.Kind() != ast.CallKind || node.AsCall().IsMemberFunction() {
			return true
		}
		name, args := node.AsCall().FunctionName(), node.AsCall().Args()
		helper := helpers[name]
		if helper == nil {
			return true
		}
		if len(args) != len(helper.Params) {
			positionIn(text, parsed, node.ID()).Failf("this does not fit %s(%s)", name, strings.Join(helper.Params, ", ")).WithHint("give one argument for each parameter")
		}
		ok = ok && len(args) == len(helper.Params) && helper.Body(nil) != nil
		name = fmt.Sprint(name, callMark, node.ID())
		if c[name] == nil {
			c[name] = &call{helper, helper.Body(nil), args, node.ID()}
		}
		node.SetKindCase(ast.NewExprFactory().NewCall(0, name, args...))
		return true
	})
	return ok
}

func (c calls) declarations() []cel.EnvOption {
	var options []cel.EnvOption
	for name, call := range c {
		params := slices.Repeat([]*cel.Type{cel.DynType}, len(call.args))
		options = append(options, cel.Function(name, cel.Overload(name, params, call.body.Type,
			// Never run: decorate puts the body in its place.
			cel.FunctionBinding(func(...ref.Val) ref.Val { return types.NoSuchOverloadErr() }))))
	}
	return options
}

// refine picks the bodies for the types that a check gave the arguments. It reports
// whether that changed the type of a call, so that the check must be made again.
func (c calls) refine(text source.Text, checked *cel.Ast) (changed, ok bool) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		call, args := c[name], []*cel.Type{}
		for _, arg := range call.args {
			args = append(args, checked.NativeRep().GetType(arg.ID()))
		}
		body := call.helper.Body(args)
		if body == nil {
			helper, _, _ := strings.Cut(name, callMark)
			positionIn(text, checked, call.id).Failf("%s cannot take %s", helper, typeList(args)).WithHint("the mistake in its body says why")
			return false, false
		}
		changed, call.body = changed || !body.Type.IsExactType(call.body.Type), body
	}
	return changed, true
}

func typeList(all []*cel.Type) string {
	names := make([]string, len(all))
	for i, typ := range all {
		names[i] = typ.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// reads returns the variables that the bodies read.
func (c *call) reads() []string {
	return slices.DeleteFunc(slices.Clone(c.body.Reads), func(name string) bool { return slices.Contains(c.helper.Params, name) })
}

func (c calls) decorate(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	if planned, ok := node.(interpreter.InterpretableCall); ok && c[planned.Function()] != nil {
		return &invocation{planned.ID(), c[planned.Function()], planned.Args()}, nil
	}
	return node, nil
}

// invocation evaluates a call.
type invocation struct {
	id   int64
	call *call
	args []interpreter.InterpretableV2
}

func (i *invocation) ID() int64 { return i.id }

func (i *invocation) Eval(variables interpreter.Activation) ref.Val {
	return i.Exec(interpreter.AsFrame(variables))
}

func (i *invocation) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	// The meter is outside every loop, so the body sees none of the caller's loop
	// variables, and what it costs is the caller's to pay.
	outermost, _ := frame.ResolveName(meterName)
	inner := &arguments{outermost.(*meter), i.call.helper.Params, make([]ref.Val, len(i.args))}
	inner.spend(1, 0)
	for n, arg := range i.args {
		if inner.values[n] = arg.Exec(frame); types.IsError(inner.values[n]) {
			return inner.values[n]
		}
	}
	result, _, err := i.call.body.program.Eval(inner)
	if cancelled, ok := errors.AsType[interpreter.EvalCancelledError](err); ok {
		panic(cancelled) // cel-go's own way to stop, which an || cannot absorb.
	}
	if err != nil {
		return types.WrapErr(i.call.body.failure(err))
	}
	return result
}

// arguments is the variables of a helper's body.
type arguments struct {
	*meter
	names  []string
	values []ref.Val
}

func (a *arguments) ResolveName(name string) (any, bool) {
	if i := slices.Index(a.names, name); i >= 0 {
		return a.values[i], true
	}
	return a.meter.ResolveName(name)
}
