package expr

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// ByKey names the variable that holds what name holds under every key, as a map.
// Where a scope has it, name.at(KEY) looks KEY up in it. So does name[KEY], unless
// name may itself be a list or a map. No expression can spell it in any other way.
func ByKey(name string) string { return name + "[]" }

// redirectLookups points each lookup of another key at the variable that ByKey names.
func (s Scope) redirectLookups(parsed *cel.Ast) {
	factory := ast.NewExprFactory()
	for _, node := range descendants(parsed) {
		owner, key := s.lookup(node)
		if owner == nil {
			continue
		}
		name := dottedName(owner)
		if s[ByKey(name)] != nil && !isLoopVariable(node, name) {
			node.SetKindCase(factory.NewCall(node.ID(), operators.Index, factory.NewIdent(owner.ID(), ByKey(name)), key))
		}
	}
}

// lookup returns the parts of a node that has the form of a lookup, and otherwise nil.
func (s Scope) lookup(node ast.Expr) (owner, key ast.Expr) {
	switch call := node.AsCall(); {
	case call.FunctionName() == "at" && call.IsMemberFunction() && len(call.Args()) == 1:
		return call.Target(), call.Args()[0]
	case call.FunctionName() == operators.Index && !hasElements(s[dottedName(call.Args()[0])]):
		return call.Args()[0], call.Args()[1]
	}
	return nil, nil
}

func hasElements(typ *cel.Type) bool {
	return typ == nil || typ.Kind() == types.ListKind || typ.Kind() == types.MapKind || typ.Kind() == types.DynKind
}

func isLoopVariable(node ast.NavigableExpr, name string) bool {
	for outer, ok := node.Parent(); ok; outer, ok = outer.Parent() {
		if loop := outer.AsComprehension(); outer.Kind() == ast.ComprehensionKind && (loop.IterVar() == name || loop.IterVar2() == name) {
			return true
		}
	}
	return false
}
