// Package ci writes the formats that CI systems read: SARIF, JUnit and GitHub's annotations.
// Their readers show little, and take silence for a pass. So the gravest findings come first,
// and a run that is in doubt is written as an error.
package ci

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
)

// Run is a report, and what made it.
type Run struct {
	*verdict.Report
	Command, Version string
	FailOn           verdict.Severity
}

func verdictLine(r *verdict.Report) string {
	return strings.ToUpper(string(r.Verdict)) + ": " + summary.Headline(r)
}

// gravestFirst orders findings for readers that show only the first few.
func gravestFirst(findings []verdict.Finding) []verdict.Finding {
	return slices.SortedStableFunc(slices.Values(findings), cause.Graver)
}

// checkout is the working folder, which a CI job's paths are relative to.
type checkout string

func workingFolder() (checkout, error) {
	folder, err := os.Getwd()
	return checkout(folder), err
}

// path names a file from the checkout if it is inside, and in full if not.
func (c checkout) path(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(string(c), file)
	}
	if inside, err := filepath.Rel(string(c), file); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return file
}
