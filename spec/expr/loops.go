package expr

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/value"
)

// inOrder is a function that stands around the range of every loop. cel-go walks a map
// in an order that changes from run to run, and a verdict must not.
const inOrder = "@in_order"

var typeT, typeU = cel.TypeParamType("T"), cel.TypeParamType("U")

var inOrderFunction = cel.Function(inOrder,
	cel.Overload("in_order_list", []*cel.Type{cel.ListType(typeT)}, cel.ListType(typeT)),
	cel.Overload("in_order_map", []*cel.Type{cel.MapType(typeT, typeU)}, cel.MapType(typeT, typeU)),
	cel.Overload("in_order_set", []*cel.Type{value.SetType(typeT)}, cel.ListType(typeT)),
	cel.SingletonUnaryBinding(ordered))

func ordered(collection ref.Val) ref.Val {
	switch v := value.Force(collection).(type) {
	case *value.Map:
		return v
	case *value.Set:
		return value.NewList(value.Elements(v))
	case traits.Mapper:
		return orderedMap{v, slices.SortedFunc(slices.Values(value.Elements(v)), value.Compare)}
	default:
		return v
	}
}

type orderedMap struct {
	traits.Mapper
	keys []ref.Val
}

func (m orderedMap) Iterator() traits.Iterator {
	return types.NewRefValList(types.DefaultTypeAdapter, m.keys).Iterator()
}

// HasLoop reports whether the expression declares a variable, as a loop or cel.bind does.
func (e *Expr) HasLoop() bool {
	return slices.ContainsFunc(nodes(e.AST), func(node ast.Expr) bool { return node.Kind() == ast.ComprehensionKind })
}

// rangeOf returns what a loop of a compiled expression goes through, as it was written.
func rangeOf(loop ast.ComprehensionExpr) ast.Expr {
	if r := loop.IterRange(); r.Kind() == ast.CallKind && r.AsCall().FunctionName() == inOrder {
		return r.AsCall().Args()[0]
	}
	return loop.IterRange()
}

// rewriter adds nodes to a parsed expression.
type rewriter struct {
	ast.ExprFactory
	info *ast.SourceInfo
	last int64
}

func newRewriter(parsed *cel.Ast) *rewriter {
	return &rewriter{ast.NewExprFactory(), parsed.NativeRep().SourceInfo(), ast.MaxID(parsed.NativeRep())}
}

// idAt returns a new id, with the position of a node.
func (r *rewriter) idAt(node ast.Expr) int64 {
	r.last++
	if offsets, ok := r.info.GetOffsetRange(node.ID()); ok {
		r.info.SetOffsetRange(r.last, offsets)
	}
	return r.last
}

// wrap replaces a node with what around makes of it.
func (r *rewriter) wrap(node ast.Expr, around func(inner ast.Expr) ast.Expr) {
	inner := r.NewUnspecifiedExpr(r.idAt(node))
	inner.SetKindCase(node)
	node.SetKindCase(around(inner))
}

// rewriteLoops puts every loop in order, and makes cel.bind safe.
func rewriteLoops(parsed *cel.Ast) {
	r := newRewriter(parsed)
	var loops []ast.ComprehensionExpr
	walk(parsed.NativeRep().Expr(), func(node ast.Expr, _ []string) bool {
		if node.Kind() == ast.ComprehensionKind {
			loops = append(loops, node.AsComprehension())
		}
		return true
	})
	for _, loop := range loops {
		if isBinding(loop) {
			r.box(loop)
		} else if loop.IterRange().Kind() != ast.ListKind {
			r.wrap(loop.IterRange(), func(inner ast.Expr) ast.Expr { return r.NewCall(0, inOrder, inner) })
		}
	}
}

// isBinding tells cel.bind, which is a loop that takes no turn, from a real one.
func isBinding(loop ast.ComprehensionExpr) bool { return loop.IterVar() == "#unused" }

// box keeps the value of a cel.bind in a list of one. Left bare, an empty list is taken
// by cel-go for a loop's result so far, and x + [1] would then change x.
func (r *rewriter) box(binding ast.ComprehensionExpr) {
	name := binding.AccuVar()
	r.wrap(binding.AccuInit(), func(inner ast.Expr) ast.Expr { return r.NewList(0, []ast.Expr{inner}, nil) })
	walk(binding.Result(), func(node ast.Expr, bound []string) bool {
		if node.Kind() != ast.IdentKind || node.AsIdent() != name || slices.Contains(bound, name) {
			return true
		}
		r.wrap(node, func(inner ast.Expr) ast.Expr {
			return r.NewCall(0, operators.Index, inner, r.NewLiteral(r.idAt(inner), types.IntZero))
		})
		return false
	})
}

// walk visits a node, and what is under it unless visit returns false. Bound lists the
// names that loops under root have declared there.
func walk(root ast.Expr, visit func(node ast.Expr, bound []string) bool) {
	walkWithin(root, nil, visit)
}

func walkWithin(node ast.Expr, bound []string, visit func(ast.Expr, []string) bool) {
	if !visit(node, bound) {
		return
	}
	var children []ast.Expr
	switch node.Kind() {
	case ast.CallKind:
		if call := node.AsCall(); call.IsMemberFunction() {
			children = append(children, call.Target())
		}
		children = append(children, node.AsCall().Args()...)
	case ast.SelectKind:
		children = append(children, node.AsSelect().Operand())
	case ast.ListKind:
		children = node.AsList().Elements()
	case ast.MapKind:
		for _, entry := range node.AsMap().Entries() {
			children = append(children, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	case ast.StructKind:
		for _, field := range node.AsStruct().Fields() {
			children = append(children, field.AsStructField().Value())
		}
	case ast.ComprehensionKind:
		loop := node.AsComprehension()
		walkWithin(loop.IterRange(), bound, visit)
		walkWithin(loop.AccuInit(), bound, visit)
		after := append(slices.Clip(bound), loop.AccuVar())
		inside := append(slices.Clip(after), loop.IterVar(), loop.IterVar2())
		walkWithin(loop.LoopCondition(), inside, visit)
		walkWithin(loop.LoopStep(), inside, visit)
		walkWithin(loop.Result(), after, visit)
	}
	for _, child := range children {
		walkWithin(child, bound, visit)
	}
}
