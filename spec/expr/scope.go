package expr

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

// Scope holds the type of each variable that an expression may use. A name may
// have dots in it, as "event.kind" does.
type Scope map[string]*cel.Type

// With returns a copy of the scope with one more variable.
func (s Scope) With(name string, typ *cel.Type) Scope {
	wider := Scope{}
	maps.Copy(wider, s)
	wider[name] = typ
	return wider
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	reserved   = strings.Fields(`true false null in as break const continue else for function if import let loop
		package namespace return var void while bool bytes double int uint string list map type null_type
		lists math sets strings event previous implies before eventually`)
)

// IsName reports whether a variable or a function can have a name.
func IsName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(reserved, name)
}

// IsFieldName reports whether a name can follow a dot.
func IsFieldName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains([]string{"in", "true", "false", "null"}, name)
}

// NewName returns the name that a node declares, or records why an expression
// could not use it and returns false.
func (s Scope) NewName(node source.Node) (string, bool) {
	name := node.String()
	switch _, taken := s[name]; {
	case !identifier.MatchString(name):
		node.Failf("%q cannot be a name in CEL", name).WithHint("use letters, digits and _")
	case slices.Contains(reserved, name):
		node.Failf("%q is a reserved word", name).WithHint("choose another name")
	case taken:
		node.Failf("the name %q is already in use", name).WithHint("choose another name")
	default:
		return name, true
	}
	return name, false
}

// Compile type-checks text. Unless want is nil, the result must be of that
// type. After a mistake, which it records in the file, it returns nil.
func (s Scope) Compile(text source.Text, want *cel.Type) *Expr {
	return Env{s, &Library{}}.Compile(text, want)
}

// mentioned declares only the variables that an expression spells out, since
// each declaration adds to the cost of checking it.
func (s Scope) mentioned(parsed *cel.Ast) []cel.EnvOption {
	var declarations []cel.EnvOption
	seen := map[string]bool{}
	for _, node := range nodes(parsed) {
		if name := dottedName(node); s[name] != nil && !seen[name] {
			seen[name] = true
			declarations = append(declarations, cel.Variable(name, s[name]))
		}
	}
	return declarations
}

func (s Scope) reads(checked *cel.Ast, found calls) []string {
	var names []string
	for _, call := range found {
		names = append(names, call.reads()...)
	}
	for _, node := range nodes(checked) {
		if name := dottedName(node); node.Kind() == ast.IdentKind && s[name] != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// nodes returns those of a tree, children first.
func nodes(tree *cel.Ast) (all []ast.Expr) {
	ast.PostOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(node ast.Expr) { all = append(all, node) }))
	return all
}

// descendants is nodes for a caller that needs their parents, which costs more.
func descendants(tree *cel.Ast) []ast.NavigableExpr {
	return ast.MatchDescendants(ast.NavigateAST(tree.NativeRep()), ast.AllMatcher())
}

// dottedName returns a.b.c for that expression, and "" for any other form.
func dottedName(node ast.Expr) string {
	switch node.Kind() {
	case ast.IdentKind:
		return strings.TrimPrefix(node.AsIdent(), ".")
	case ast.SelectKind:
		if operand := dottedName(node.AsSelect().Operand()); operand != "" {
			return fmt.Sprintf("%s.%s", operand, node.AsSelect().FieldName())
		}
	}
	return ""
}

// Assignable reports whether a value of type got can stand where want is
// needed. A list can stand for a set. What is dyn on either side is left to be
// checked at run time.
func Assignable(want, got *cel.Type) bool {
	if want.Kind() == types.DynKind || got.Kind() == types.DynKind {
		return true
	}
	alike := want.TypeName() == got.TypeName() || value.IsSet(want) && got.Kind() == types.ListKind
	return alike && slices.EqualFunc(want.Parameters(), got.Parameters(), Assignable)
}
