// Package mapped changes copies of slices, so that writing one format leaves the report as it was for the next.
package mapped

import (
	"slices"
)

// Copy returns a changed copy of items, which is nil only if they are.
func Copy[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i := range items {
		items[i] = change(items[i])
	}
	return items
}
