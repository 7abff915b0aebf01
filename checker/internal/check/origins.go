package check

import (
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// origins keeps what tells the threads of one trace from others.
type origins struct {
	redact bool
	// firstFinding is the index, among those of the sink, of the trace's first finding.
	firstFinding int
	start        verdict.Origin
	openings     map[string]string
}

func (o *origins) note(event *events.Event) {
	if o.openings == nil {
		o.start, o.openings = verdict.Origin{File: event.File, Line: event.Line}, map[string]string{}
	}
	// A fork may open with prompts that it inherits.
	isPrompt := event.Kind == events.PromptRecorded || event.Kind == events.HistoryEntered
	if !isPrompt || o.redact || o.openings[event.Thread] != "" {
		return
	}
	text := event.Text
	if event.Unread != nil {
		text = event.Unread.String()
	}
	if text != "" {
		o.openings[event.Thread] = monitor.Excerpt(text)
	}
}

// fill gives the findings of the trace their origins, once it has ended.
func (o *origins) fill(findings []verdict.Finding) {
	for i := o.firstFinding; i < len(findings); i++ {
		findings[i].Origin = o.start
		findings[i].Origin.Opening = o.openings[findings[i].Thread]
	}
}
