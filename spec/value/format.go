package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Format writes any value much as CEL would read it. Equal values of one type
// give equal text, and unequal ones differ, so the text can serve as a key.
func Format(v ref.Val) string { return FormatWith(v, nil) }

// FormatWith is Format with no quotes around the given words.
func FormatWith(v ref.Val, bare map[string]bool) string {
	join := func(values []ref.Val) string {
		parts := make([]string, len(values))
		for i, part := range values {
			parts[i] = FormatWith(part, bare)
		}
		return strings.Join(parts, ", ")
	}
	var parts []string
	switch v := Force(v).(type) {
	case types.String:
		if bare[string(v)] {
			return string(v)
		}
		return strconv.Quote(string(v))
	case types.Int:
		return strconv.FormatInt(int64(v), 10)
	case types.Timestamp:
		return v.UTC().Format(time.RFC3339Nano)
	case types.Null:
		return "null"
	case *Set:
		return "set([" + join(v.parts) + "])"
	case *Record:
		for i, field := range v.Shape.Fields {
			parts = append(parts, field+": "+FormatWith(v.parts[i], bare))
		}
		return v.Shape.Name + "{" + strings.Join(parts, ", ") + "}"
	case traits.Lister:
		return "[" + join(Elements(v)) + "]"
	case traits.Mapper:
		for _, key := range slices.SortedFunc(slices.Values(Elements(v)), Compare) {
			parts = append(parts, FormatWith(key, bare)+": "+FormatWith(v.Get(key), bare))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v.Value())
}

// Plain is Format without quotes around a string.
func Plain(v ref.Val) string {
	if text, ok := v.(types.String); ok {
		return string(text)
	}
	return Format(v)
}
