package expr

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

// Literal returns a YAML value as a CEL value, with its type.
func Literal(node source.Node) (ref.Val, *cel.Type) {
	if !node.Present() {
		node.Failf("a value is missing here")
	}
	return types.DefaultTypeAdapter.NativeToValue(node.Value()), literalType(node)
}

func literalType(node source.Node) *cel.Type {
	switch node.Tag() {
	case "!!bool":
		return cel.BoolType
	case "!!int":
		return cel.IntType
	case "!!float":
		return cel.DoubleType
	case "!!str":
		return cel.StringType
	case "!!map":
		return cel.MapType(cel.DynType, cel.DynType)
	case "!!seq":
		items := node.Items()
		if len(items) > 0 && !slices.ContainsFunc(items, func(item source.Node) bool { return item.Tag() != items[0].Tag() }) {
			return cel.ListType(literalType(items[0]))
		}
		return cel.ListType(cel.DynType)
	}
	return cel.DynType
}

// Override reads the text given for a parameter on the command line, as a
// value of the parameter's type.
func Override(name, text string, want *cel.Type) (ref.Val, error) {
	if want.Kind() == types.StringKind {
		return types.String(text), nil
	}
	if file, err := source.Parse(name, []byte(text)); err == nil {
		value, got := Literal(file.Root)
		if want.Kind() == types.DoubleKind && got.Kind() == types.IntKind {
			return value.ConvertToType(types.DoubleType), nil
		}
		if file.Err() == nil && Assignable(want, got) {
			return value, nil
		}
	}
	return nil, fmt.Errorf("parameter %s is %s, and %q is not", name, want, text)
}

// OverrideText returns a value as it would be given on the command line.
func OverrideText(node source.Node) string {
	if !node.IsList() && !node.IsMapping() {
		return node.String()
	}
	text, err := json.Marshal(node.Value())
	if err != nil {
		node.Failf("this value cannot be a parameter: %v", err)
	}
	return string(text)
}

// Zero returns the value that stands for "not set" in a type.
func Zero(typ *cel.Type) ref.Val {
	switch typ.Kind() {
	case types.BoolKind:
		return types.False
	case types.IntKind:
		return types.IntZero
	case types.UintKind:
		return types.Uint(0)
	case types.DoubleKind:
		return types.Double(0)
	case types.StringKind:
		return types.String("")
	case types.BytesKind:
		return types.Bytes{}
	case types.DurationKind:
		return types.Duration{}
	case types.TimestampKind:
		return types.Timestamp{Time: time.Time{}}
	case types.ListKind:
		return types.NewRefValList(types.DefaultTypeAdapter, nil)
	case types.MapKind:
		return types.NewRefValMap(types.DefaultTypeAdapter, nil)
	}
	return types.NullValue
}

// Format writes a value much as CEL would read it. Equal values of one type
// give equal text, and unequal ones differ, so the text can serve as a key.
func Format(v ref.Val) string { return value.Format(v) }

// Plain is Format without quotes around a string.
func Plain(v ref.Val) string { return value.Plain(v) }
