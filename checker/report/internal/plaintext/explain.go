package plaintext

import (
	"io"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// Explainer writes each event that changes a fact or an obligation.
type Explainer struct {
	page         page
	redact       bool
	thread, file string
	shown        bool
}

// NewExplainer returns an Explainer. Close it after the last event.
func NewExplainer(w io.Writer, colour, redact bool) *Explainer {
	return &Explainer{page: newPage(w, colour), redact: redact}
}

// Observe takes the next event.
func (e *Explainer) Observe(event *events.Event, changes []verdict.Change) {
	if len(changes) == 0 {
		return
	}
	p := e.page
	if !e.shown || event.Thread != e.thread || event.File != e.file {
		e.shown, e.thread, e.file = true, event.Thread, event.File
		if event.Thread == "" {
			p.line(p.paint(bold, event.File))
		} else {
			p.linef("%s, thread %s", p.paint(bold, event.File), event.Thread)
		}
	}
	shown := *event
	if e.redact {
		shown.Text = ""
	}
	p.linef("%5d %s %s", event.Line, p.paint(blue, "|"), phrase.EventText(&shown))
	for _, change := range changes {
		p.linef("      %s   %s", p.paint(blue, "|"), p.paint(cyan, phrase.ChangeText(change)))
	}
}

// Close ends the explanation.
func (e *Explainer) Close() error {
	if !e.shown {
		e.page.line("No event changes a fact or an obligation of this rule.")
	}
	e.page.line("")
	return e.page.Flush()
}
