package design

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
)

// Vocabulary holds the kinds of event that a design emits.
type Vocabulary map[events.Kind]Shape

// Shape lists the fields that a design gives the events of one kind, by name. All attributes count as the field attrs.
type Shape []GivenField

// GivenField is a field that some `emit` of a kind gives. Always is set if they all do.
type GivenField struct {
	Name   string
	Always bool
}

// Gives reports whether any event of the kind can have a field.
func (s Shape) Gives(name string) bool {
	return slices.ContainsFunc(s, func(field GivenField) bool { return field.Name == name })
}

// Gives reports whether any event can have a field.
func (v Vocabulary) Gives(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(v)), func(s Shape) bool { return s.Gives(name) })
}

// Vocabulary returns what the actions emit, whether or not they are ever enabled.
func (d *Design) Vocabulary() Vocabulary {
	byKind := map[events.Kind][]emission{}
	for _, action := range d.Actions {
		for _, e := range action.emit {
			byKind[e.kind] = append(byKind[e.kind], e)
		}
	}
	vocabulary := Vocabulary{}
	for kind, emissions := range byKind {
		var shape Shape
		for _, name := range EventKeys {
			lacks := func(e emission) bool { return !slices.Contains(e.given, name) }
			if giving := len(slices.DeleteFunc(slices.Clone(emissions), lacks)); giving > 0 {
				shape = append(shape, GivenField{name, giving == len(emissions)})
			}
		}
		vocabulary[kind] = shape
	}
	return vocabulary
}
