package expr

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/interpreter"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/suggest"
	"github.com/reentry/reentry/spec/value"
)

var (
	undeclared     = regexp.MustCompile(`^undeclared reference to '([^']*)'`)
	noOverload     = regexp.MustCompile(`^found no matching overload for '([^']*)' applied to '(.*)'$`)
	undefinedField = regexp.MustCompile(`^undefined field '([^']*)'`)
)

const setHint = "s + [x] adds to a set, set(l) makes one of a list, and s.map(x, x) makes a list of one"

// report records one of cel-go's complaints in the words of this language.
func (e Env) report(text source.Text, parsed *cel.Ast, issue *cel.Error) {
	at := position(text, issue.Location.Line(), issue.Location.Column())
	if match := undeclared.FindStringSubmatch(issue.Message); match != nil && parsed != nil {
		e.reportUndeclared(at, match[1], parsed, issue.ExprID)
	} else if match := noOverload.FindStringSubmatch(issue.Message); match != nil && match[1] == inOrder {
		at.Failf("a loop cannot go through %s", strings.Trim(match[2], "()")).WithHint("lists.range(n) counts from 0 up to n - 1")
	} else if match != nil {
		name := asWritten(match[1])
		hint := "make the types agree; int(x) and string(x) convert"
		if strings.Contains(match[2], "set(") {
			hint = setHint
		}
		if match[1] == operators.Index && e.Scope["event.kind"] != nil {
			hint = "it takes a list, a map, or a register that has a key"
		}
		at.Failf("%s cannot be applied to %s", name, match[2]).WithHint(hint)
	} else if message, ok := strings.CutPrefix(issue.Message, "Syntax error: "); ok {
		message, _, _ = strings.Cut(message, " expecting ")
		at.Failf("not valid CEL: %s", strings.ReplaceAll(message, "'<EOF>'", "at the end")).WithHint(syntaxHint(message))
	} else if issue.Message == "invalid matches argument" {
		at.Failf("not a valid regular expression").WithHint("the syntax is RE2; check that brackets are closed, or use contains() for plain text")
	} else {
		at.Failf("%s", issue.Message)
	}
}

// innerNames maps cel-go's names for what is no plain operator or function to those of the language.
var innerNames = map[string]string{
	operators.Index: "[...]", operators.Conditional: "? :",
	"math.@max": "math.greatest", "math.@min": "math.least", "@sortByAssociatedKeys": "sortBy",
}

func asWritten(function string) string {
	symbol, _ := operators.FindReverse(function)
	return cmp.Or(innerNames[function], symbol, function)
}

func syntaxHint(message string) string {
	for _, word := range [][2]string{{"and", "&&"}, {"or", "||"}, {"=>", "implies"}} {
		if strings.Contains(message, "'"+word[0]+"'") {
			return "write " + word[1] + " for " + word[0]
		}
	}
	return "CEL has == != && || ! and a ? b : c; check that brackets and quotes are closed"
}

func (e Env) reportUndeclared(at source.Position, name string, parsed *cel.Ast, id int64) {
	s := e.Scope
	for _, node := range descendants(parsed) {
		if node.ID() != id {
			continue
		}
		if node.Kind() == ast.CallKind {
			at.Unknown("function", name, e.Library.functionNames())
			return
		}
		if node.Kind() == ast.StructKind {
			at.Unknown("record", name, slices.Collect(maps.Keys(e.Library.Records)))
			return
		}
		if parent, ok := node.Parent(); ok && parent.Kind() == ast.SelectKind {
			name = dottedName(parent)
		}
	}
	owner, field, dotted := strings.Cut(name, ".")
	names, fields := s.members(owner)
	switch {
	case e.Library.Helpers[name] != nil:
		at.Failf("%s is a helper", name).WithHint("call it, as in " + name + "(" + strings.Join(e.Library.Helpers[name].Params, ", ") + ")")
	case s[name] != nil:
		at.Failf("%s is always there", name).WithHint("an absent field has its zero value, so compare with that")
	case s["event.kind"] != nil && slices.Contains(events.Kinds(), events.Kind(name)):
		at.Failf("%s is a kind of event, not a condition", name).WithHint(`write event.kind == "` + name + `"`)
	case dotted && len(fields) > 0:
		at.Column += len(owner) + 1
		at.Failf("%s has no field %q", owner, field).WithHint(suggest.Hint(field, fields))
	case s["event."+name] != nil:
		at.Unknown("name", name, []string{}).WithHint(`did you mean "event.` + name + `"?`)
	case dotted:
		at.Unknown("name", name, slices.Collect(maps.Keys(s)))
	default:
		at.Unknown("name", name, names)
	}
}

