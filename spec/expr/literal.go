package expr

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Literals returns the constants that are written in the expression.
func (e *Expr) Literals() []ref.Val {
	var values []ref.Val
	for _, node := range nodes(e.AST) {
		if node.Kind() == ast.LiteralKind {
			values = append(values, node.AsLiteral())
		}
	}
	return values
}

// ComparedOnlyWith returns the strings that a variable is tested against, if the expression
// does nothing else with it. It then gives one result for all other strings. Otherwise it returns nil.
func (e *Expr) ComparedOnlyWith(variable string) (texts []string) {
	if len(e.calls) > 0 {
		return nil // A helper may read the variable too.
	}
	for _, node := range descendants(e.AST) {
		if node.Kind() != ast.IdentKind || dottedName(node) != variable {
			continue
		}
		others := comparedWith(node)
		if len(others) == 0 {
			return nil
		}
		for _, other := range others {
			text, isText := other.AsLiteral().(types.String)
			if !isText {
				return nil
			}
			texts = append(texts, string(text))
		}
	}
	return texts
}

// comparedWith returns the other side of an == or != with a node, or the elements of the list that it is looked for in.
func comparedWith(node ast.NavigableExpr) []ast.Expr {
	parent, ok := node.Parent()
	if !ok || parent.Kind() != ast.CallKind {
		return nil
	}
	switch args := parent.AsCall().Args(); parent.AsCall().FunctionName() {
	case operators.Equals, operators.NotEquals:
		return slices.DeleteFunc(slices.Clone(args), func(arg ast.Expr) bool { return arg.ID() == node.ID() })
	case operators.In:
		if args[1].Kind() == ast.ListKind {
			return args[1].AsList().Elements()
		}
	}
	return nil
}

// HasString reports whether a value is the string, or has it as an element or a key.
func HasString(value ref.Val, text string) bool {
	switch v := value.(type) {
	case types.String:
		return string(v) == text
	case traits.Container:
		return v.Contains(types.String(text)) == types.True
	}
	return false
}
