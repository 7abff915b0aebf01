package report

import (
	"io"

	"github.com/reentry/reentry/checker/internal/restore"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/checker/verdict"
)

// Inert spells out whatever in one line of text could move a terminal's cursor,
// reorder the line, or be taken as a command by a CI runner.
func Inert(text string) string { return phrase.Inert(text) }

// InertLines is Inert for a message of several lines.
func InertLines(text string) string { return phrase.InertLines(text) }

// Number groups the digits of n in threes.
func Number(n int) string { return phrase.Number(n) }

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string { return phrase.Count(n, noun) }

// Steps writes the numbered steps that led to an error.
func Steps(steps []verdict.Step) string { return plaintext.Steps(steps) }

// Restore writes the text form of a restore report.
func Restore(w io.Writer, r *restore.Report, colour bool) error {
	return plaintext.Restore(w, r, colour)
}

// Tests writes the text form of a test run. Verbose names the tests that pass too.
func Tests(w io.Writer, run *suite.Run, verbose, colour bool) error {
	return plaintext.Tests(w, run, verbose, colour)
}

// Explainer writes each event that changes a fact or an obligation.
type Explainer = plaintext.Explainer

// NewExplainer returns an Explainer. Close it after the last event.
func NewExplainer(w io.Writer, colour, redact bool) *Explainer {
	return plaintext.NewExplainer(w, colour, redact)
}
