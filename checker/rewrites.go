package checker

import "github.com/reentry/reentry/checker/internal/diff"

// DiffOptions say which sessions Diff compares, and how it judges them.
type DiffOptions = diff.Options

// Diff compares what a restart gives the model before and after a rewrite of its logs.
// Each path is a file or a folder. The report's Diff has the items side by side. The error
// is for wrong options; sessions that cannot be read or paired are in the report's Errors.
func Diff(before, after string, options DiffOptions) (*Report, error) {
	return diff.Logs(before, after, options)
}
