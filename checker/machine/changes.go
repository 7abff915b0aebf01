package machine

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/design"
)

// Change is a variable, or a part of one, that a step changed.
type Change struct{ Name, From, To string }

// Changes returns what differs between two states.
func (m *Machine) Changes(from, to *State) []Change {
	var changes []Change
	for i, variable := range m.Design.Variables {
		changes = append(changes, m.differences(variable.Name, from.Values[i], to.Values[i], !variable.Replaced)...)
	}
	return changes
}

// differences goes into a variable that is assigned by parts, as far as its shape stays the same.
func (m *Machine) differences(name string, from, to ref.Val, byParts bool) []Change {
	if from.Equal(to) == types.True {
		return nil
	}
	keys := subscripts(from)
	if !byParts || len(keys) == 0 || from.Type() != to.Type() || !slices.Equal(keys, subscripts(to)) {
		return []Change{{Name: name, From: m.Design.Show(from), To: m.Design.Show(to)}}
	}
	var changes []Change
	for _, key := range keys {
		part := name + "[" + m.Design.Show(key) + "]"
		changes = append(changes, m.differences(part, from.(traits.Indexer).Get(key), to.(traits.Indexer).Get(key), true)...)
	}
	return changes
}

// subscripts returns the indexes of a list or the keys of a map.
func subscripts(value ref.Val) []ref.Val {
	keys := design.Elements(value)
	if value.Type() == types.ListType {
		for i := range keys {
			keys[i] = types.Int(i)
		}
	}
	return keys
}
