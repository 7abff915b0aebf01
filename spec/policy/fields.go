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
	// Text reads a field that is a string, without making a CEL value of it.
	Text func(*events.Event) string
	// FromText is set if the field comes from the event's text, which must be fetched first.
	FromText bool
	// Optional lists the kinds for which the zero value is an answer, such as "it failed"
	// or "at the end". For any other kind, it means that the log does not say.
	Optional []events.Kind
}

// Fields holds the fields of the variable event, by their names in a trace.
var Fields = map[string]Field{
	"kind":    text(func(e *events.Event) string { return string(e.Kind) }),
	"thread":  text(func(e *events.Event) string { return e.Thread }),
	"id":      text(func(e *events.Event) string { return e.ID }),
	"turn":    text(func(e *events.Event) string { return e.Turn }),
	"process": text(func(e *events.Event) string { return e.Process }),
	"name":    text(func(e *events.Event) string { return e.Name }),
	"task":    text(func(e *events.Event) string { return e.Task }),
	"lineage": text(func(e *events.Event) string { return e.Lineage }),
	"file":    text(func(e *events.Event) string { return e.File }),
	"item":    text(func(e *events.Event) string { return string(e.Item) }),
	"call":    text(func(e *events.Event) string { return e.Call }).optional(itemKinds...),
	"detail":  text(func(e *events.Event) string { return e.Detail }).optional(events.Kinds()...),
	"before":  text(func(e *events.Event) string { return e.Before }).optional(events.HistoryEntered, events.ItemEntered),
	"ref":     text(func(e *events.Event) string { return e.Ref }).optional(events.TurnStarted, events.HistoryEntered, events.CursorChecked),
	"reason": text(func(e *events.Event) string { return e.Reason }).optional(
		events.TurnStarted, events.PromptRecorded, events.ItemRecorded, events.ToolResult, events.CursorChecked, events.ReferenceChecked),

	"text":   text(func(e *events.Event) string { return e.Text }).fromText(),
	"digest": text(func(e *events.Event) string { return e.Digest }).fromText(),
	"length": number(func(e *events.Event) int { return e.Length }).fromText(),
	"args":   object((*events.Event).Arguments).fromText(),

	"input_tokens":  number(func(e *events.Event) int { return e.InputTokens }),
	"output_tokens": number(func(e *events.Event) int { return e.OutputTokens }).optional(events.UsageReported),
	"line":          number(func(e *events.Event) int { return e.Line }),
	"generation":    number(func(e *events.Event) int { return e.Generation }),
	"ordinal":       number(func(e *events.Event) int { return e.Ordinal }).optional(events.LogAppended),

	"made_up": flag(func(e *events.Event) bool { return e.MadeUp }).optional(itemKinds...),
	"effect":  flag(func(e *events.Event) bool { return e.Effect }).optional(events.ToolCall),
	"ok": flag(func(e *events.Event) bool { return e.OK }).optional(events.ProcessExited, events.TurnEnded, events.ToolResult,
		events.CheckpointSaved, events.CheckpointRestored, events.CursorChecked, events.ReferenceChecked),

	"attrs": object(func(e *events.Event) map[string]any { return e.Attrs }).optional(events.CursorChecked),
	"time":  {Type: cel.TimestampType, Get: func(e *events.Event) ref.Val { return types.Timestamp{Time: e.Time} }},
	"unseen": {Type: cel.ListType(cel.StringType), Optional: []events.Kind{events.ThreadStarted}, Get: func(e *events.Event) ref.Val {
		return types.NewStringList(types.DefaultTypeAdapter, kindNames(e.Unseen))
	}},
}

func text(get func(*events.Event) string) Field {
	return Field{Type: cel.StringType, Get: func(e *events.Event) ref.Val { return types.String(get(e)) }, Text: get}
}

func number(get func(*events.Event) int) Field {
	return Field{Type: cel.IntType, Get: func(e *events.Event) ref.Val { return types.Int(get(e)) }}
}

func flag(get func(*events.Event) bool) Field {
	return Field{Type: cel.BoolType, Get: func(e *events.Event) ref.Val { return types.Bool(get(e)) }}
}

func object(get func(*events.Event) map[string]any) Field {
	return Field{Type: cel.MapType(cel.StringType, cel.DynType), Get: func(e *events.Event) ref.Val {
		return types.NewStringInterfaceMap(types.DefaultTypeAdapter, get(e))
	}}
}

func (f Field) fromText() Field {
	f.FromText = true
	return f
}

func (f Field) optional(kinds ...events.Kind) Field {
	f.Optional = kinds
	return f
}
