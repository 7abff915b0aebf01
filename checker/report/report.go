// Package report renders results for people and for CI systems. In every format,
// text from a log stays text.
package report

import (
	"io"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/report/timeline"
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
	"text":   writeText,
	"json":   func(w io.Writer, d Document) error { return JSON(w, d.Report) },
	"github": writeGitHub,
	"html":   writeHTML,
	"junit":  writeJUnit,
	"sarif":  writeSARIF,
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