// members returns the names without a dot, and the fields of owner.
func (s Scope) members(owner string) (names, fields []string) {
	for name := range s {
		if strings.HasSuffix(name, ByKey("")) {
			continue
		}
		if field, ok := strings.CutPrefix(name, owner+"."); ok {
			fields = append(fields, field)
		} else if !strings.Contains(name, ".") {
			names = append(names, name)
		}
	}
	return names, fields
}

func (l *Library) mismatchHint(want, got *cel.Type) string {
	if want.Kind() == types.BoolKind {
		return `compare it with something, as in x != "" or n > 0`
	}
	if value.IsSet(want) && got.Kind() == types.MapKind {
		return "{ } makes a map; write [] for the empty set, and [a, b] for one with elements"
	}
	if l.Records[want.TypeName()] != nil {
		return "write " + want.TypeName() + "{field: value} to make one"
	}
	if value.IsSet(want) || value.IsSet(got) {
		return setHint
	}
	return "int(x) and string(x) convert"
}

// failure places an error of evaluation at the node that caused it.
func (e *Expr) failure(err error) error {
	if inner, ok := errors.AsType[*source.Error](err); ok {
		return inner // A variable failed, and knows better where.
	}
	if _, ok := errors.AsType[interpreter.EvalCancelledError](err); ok {
		return &source.Error{Position: e.Text.At(0), Message: ErrCostly.Error(), Cause: ErrCostly}
	}
	at := e.Text.At(0)
	if cause, ok := errors.AsType[*types.Err](err); ok && cause.NodeID() != 0 {
		at = e.position(cause.NodeID())
		if strings.Contains(err.Error(), "overflow") && e.subtractsTimes(cause.NodeID()) {
			return at.Errorf("one of these times is not set, so there is no duration between them").
				WithHint("an event may have no time, and a register has none until it is set; test first, as in t.getFullYear() > 1")
		}
	}
	failure := at.Errorf("%v", err)
	if strings.HasPrefix(err.Error(), "no such key") {
		failure.WithHint(`test for the key first, as in has(m.key) or "key" in m`)
	}
	return failure
}

// subtractsTimes reports whether a node is the difference of two times. That overflows
// only if they are three centuries apart, as they are when one of them is the zero time.
func (e *Expr) subtractsTimes(id int64) bool {
	return slices.Contains(e.AST.NativeRep().GetOverloadIDs(id), overloads.SubtractTimestampTimestamp)
}

func (e *Expr) position(id int64) source.Position { return positionIn(e.Text, e.AST, id) }

func positionIn(text source.Text, tree *cel.Ast, id int64) source.Position {
	location := tree.NativeRep().SourceInfo().GetStartLocation(id)
	return position(text, location.Line(), location.Column())
}

// position converts cel-go's line, from 1, and column, from 0.
func position(text source.Text, line, column int) source.Position {
	for offset, r := range text.String() {
		switch {
		case line <= 1 && column <= 0:
			return text.At(offset)
		case line <= 1:
			column--
		case r == '\n':
			line--
		}
	}
	return text.At(len(text.String()))
}

// CheckCompared records each string literal that the expression compares with
// a variable and that is not one of the values the variable can hold.
func (e *Expr) CheckCompared(variable, what string, values []string, advice string) {
	for _, node := range nodes(e.AST) {
		if node.Kind() != ast.CallKind {
			continue
		}
		call := node.AsCall()
		compares := slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, call.FunctionName())
		if !compares || !slices.ContainsFunc(call.Args(), func(arg ast.Expr) bool { return dottedName(arg) == variable }) {
			continue
		}
		for _, literal := range literals(call.Args()) {
			if value, ok := literal.AsLiteral().(types.String); ok && !slices.Contains(values, string(value)) {
				if err := e.position(literal.ID()).Unknown(what, string(value), values); err.Hint == "" {
					err.WithHint(advice)
				}
			}
		}
	}
}

func literals(nodes []ast.Expr) []ast.Expr {
	var found []ast.Expr
	for _, node := range nodes {
		switch node.Kind() {
		case ast.LiteralKind:
			found = append(found, node)
		case ast.ListKind:
			found = append(found, literals(node.AsList().Elements())...)
		}
	}
	return found
}
