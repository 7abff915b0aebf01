// Package follow checks logs as they grow and appear.
//
// A [Checker] makes one pass over the logs at a time. It reads again the threads whose
// files have changed, leaves out what their host is still writing, and returns the
// findings that it has not returned before. [Watch] says when a pass is due.
package follow

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
)

// Checker remembers what it has read and what it has reported.
type Checker struct {
	paths   []string
	options check.Options
	read    map[string]version
	// findings holds fingerprints.
	findings map[string]bool
	problems map[verdict.Problem]bool
}

// version tells the states of a file apart.
type version struct {
	size     int64
	modified time.Time
}

// New returns a Checker of the files and folders at paths, which need not exist yet.
func New(paths []string, options check.Options) *Checker {
	return &Checker{paths: paths, options: options, findings: map[string]bool{}, problems: map[verdict.Problem]bool{}}
}

// Pass returns a report with what is new among the findings, warnings and errors. Its
// other fields cover just the threads that have changed. The error is for wrong options.
func (c *Checker) Pass() (*verdict.Report, error) {
	inputs := logs.Find(slices.DeleteFunc(slices.Clone(c.paths), notBegun))
	defer inputs.Close()
	now := map[string]version{}
	for _, f := range inputs.Files {
		info, err := os.Stat(f.Path)
		if err == nil {
			now[f.Path] = version{f.Size, info.ModTime()}
		}
		f.Size = wholeLines(f.Path, f.Size)
	}
	changed := func(f *logfile.File) bool { return now[f.Path] != c.read[f.Path] }
	// A file that belongs to no one thread, such as a client's traffic, may bear on all.
	units := inputs.Units()
	all := slices.ContainsFunc(units, func(u logfile.Unit) bool { return u.Threads == nil && slices.ContainsFunc(u.Files, changed) })
	units = slices.DeleteFunc(units, func(u logfile.Unit) bool {
		return !slices.ContainsFunc(u.Files, changed) && (!all || u.Threads == nil) || slices.ContainsFunc(u.Files, isEmpty)
	})
	for i := range units {
		units[i] = settled(units[i])
	}
	report, err := check.Growing(units, c.options)
	if err != nil {
		return nil, err
	}
	c.read = now
	report.Errors = c.unreported(append(verdict.Problems(inputs.Errors...), report.Errors...))
	report.Warnings = c.unreported(report.Warnings)
	// Two traces can hold findings with one fingerprint, so this pass does not add to what it compares with.
	fresh := map[string]bool{}
	report.Findings = slices.DeleteFunc(report.Findings, func(f verdict.Finding) bool {
		name := f.Fingerprint
		if !slices.ContainsFunc(units, func(u logfile.Unit) bool { return slices.Contains(u.Threads, f.Thread) }) {
			name += f.File
		}
		fresh[name] = true
		return c.findings[name]
	})
	maps.Copy(c.findings, fresh)
	return report, nil
}

func (c *Checker) unreported(problems []verdict.Problem) []verdict.Problem {
	return slices.DeleteFunc(problems, func(p verdict.Problem) bool {
		seen := c.problems[p]
		c.problems[p] = true
		return seen
	})
}
