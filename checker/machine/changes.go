package machine

import (
	"regexp"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/value"
)

// Change is a variable, or a part of one, that a step changed.
type Change struct{ Name, From, To string }

// Changes returns what differs between two states.
func (m *Machine) Changes(from, to *State) []Change {
	var changes []Change
	for i, variable := range m.Design.Variables {
		parts := m.differences(variable.Name, from.Values[i], to.Values[i])
		if m.Redact && len(parts) > 0 {
			parts = []Change{{variable.Name, design.Redacted, design.Redacted}} // The name of a part holds a key.
		}
		changes = append(changes, parts...)
	}
	return changes
}

// differences gives the parts that changed, unless the whole reads better. A value is nil where it is absent.
func (m *Machine) differences(name string, from, to ref.Val) []Change {
	const shortList = 60
	if from != nil && to != nil && from.Equal(to) == types.True {
		return nil
	}
	whole := []Change{{Name: name, From: m.show(from), To: m.show(to)}}
	if from != nil && to != nil && value.IsSet(from.Type()) && value.IsSet(to.Type()) && length(whole) > len(name)+shortList {
		return m.membership(name, from.(*value.Set), to.(*value.Set))
	}
	before, after := subscripts(from), subscripts(to)
	if len(before) == 0 || len(after) == 0 || from.Type().TypeName() != to.Type().TypeName() ||
		from.Type() == types.ListType && len(before) != len(after) && length(whole) <= len(name)+shortList {
		return whole
	}
	var parts []Change
	for _, key := range append(before, slices.DeleteFunc(after, func(key ref.Val) bool { return part(from, key) != nil })...) {
		parts = append(parts, m.differences(name+m.subscript(key), part(from, key), part(to, key))...)
	}
	if from.Type() == types.ListType && len(parts) > 1 && length(whole) < length(parts) {
		return whole
	}
	return parts
}

// membership gives the elements that left a set, and those that joined it.
func (m *Machine) membership(name string, from, to *value.Set) (changes []Change) {
	for _, gone := range value.Elements(from.Subtract(to)) {
		changes = append(changes, Change{m.show(gone) + " in " + name, "true", "false"})
	}
	for _, added := range value.Elements(to.Subtract(from)) {
		changes = append(changes, Change{m.show(added) + " in " + name, "false", "true"})
	}
	return changes
}

func length(changes []Change) (total int) {
	for _, c := range changes {
		total += len(c.Name) + len(c.From) + len(c.To)
	}
	return total
}

func (m *Machine) show(value ref.Val) string {
	if value == nil {
		return "(none)"
	}
	return m.Design.Show(value)
}

var quotedWord = regexp.MustCompile(`^"([A-Za-z_]\w*)"$`)

func (m *Machine) subscript(key ref.Val) string {
	text := m.Design.Show(key)
	if word := quotedWord.FindStringSubmatch(text); word != nil {
		return "." + word[1]
	}
	return "[" + text + "]"
}

// subscripts returns the indexes of a list, the keys of a map or the fields of a record.
func subscripts(container ref.Val) (keys []ref.Val) {
	switch v := container.(type) {
	case *value.List:
		for i := range value.Elements(v) {
			keys = append(keys, types.Int(i))
		}
	case *value.Map:
		keys = slices.Clone(value.Elements(v))
	case *value.Record:
		for _, field := range v.Shape.Fields {
			keys = append(keys, types.String(field))
		}
	}
	return keys
}

func part(container, key ref.Val) ref.Val {
	if value := container.(traits.Indexer).Get(key); !types.IsError(value) {
		return value
	}
	return nil
}
