package design

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/value"
)

// NewList returns the list of these elements, which need not be settled.
func NewList(elements []ref.Val) traits.Lister {
	return types.NewRefValList(types.DefaultTypeAdapter, elements)
}

// Elements is value.Elements, as a copy that the caller may change.
func Elements(v ref.Val) []ref.Val { return slices.Clone(value.Elements(v)) }

// Replace is value.Replace, for values that need not be settled.
func Replace(whole ref.Val, path []ref.Val, part ref.Val) (ref.Val, error) {
	if len(path) == 0 {
		return part, nil
	}
	whole, err := value.Settle(whole, types.DynType)
	if err != nil {
		return nil, err
	}
	return value.Replace(whole, path, part)
}

// Index returns a value as an index into a list of that length.
func Index(v ref.Val, length int) (int, error) { return value.Index(v, length) }

// Show writes a value as the design would, with its names bare.
func (d *Design) Show(v ref.Val) string { return value.FormatWith(v, d.names) }

// Plain is Show without quotes around a string.
func (d *Design) Plain(v ref.Val) string {
	if text, ok := v.(types.String); ok {
		return string(text)
	}
	return d.Show(v)
}
