// Package restore says what a restart would give the model, and whether that is what
// it should get. [Read] follows each thread of some logs to its closing restore. The
// built-in rules then judge where its items ended up, and their findings make the verdict.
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
	// Agent, if set, is asked what the model gets, in place of the loader.
	Agent Agent
}

// Logs predicts a restart for the logs at the paths. The error is for wrong options.
func Logs(paths []string, options Options) (*Report, error) {
	inputs := logs.Find(paths)
	defer inputs.Close()
	inputs.PassOverBackups()
	var threads []Restoration
	report, err := Read(inputs, options, func(t *Thread) { threads = append(threads, t.conclude(options.Redact)) })
	if err != nil {
		return nil, err
	}
	report.Threads = append(report.Threads, threads...)
	return report, nil
}

// Read hands each thread that can be restored to take. The report has the rest: what could
// not be read, and a thread that was asked for and is not there. The text of a thread can
// be read until the inputs are closed.
func Read(inputs *logs.Inputs, options Options, take func(*Thread)) (*Report, error) {
	units := inputs.Units()
	threads := logs.Threads(units)
	var err error
	options.Thread, err = chooseThread(units, options)
	if err != nil && len(inputs.Errors) == 0 {
		return nil, err
	}
	if options.Cursor != "" && options.Thread != "" && !slices.Contains(threads, options.Thread) {
		// The session has no file, but a fork of it may still serve the cursor.
		units = inputs.Units(events.Event{Kind: events.CursorUsed, Thread: options.Thread, ID: options.Cursor})
	}
	report, found := &Report{Errors: verdict.Problems(inputs.Errors...)}, false
	for _, unit := range units {
		if err != nil || !unit.MayHold(options.Thread) {
			continue
		}
		for _, t := range readUnit(unit, options, report) {
			failure := t.Ask(options, inputs.Files, report)
			if failure != nil {
				report.Errors = append(report.Errors, verdict.Problems(failure)...)
				continue
			}
			found = true
			take(t)
		}
	}
	if options.Thread != "" && !found && len(report.Errors) == 0 {
		report.Threads = []Restoration{missing(options.Thread, threads, len(report.Unstored) > 0)}
	}
	return report, nil
}

func missing(thread string, others []string, unstored bool) Restoration {
	reason, hint := "none of the logs holds this thread", suggest.Hint(thread, others)
	if unstored {
		reason = "the thread is ephemeral or was deleted, so the host has no log to resume"
	} else if hint != "" {
		reason += "; " + hint
	}
	return Restoration{Thread: thread, Verdict: Unresolved, Reasons: []string{reason}}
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
