package guard

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// contextFaults keeps the findings on a context until a later event mends them: text
// that came back leaves again, or text that was lost returns.
type contextFaults struct {
	bySubject map[string]fault
}

type fault struct {
	findings []verdict.Finding
	// lost is set if the subject is missing from the context, and not if it is there against the user's will.
	lost bool
}

func (c *contextFaults) take(event *events.Event, findings []verdict.Finding) {
	if len(findings) == 0 && len(c.bySubject) == 0 {
		return
	}
	// What a summary has taken in is not gone.
	gone := event.Reason != events.ReasonSummarised
	past, known := c.bySubject[event.ID]
	lost, mended := false, false
	switch event.Kind {
	case events.HistoryEntered, events.ItemEntered, events.HistoryStayed, events.ItemStayed:
		mended = past.lost
	case events.HistoryLeft, events.ItemLeft:
		lost, mended = gone, gone && !past.lost
	case events.LoadFailed:
	case events.PromptUndone, events.ItemUndone:
		mended, findings = past.lost, nil
	case events.PromptRedone, events.ItemRedone:
		mended, findings = true, nil
	case events.ContextSwitched:
		clear(c.bySubject)
		return
	default:
		return
	}
	switch {
	case len(findings) > 0 && c.bySubject == nil:
		c.bySubject = map[string]fault{event.ID: {findings, lost}}
	case len(findings) > 0 && (mended || !known):
		c.bySubject[event.ID] = fault{findings, lost}
	case mended:
		delete(c.bySubject, event.ID)
	}
}

// standing returns the findings that nothing has mended, in the order of the trace.
func (c *contextFaults) standing() (findings []verdict.Finding) {
	for f := range maps.Values(c.bySubject) {
		findings = append(findings, f.findings...)
	}
	number := func(f verdict.Finding) int { return f.Evidence[len(f.Evidence)-1].Number }
	slices.SortStableFunc(findings, func(a, b verdict.Finding) int { return cmp.Compare(number(a), number(b)) })
	return findings
}
