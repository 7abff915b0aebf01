package design

import (
	"maps"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

type setter = func(*events.Event, ref.Val)

// setters holds the fields that a design can give an event, beside kind and attrs.
var setters = map[string]setter{
	"thread":     text(func(e *events.Event) *string { return &e.Thread }),
	"id":         text(func(e *events.Event) *string { return &e.ID }),
	"turn":       text(func(e *events.Event) *string { return &e.Turn }),
	"ref":        text(func(e *events.Event) *string { return &e.Ref }),
	"process":    text(func(e *events.Event) *string { return &e.Process }),
	"name":       text(func(e *events.Event) *string { return &e.Name }),
	"reason":     text(func(e *events.Event) *string { return &e.Reason }),
	"detail":     text(func(e *events.Event) *string { return &e.Detail }),
	"text":       text(func(e *events.Event) *string { return &e.Text }),
	"digest":     text(func(e *events.Event) *string { return &e.Digest }),
	"task":       text(func(e *events.Event) *string { return &e.Task }),
	"lineage":    text(func(e *events.Event) *string { return &e.Lineage }),
	"call":       text(func(e *events.Event) *string { return &e.Call }),
	"before":     text(func(e *events.Event) *string { return &e.Before }),
	"item":       text(func(e *events.Event) *string { return (*string)(&e.Item) }),
	"made_up":    func(e *events.Event, v ref.Val) { e.MadeUp = v == types.True },
	"length":     func(e *events.Event, v ref.Val) { e.Length = int(v.(types.Int)) },
	"generation": func(e *events.Event, v ref.Val) { e.Generation = int(v.(types.Int)) },
	"ordinal":    func(e *events.Event, v ref.Val) { e.Ordinal = int(v.(types.Int)) },
	"ok":         func(e *events.Event, v ref.Val) { e.OK = v == types.True },
	"effect":     func(e *events.Event, v ref.Val) { e.Effect = v == types.True },
}

func text(field func(*events.Event) *string) setter {
	return func(e *events.Event, v ref.Val) { *field(e) = string(v.(types.String)) }
}

func attribute(name string) setter {
	return func(e *events.Event, v ref.Val) {
		if e.Attrs == nil {
			e.Attrs = map[string]any{}
		}
		e.Attrs[name] = native(v)
	}
}

// native returns a settled value as JSON would hold it.
func native(settled ref.Val) any {
	object := map[string]any{}
	switch v := settled.(type) {
	case *value.List, *value.Set:
		list := []any{}
		for _, element := range value.Elements(v) {
			list = append(list, native(element))
		}
		return list
	case *value.Map:
		for _, key := range value.Elements(v) {
			object[value.Plain(key)] = native(v.Get(key))
		}
		return object
	case *value.Record:
		for i, field := range v.Shape.Fields {
			object[field] = native(v.Field(i))
		}
		return object
	case types.Int:
		return float64(v)
	}
	return settled.Value()
}

func (p *parser) emission(scope expr.Env, node source.Node) emission {
	fields := node.Fields(EventKeys...)
	kind := fields.Require("kind")
	e := emission{at: node.Position, kind: events.Kind(kind.String())}
	if kind.Present() && !slices.Contains(p.kinds, string(e.kind)) {
		if err := kind.Unknown("event kind", string(e.kind), p.kinds); err.Hint == "" {
			err.WithHint("docs/events.md lists the kinds; declare one of your own under kinds:")
		}
	}
	e.each = p.choices(scope, fields.Get("each"))
	e.when = guards(scope, node, fields, "when")
	for _, name := range slices.Sorted(maps.Keys(setters)) {
		if value, typ := fields.Get(name), policy.Fields[name].Type; value.Present() && (typ != cel.StringType || !isEmptyString(value)) {
			e.fields = append(e.fields, eventField{compile(scope, value, typ), typ, setters[name]})
			e.given = append(e.given, name)
		}
	}
	if i := slices.Index(e.given, "item"); i >= 0 && p.constant(e.fields[i].value, nil) {
		if item, ok := p.evaluate(e.fields[i].value, cel.StringType).(types.String); ok {
			e.item = events.ItemKind(item)
		}
	}
	for key, value := range fields.Get("attrs").Entries() {
		e.fields = append(e.fields, eventField{compile(scope, value, nil), cel.DynType, attribute(key.String())})
		e.given = append(e.given, "attrs")
	}
	return e
}
