package design

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
)

// Vocabulary holds the kinds of event that a design emits.
type Vocabulary map[events.Kind]Shape

// Shape is what a design says of the events of one kind.
type Shape struct {
	// Fields are those that it gives. All attributes count as the field attrs.
	Fields []GivenField
	// Items lists the sorts of item that the events are about, if each `emit` names a fixed one.
	Items []events.ItemKind
}

// Covers reports whether an event is of a kind that the design emits, and about a sort of item that it has.
func (v Vocabulary) Covers(e *events.Event) bool {
	shape, emitted := v[e.Kind]
	return emitted && (shape.Items == nil || slices.Contains(shape.Items, e.Item))
}

// GivenField is a field that some `emit` of a kind gives. Always is set if they all do.
type GivenField struct {
	Name   string
	Always bool
}

// Gives reports whether any event of the kind can have a field.
func (s Shape) Gives(name string) bool {
	return slices.ContainsFunc(s.Fields, func(field GivenField) bool { return field.Name == name })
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
		shape := Shape{Items: fixedItems(emissions)}
		for _, name := range EventKeys {
			lacks := func(e emission) bool { return !slices.Contains(e.given, name) }
			if giving := len(slices.DeleteFunc(slices.Clone(emissions), lacks)); giving > 0 {
				shape.Fields = append(shape.Fields, GivenField{name, giving == len(emissions)})
			}
		}
		vocabulary[kind] = shape
	}
	return vocabulary
}

// fixedItems returns the sorts of item that the emissions name, or nil unless all do.
func fixedItems(emissions []emission) (items []events.ItemKind) {
	for _, e := range emissions {
		if e.item == "" {
			return nil
		}
		items = append(items, e.item)
	}
	return items
}

// MayOpenWith reports whether the first event of a step of the action could be of a wanted kind, or there could be none.
func (a *Action) MayOpenWith(wanted func(events.Kind) bool) bool {
	for _, e := range a.emit {
		if wanted(e.kind) {
			return true
		}
		if len(e.each)+len(e.when) == 0 {
			return false
		}
	}
	return true
}
