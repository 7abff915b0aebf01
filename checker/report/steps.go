package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// Steps writes the numbered steps that led to an error.
func Steps(steps []verdict.Step) string {
	if len(steps) == 0 {
		return "      in the initial state"
	}
	return unpainted(func(p page) { p.steps(steps, nil) })
}

// steps writes numbered steps. If loop is set, those from that index on repeat.
func (p page) steps(steps []verdict.Step, loop *int) { p.stepsFrom(0, steps, loop) }

// lastSteps writes the end of the steps that explain a log, which may be thousands.
func (p page) lastSteps(steps []verdict.Step) {
	const mostShown = 8
	first := max(len(steps)-mostShown, 0)
	if first > 0 {
		p.linef("      %s", p.paint(faint, "after "+Count(first, "step")+", which --format json lists:"))
	}
	p.stepsFrom(first, steps, nil)
}

func (p page) stepsFrom(first int, steps []verdict.Step, loop *int) {
	threaded := spanThreads(steps)
	for i := first; i < len(steps); i++ {
		step := steps[i]
		if loop != nil && *loop == i {
			p.linef("      %s", p.paint(yellow, "then, for ever:"))
		}
		fault := ""
		if step.Fault {
			fault = "[fault]"
		}
		p.linef("%s %s %s", p.paint(blue, fmt.Sprintf("%4d.", i+1)), p.paint(bold, stepTitle(step)), p.paint(yellow, fault))
		for _, change := range step.Changes {
			p.linef("        %s", changeText(change))
		}
		for _, note := range step.Notes {
			p.linef("        %s", note)
		}
		for i := 0; i < len(step.Events) && len(step.Notes) == 0; i++ {
			text := eventText(&step.Events[i])
			if thread := step.Events[i].Thread; threaded && thread != "" {
				text += " thread=" + thread
			}
			p.linef("        %s", p.paint(faint, "> "+text))
		}
	}
	if loop != nil {
		p.linef("      %s", p.paint(yellow, fmt.Sprintf("back to step %d", *loop+1)))
	}
}

// spanThreads reports whether the events are of several threads. Facts are per
// thread, so such steps make no sense without them.
func spanThreads(steps []verdict.Step) bool {
	threads := map[string]bool{}
	for _, step := range steps {
		for i := range step.Events {
			threads[step.Events[i].Thread] = true
		}
	}
	return len(threads) > 1
}

func stepTitle(step verdict.Step) string {
	var args []string
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		args = append(args, name+"="+step.Args[name])
	}
	if len(args) == 0 {
		return step.Action
	}
	return step.Action + "(" + strings.Join(args, ", ") + ")"
}

func changeText(change verdict.Change) string {
	return change.Name + ": " + change.From + " -> " + change.To
}

// eventText gives an event's kind and the fields that tell it from others of that kind.
func eventText(e *events.Event) string {
	words := []string{string(e.Kind)}
	add := func(name, value string) {
		if value != "" && value != "0" {
			words = append(words, name+value)
		}
	}
	add("", e.ID)
	add("", quoted(monitor.Excerpt(e.Text)))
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
