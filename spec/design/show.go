package design

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/expr"
)

// Show writes a value as the design would, with its names bare.
func (d *Design) Show(value ref.Val) string {
	var parts []string
	switch v := value.(type) {
	case types.String:
		if d.names[string(v)] {
			return string(v)
		}
	case traits.Lister:
		for _, element := range Elements(v) {
			parts = append(parts, d.Show(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case traits.Mapper:
		for _, key := range slices.SortedFunc(slices.Values(Elements(v)), compareKeys) {
			parts = append(parts, d.Show(key)+": "+d.Show(v.Get(key)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return expr.Format(value)
}

// Plain is Show without quotes around a string.
func (d *Design) Plain(value ref.Val) string {
	if text, ok := value.(types.String); ok {
		return string(text)
	}
	return d.Show(value)
}
