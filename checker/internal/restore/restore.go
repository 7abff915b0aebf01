// Package restore says what a restart would give the model, and whether that is what it should get.
package restore

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec/suggest"
)

// Verdict says whether a restart gives the model what it should.
type Verdict string

// The verdicts of Restore.
const (
	Durable Verdict = "durable"
	// NotDurable: undone text returns, kept text is lost, or an acknowledged undo is not stored.
	NotDurable Verdict = "not-durable"
	// Unresolved: the cursor or its source is gone.
	Unresolved Verdict = "unresolved"
	// AtRisk: right by the loader's rules, but a source still in play holds undone text.
	AtRisk Verdict = "at-risk"
)

// Options say which restart to predict.
type Options struct {
	// Thread, if set, is the one thread to restore: its id, or a start of it that no other shares.
	Thread string
	// Version, if set, is the host release that restarts.
	Version string
	// Cursor, if set, is where to resume. It needs Thread if the logs hold several.
	Cursor string
	// Redact keeps the conversation's text out of the report.
	Redact bool
}

// Report is the result of Restore.
type Report struct {
	Threads []Restoration `json:"threads"`
	// Errors are inputs that could not be read. They prove nothing either way.
	Errors   []verdict.Problem `json:"errors,omitempty"`
	Warnings []verdict.Problem `json:"warnings,omitempty"`
}

// Verdict is Pass only if there is a thread, all are Durable, and every input could be read.
func (r *Report) Verdict() verdict.Verdict {
	some := func(verdicts ...Verdict) bool {
		return slices.ContainsFunc(r.Threads, func(t Restoration) bool { return slices.Contains(verdicts, t.Verdict) })
	}
	return verdict.Of(some(NotDurable, Unresolved), some(AtRisk) || len(r.Threads) == 0 || len(r.Errors) > 0)
}

// Restoration is what a restart would give the model in one thread.
type Restoration struct {
	Thread  string  `json:"thread"`
	Verdict Verdict `json:"verdict"`
	// Prompts has the text of each user prompt that the model would get, oldest first.
	Prompts []string `json:"prompts"`
	// Reasons explain any verdict but Durable.
	Reasons []string `json:"reasons,omitempty"`
	// Loader is the host and release whose rules were applied.
	Loader string `json:"loader,omitzero"`
	// History has every prompt of the thread, in the order first seen.
	History []PromptFate  `json:"history"`
	Cursor  *CursorResult `json:"cursor,omitzero"`
}

// PromptFate says what became of one prompt.
type PromptFate struct {
	ID string `json:"id"`
	// Fate is kept, summarised, switched, undone, lost or returned.
	Fate string `json:"fate"`
	// Text is a short excerpt.
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// CursorResult says whether a cursor resolves, and if not, what would serve it.
type CursorResult struct {
	ID       string `json:"id"`
	Resolves bool   `json:"resolves"`
	Reason   string `json:"reason,omitzero"`
	// Session can still serve the cursor, which it knows as Cursor, by the Route "resume" or "fork".
	Session string `json:"session,omitzero"`
	Cursor  string `json:"cursor,omitzero"`
	Route   string `json:"route,omitzero"`
}

// Logs predicts a restart for the logs at the paths. The error is for wrong options.
func Logs(paths []string, options Options) (*Report, error) {
	inputs := logs.Find(paths)
	defer inputs.Close()
	units := inputs.Units()
	threads := logs.Threads(units)
	var err error
	if options.Thread, err = chooseThread(units, options); err != nil && len(inputs.Errors) == 0 {
		return nil, err
	}
	if options.Cursor != "" && options.Thread != "" && !slices.Contains(threads, options.Thread) {
		// The session has no file, but a fork of it may still serve the cursor.
		units = inputs.Units(events.Event{Kind: events.CursorUsed, Thread: options.Thread, ID: options.Cursor})
	}
	report := &Report{Errors: verdict.Problems(inputs.Errors...)}
	for _, unit := range units {
		if err == nil && unit.MayHold(options.Thread) {
			restoreUnit(report, unit, options)
		}
	}
	if options.Thread != "" && len(report.Threads) == 0 && len(report.Errors) == 0 {
		reason := "none of the logs holds this thread"
		if hint := suggest.Hint(options.Thread, threads); hint != "" {
			reason += "; " + hint
		}
		report.Threads = []Restoration{{Thread: options.Thread, Verdict: Unresolved, Reasons: []string{reason}}}
	}
	return report, nil
}

func chooseThread(units []logfile.Unit, options Options) (string, error) {
	if options.Thread == "" && options.Cursor == "" {
		return "", nil
	}
	thread, err := logs.CompleteThread(units, options.Thread)
	if err != nil && options.Thread == "" {
		err = fmt.Errorf("a cursor belongs to one thread, so %w", err)
	}
	return thread, err
}
