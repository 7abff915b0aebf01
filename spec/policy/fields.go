package policy

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
)

// Field is a field of an event, as CEL sees it.
type Field struct {
	Type *cel.Type
	Get  func(*events.Event) ref.Val
	text func(*events.Event) string
}

// Fields holds the fields of the variable event, by their names in a trace.
var Fields = map[string]Field{
	"kind":          text(func(e *events.Event) string { return string(e.Kind) }),
	"thread":        text(func(e *events.Event) string { return e.Thread }),
	"id":            text(func(e *events.Event) string { return e.ID }),
	"turn":          text(func(e *events.Event) string { return e.Turn }),
	"ref":           text(func(e *events.Event) string { return e.Ref }),
	"process":       text(func(e *events.Event) string { return e.Process }),
	"name":          text(func(e *events.Event) string { return e.Name }),
	"reason":        text(func(e *events.Event) string { return e.Reason }),
	"detail":        text(func(e *events.Event) string { return e.Detail }),
	"text":          text(func(e *events.Event) string { return fetched(e).Text }),
	"digest":        text(func(e *events.Event) string { return fetched(e).Digest }),
	"task":          text(func(e *events.Event) string { return e.Task }),
	"lineage":       text(func(e *events.Event) string { return e.Lineage }),
	"file":          text(func(e *events.Event) string { return e.File }),
	"item":          text(func(e *events.Event) string { return string(e.Item) }),
	"call":          text(func(e *events.Event) string { return e.Call }),
	"before":        text(func(e *events.Event) string { return e.Before }),
	"input_tokens":  number(func(e *events.Event) int { return e.InputTokens }),
	"output_tokens": number(func(e *events.Event) int { return e.OutputTokens }),
	"made_up":       {Type: cel.BoolType, Get: func(e *events.Event) ref.Val { return types.Bool(e.MadeUp) }},
	"line":          number(func(e *events.Event) int { return e.Line }),
	"length":        number(func(e *events.Event) int { return fetched(e).Length }),
	"generation":    number(func(e *events.Event) int { return e.Generation }),
	"ordinal":       number(func(e *events.Event) int { return e.Ordinal }),
	"ok":            {Type: cel.BoolType, Get: func(e *events.Event) ref.Val { return types.Bool(e.OK) }},
	"effect":        {Type: cel.BoolType, Get: func(e *events.Event) ref.Val { return types.Bool(e.Effect) }},
	"time":          {Type: cel.TimestampType, Get: func(e *events.Event) ref.Val { return types.Timestamp{Time: e.Time} }},
	"unseen": {Type: cel.ListType(cel.StringType), Get: func(e *events.Event) ref.Val {
		return types.NewStringList(types.DefaultTypeAdapter, kindNames(e.Unseen))
	}},
	"attrs": {Type: cel.MapType(cel.StringType, cel.DynType), Get: func(e *events.Event) ref.Val {
		return types.NewStringInterfaceMap(types.DefaultTypeAdapter, e.Attrs)
	}},
}

// fetched reads the event's text from the log, if that has not been done.
func fetched(e *events.Event) *events.Event {
	if e.Unread != nil {
		e.Measure()
	}
	return e
}

func text(get func(*events.Event) string) Field {
	return Field{Type: cel.StringType, Get: func(e *events.Event) ref.Val { return types.String(get(e)) }, text: get}
}

func number(get func(*events.Event) int) Field {
	return Field{Type: cel.IntType, Get: func(e *events.Event) ref.Val { return types.Int(get(e)) }}
}

func kindNames(kinds []events.Kind) []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return names
}
