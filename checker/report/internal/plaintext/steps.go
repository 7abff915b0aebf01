package plaintext

import (
	"fmt"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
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
		p.linef("      %s", p.paint(faint, "after "+phrase.Count(first, "step")+", which --format json lists:"))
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
		p.linef("%s %s %s", p.paint(blue, fmt.Sprintf("%4d.", i+1)), p.paint(bold, phrase.StepTitle(step)), p.paint(yellow, fault))
		for _, change := range step.Changes {
			p.linef("        %s", phrase.ChangeText(change))
		}
		for _, note := range step.Notes {
			p.linef("        %s", note)
		}
		for i := 0; i < len(step.Events) && len(step.Notes) == 0; i++ {
			text := phrase.EventText(&step.Events[i])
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

// LastSteps returns the end of the steps that explain a log.
func LastSteps(steps []verdict.Step) string { return unpainted(func(p page) { p.lastSteps(steps) }) }
