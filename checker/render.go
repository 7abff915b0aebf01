package checker

import (
	"cmp"
	"io"
	"slices"

	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/spec/suggest"
)

// RenderOptions say how Render writes a report.
type RenderOptions struct {
	// Format is one of Formats. The default is "text".
	Format string
	// FailOn is that of the run, so that CI formats fail what it failed.
	FailOn Severity
	// Colour lets the text format use terminal colours.
	Colour bool
	// Verbose has the text format write every finding in full, and name every rule.
	Verbose bool
	// Redact keeps the text of a counterexample's events out. For a check of logs, set Options.Redact.
	Redact bool
	// Timeline, if it watched the check, gives the HTML format its threads.
	Timeline *Timeline
}

// Timeline gathers the threads of one check for the HTML format. Give its Watch to the Options.
type Timeline = timeline.Timeline

// NewTimeline returns an empty timeline. With redact, it takes no text from the logs.
func NewTimeline(redact bool) *Timeline { return timeline.New(redact) }

// Formats lists the formats of a report.
func Formats() []string { return report.Formats() }

// Render writes a report as the command does. Text from a log stays text in every format.
func Render(w io.Writer, r *Report, options RenderOptions) error {
	format := cmp.Or(options.Format, "text")
	if !slices.Contains(Formats(), format) {
		return suggest.Unknown("format", format, Formats())
	}
	command := "check"
	if r.Diff != nil {
		command = "diff"
	} else if r.Search != nil {
		command = "verify"
	}
	return report.Document{
		Report: r, Command: command, Version: "library",
		FailOn: options.FailOn, Colour: options.Colour, Verbose: options.Verbose, Redact: options.Redact, Timeline: options.Timeline,
	}.Write(w, format)
}
