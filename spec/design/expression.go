package design

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/suggest"
)

const quoteIt = `put it in quotes, since YAML gives ": ", "[" and "{" a meaning of their own`

// compile type-checks a value, and explains the mistakes that are particular to designs.
func compile(scope expr.Env, node source.Node, want *cel.Type) *expr.Expr {
	if node.IsMapping() || node.IsList() {
		node.Failf("expected an expression, not a list or a mapping").WithHint(quoteIt)
		return nil
	}
	text := node.Text()
	if value := text.String(); (want == nil || want.Kind() == types.StringKind) && isBareString(scope, value) {
		text.At(0).Failf("unknown name %q", value).WithHint(`values are CEL: for a string write "'` + value + `'", or list a word under names:`)
		return nil
	}
	if readsOutside(scope, text) {
		return nil
	}
	return scope.Compile(text, want)
}

var words = regexp.MustCompile(`^\pL[\pL\pN_]*( \pL[\pL\pN_]*)*$`)

// isBareString reports whether a value was most likely meant as a string. YAML takes the quotes off one.
func isBareString(scope expr.Env, value string) bool {
	if scope.Scope[value] != nil || !words.MatchString(value) || strings.Contains(value, " in ") || value == "true" || value == "false" {
		return false
	}
	_, misspelt := suggest.Closest(value, slices.Collect(maps.Keys(scope.Scope)))
	return !misspelt
}

func isEmptyString(node source.Node) bool { return node.Tag() == "!!str" && node.String() == "" }

// readsOutside records a use of event or previous where there is none.
func readsOutside(scope expr.Env, text source.Text) bool {
	tokens := slices.Collect(expr.Tokens(text.String()))
	for i, token := range tokens[:max(len(tokens)-2, 0)] {
		switch field := tokens[i+2].Text; {
		case tokens[i+1].Text != "." || i > 0 && tokens[i-1].Text == ".":
		case token.Text == "event":
			text.At(token.Start).Failf("a design reads its state, not events").WithHint("put a rule about events in a policy file, and name that under use:")
			return true
		case token.Text == "previous" && scope.Scope[field] != nil && scope.Scope["previous."+field] == nil:
			text.At(token.Start).Failf("previous.%s is not known here", field).WithHint("do and emit can read a variable as it was before the step")
			return true
		}
	}
	return false
}

// oneOrMore returns the items of a list, or else the node itself.
func oneOrMore(node source.Node) []source.Node {
	if node.IsList() || !node.Present() {
		return node.Items()
	}
	return []source.Node{node}
}

// guards compiles the conditions under a key of a mapping.
func guards(scope expr.Env, owner source.Node, fields source.Fields, key string) []*expr.Expr {
	node := fields.Get(key)
	if owner.Has(key) && !node.Present() {
		node.Failf("a condition is missing here").WithHint("leave out " + key + " if there is none")
	}
	var all []*expr.Expr
	for _, item := range oneOrMore(node) {
		all = append(all, compile(scope, item, cel.BoolType))
	}
	return all
}
