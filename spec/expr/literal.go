package expr

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Literals returns the constants that are written in the expression.
func (e *Expr) Literals() []ref.Val {
	var values []ref.Val
	for _, node := range descendants(e.AST) {
		if node.Kind() == ast.LiteralKind {
			values = append(values, node.AsLiteral())
		}
	}
	return values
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
