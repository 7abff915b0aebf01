package phrase

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// StepTitle gives a step's action and its choices.
func StepTitle(step verdict.Step) string {
	var args []string
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		args = append(args, name+"="+step.Args[name])
	}
	if len(args) == 0 {
		return step.Action
	}
	return step.Action + "(" + strings.Join(args, ", ") + ")"
}

// ChangeText gives a variable's old and new value.
func ChangeText(change verdict.Change) string {
	return change.Name + ": " + change.From + " -> " + change.To
}

// EventText gives an event's kind and the fields that tell it from others of that kind.
func EventText(e *events.Event) string {
	words := []string{string(e.Kind)}
	add := func(name, value string) {
		if value != "" && value != "0" {
			words = append(words, name+value)
		}
	}
	add("", e.ID)
	add("", Quoted(monitor.Excerpt(e.Text)))
	add("name=", e.Name)
	add("reason=", e.Reason)
	add("process=", e.Process)
	add("task=", e.Task)
	add("lineage=", e.Lineage)
	add("generation=", fmt.Sprint(e.Generation))
	switch e.Kind {
	case events.ToolCall:
		add("effect=", fmt.Sprint(e.Effect))
	case events.CheckpointSaved, events.CheckpointRestored, events.TurnEnded, events.ToolResult,
		events.CursorChecked, events.ReferenceChecked, events.ProcessExited:
		add("ok=", fmt.Sprint(e.OK))
	}
	return strings.Join(words, " ")
}
