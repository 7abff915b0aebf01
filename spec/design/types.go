package design

import (
	"regexp"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/suggest"
	"github.com/reentry/reentry/spec/value"
)

// join returns the type that holds values of both types. Nil stands for no values.
func join(a, b *cel.Type) *cel.Type {
	if b != nil && (a == nil || a.IsExactType(b)) {
		return b
	}
	return cel.DynType
}

var compoundType = regexp.MustCompile(`^(?:(list|set)[(<]|map[(<](bool|int|string),)(.+)[)>]$`)

var simpleTypes = map[string]*cel.Type{"bool": cel.BoolType, "int": cel.IntType, "string": cel.StringType, "dyn": cel.DynType}

func (p *parser) readType(node source.Node) *cel.Type {
	text := strings.ReplaceAll(node.String(), " ", "")
	if typ := p.parseType(text, value.MaxDepth); typ != nil {
		return typ
	}
	if node.Present() {
		hint := `write bool, int, string, dyn, the name of a record, list(T), set(T) or "map(K, V)", the last in quotes and with K one of the first three`
		innermost := strings.TrimRight(text[strings.LastIndexAny(text, "(<,")+1:], ")>")
		if record, near := suggest.Closest(innermost, p.records.names()); near && record != innermost {
			hint = suggest.Hint(innermost, p.records.names())
		}
		node.Failf("%q is not a type", node.String()).WithHint(hint)
	}
	return cel.DynType
}

func (p *parser) parseType(text string, depth int) *cel.Type {
	if shape := p.scope.Library.Records[text]; shape != nil {
		return shape.Type
	}
	parts := compoundType.FindStringSubmatch(text)
	if parts == nil || depth == 0 {
		return simpleTypes[text]
	}
	switch element := p.parseType(parts[3], depth-1); {
	case element == nil:
		return nil
	case parts[1] == "list":
		return cel.ListType(element)
	case parts[1] == "set":
		return value.SetType(element)
	default:
		return cel.MapType(simpleTypes[parts[2]], element)
	}
}

func isCollection(typ *cel.Type) bool {
	_, _, indexed := subscriptTypes(typ)
	return indexed || value.IsSet(typ)
}

// subscriptTypes returns what indexes a type, and what that gives.
func subscriptTypes(typ *cel.Type) (key, element *cel.Type, ok bool) {
	switch typ.Kind() {
	case types.ListKind:
		return cel.IntType, value.Parameter(typ, 0), true
	case types.MapKind:
		return value.Parameter(typ, 0), value.Parameter(typ, 1), true
	}
	return cel.DynType, cel.DynType, typ.Kind() == types.DynKind
}
