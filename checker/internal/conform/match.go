package conform

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
)

// idField is a field whose values are renamed.
type idField struct {
	name, space string
	in          func(*events.Event) *string
	// optional is set if a log that lacks the field merely does not show it.
	optional bool
}

var idFields = []idField{
	{"id", "id", func(e *events.Event) *string { return &e.ID }, false},
	{"ref", "id", func(e *events.Event) *string { return &e.Ref }, false},
	{"before", "id", func(e *events.Event) *string { return &e.Before }, false},
	{"call", "id", func(e *events.Event) *string { return &e.Call }, false},
	{"turn", "turn", func(e *events.Event) *string { return &e.Turn }, true},
	{"process", "process", func(e *events.Event) *string { return &e.Process }, true},
	{"task", "task", func(e *events.Event) *string { return &e.Task }, true},
	{"lineage", "lineage", func(e *events.Event) *string { return &e.Lineage }, true},
	{"digest", "digest", func(e *events.Event) *string { return &e.Digest }, true},
}

// of returns the field's value in an event. Undos and cursors have spaces of their own,
// since one host names them after a prompt and another does not.
func (f idField) of(e *events.Event) id {
	subject, verb, _ := strings.Cut(string(e.Kind), ".")
	switch {
	case f.name == "id" && (subject == "undo" || subject == "cursor"):
		return id{subject, *f.in(e)}
	case f.name == "ref" && (verb == "undone" || verb == "stayed"):
		return id{"undo", *f.in(e)}
	}
	return id{f.space, *f.in(e)}
}

func givesText(shape design.Shape) bool {
	return shape.Gives("text") || shape.Gives("digest") || shape.Gives("length")
}

// match compares an event of the design with one of the log, of the same kind. It returns
// the renaming that makes them agree, or else the name of a field in which they differ.
func (s *search) match(emitted, logged *events.Event, names renaming) (_ renaming, differs string) {
	// Each recorded item is a new one, whatever the design calls it.
	if emitted.Kind == events.ItemRecorded {
		names = names.free(id{"id", emitted.ID})
	}
	for _, field := range s.vocabulary[logged.Kind].Fields {
		var agree bool
		if i := slices.IndexFunc(idFields, func(f idField) bool { return f.name == field.Name }); i >= 0 {
			names, agree = matchID(idFields[i], field.Always, emitted, logged, names)
		} else {
			agree = sameValue(field, emitted, logged) || s.thread.hosted && unrecorded(field.Name, logged)
		}
		if !agree {
			return names, field.Name
		}
	}
	// The next process may have the same name in the design.
	if emitted.Kind == events.ProcessExited {
		names = names.free(id{"process", emitted.Process})
	}
	return names, ""
}

func matchID(field idField, always bool, emitted, logged *events.Event, names renaming) (renaming, bool) {
	switch ofDesign, ofLog := field.of(emitted), field.of(logged); {
	case ofDesign.value == "":
		return names, !always || ofLog.value == ""
	case ofLog.value == "":
		return names, field.optional
	default:
		return names.pair(ofDesign, ofLog)
	}
}

func sameValue(field design.GivenField, emitted, logged *events.Event) bool {
	switch field.Name {
	case "thread":
		return true // The search has chosen the design's thread.
	case "attrs":
		_, differs := differingAttr(emitted, logged)
		return !differs
	case "text":
		return emitted.Digest == logged.Digest || emitted.Text == "" && !field.Always || textIsID(emitted)
	}
	read := policy.Fields[field.Name]
	value := read.Get(emitted)
	leftOut := !field.Always && read.Type != cel.BoolType && value.(traits.Zeroer).IsZeroValue()
	return leftOut || value.Equal(read.Get(logged)) == types.True
}

// unrecorded reports whether an event lacks a field that hosts give only where they know it.
func unrecorded(field string, e *events.Event) bool {
	return field == "reason" && e.Reason == "" || field == "name" && e.Name == "" || field == "generation" && e.Generation == 0
}

// textIsID reports whether an event's text only repeats one of its ids, and so stands for any text.
func textIsID(e *events.Event) bool {
	return e.Text != "" && slices.ContainsFunc(idFields, func(f idField) bool { return *f.in(e) == e.Text })
}

// differingAttr returns the first of an emitted event's attrs that the logged one does not share.
func differingAttr(emitted, logged *events.Event) (first string, differs bool) {
	for name := range emitted.Attrs {
		if (!differs || name < first) && attrJSON(emitted, name) != attrJSON(logged, name) {
			first, differs = name, true
		}
	}
	return first, differs
}

// attrJSON is the form in which attrs are compared, since readers and designs give them different Go types.
func attrJSON(e *events.Event, name string) string {
	text, _ := json.Marshal(e.Attrs[name], json.Deterministic(true))
	return string(text)
}
