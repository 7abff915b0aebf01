package report

import (
	"io"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/report/internal/ci"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/report/internal/webpage"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/checker/verdict"
)

// Document is a report and what is known about the run that made it.
type Document struct {
	*verdict.Report
	// Command is the one that ran, such as "check", and Version that of reentry.
	Command, Version string
	// FailOn is the least severity that failed the run.
	FailOn verdict.Severity
	// Colour lets the text format use terminal colours.
	Colour bool
	// Verbose has the text format write every finding in full, and name every rule.
	Verbose bool
	// Inputs are the paths that were checked, for the commands that the text format suggests.
	Inputs []string
	// Redact keeps the text of a counterexample's events out of every format.
	Redact bool
	// Timeline, if set, has watched the check, for the HTML format.
	Timeline *timeline.Timeline
}

var formats = map[string]func(io.Writer, Document) error{
	"text": func(w io.Writer, d Document) error {
		return plaintext.Write(w, summary.Brief{Report: d.Report, Verbose: d.Verbose, Inputs: d.Inputs, HasPage: d.Timeline != nil}, d.Colour)
	},
	"html": func(w io.Writer, d Document) error {
		return webpage.Write(w, webpage.Run{Report: d.Report, Command: d.Command, Version: d.Version, Redact: d.Redact, Timeline: d.Timeline})
	},
	"json":   func(w io.Writer, d Document) error { return JSON(w, d.Report) },
	"github": forCI(ci.GitHub),
	"junit":  forCI(ci.JUnit),
	"sarif":  forCI(ci.SARIF),
}

func forCI(write func(io.Writer, ci.Run) error) func(io.Writer, Document) error {
	return func(w io.Writer, d Document) error {
		return write(w, ci.Run{Report: d.Report, Command: d.Command, Version: d.Version, FailOn: d.FailOn})
	}
}

// Formats lists the names that Write takes.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Write renders the document in one of the Formats.
func (d Document) Write(w io.Writer, format string) error {
	if d.Redact {
		d.Report = redacted(d.Report)
	}
	return formats[format](w, d)
}

// JUnitTests writes a test run as JUnit XML.
func JUnitTests(w io.Writer, run *suite.Run) error { return ci.JUnitTests(w, run) }
