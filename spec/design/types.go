package design

import (
	"regexp"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/source"
)

const stateTypes = "bool, int, string, and lists and maps of them"

// join returns the type that holds values of both types. Nil stands for no values.
func join(a, b *cel.Type) *cel.Type {
	if b != nil && (a == nil || a.IsExactType(b)) {
		return b
	}
	return cel.DynType
}

var compoundType = regexp.MustCompile(`^(?:list[(<]|map[(<](bool|int|string),)(.+)[)>]$`)

func readType(node source.Node) *cel.Type {
	typ := parseType(strings.ReplaceAll(node.String(), " ", ""), maxValueDepth)
	if typ != nil {
		return typ
	}
	if node.Present() {
		node.Failf("%q is not a type", node.String()).WithHint(`write bool, int, string, dyn, list(T) or "map(K, V)", the last in quotes`)
	}
	return cel.DynType
}

func parseType(text string, depth int) *cel.Type {
	parts := compoundType.FindStringSubmatch(text)
	if parts == nil || depth == 0 {
		return map[string]*cel.Type{"bool": cel.BoolType, "int": cel.IntType, "string": cel.StringType, "dyn": cel.DynType}[text]
	}
	switch element := parseType(parts[2], depth-1); {
	case element == nil:
		return nil
	case parts[1] == "":
		return cel.ListType(element)
	default:
		return cel.MapType(parseType(parts[1], 0), element)
	}
}

// subscriptTypes returns what indexes a type, and what that gives.
func subscriptTypes(typ *cel.Type) (key, element *cel.Type, ok bool) {
	switch typ.Kind() {
	case types.ListKind:
		return cel.IntType, parameter(typ, 0), true
	case types.MapKind:
		return parameter(typ, 0), parameter(typ, 1), true
	}
	return cel.DynType, cel.DynType, typ.Kind() == types.DynKind
}

// parameter returns the type of a list's elements, or of a map's keys or values.
func parameter(typ *cel.Type, index int) *cel.Type {
	if index < len(typ.Parameters()) {
		return typ.Parameters()[index]
	}
	return cel.DynType
}
