package summary

import (
	"fmt"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/checker/verdict"
)

// OfTests is the headline of a test run.
func OfTests(run *suite.Run) string {
	total, failed := 0, 0
	for _, file := range run.Files {
		total, failed = total+len(file.Tests), failed+file.Failed()
	}
	switch {
	case failed > 0:
		return fmt.Sprintf("%d of %s failed", failed, phrase.Count(total, "test"))
	case len(run.Errors) > 0:
		return "not every file could be tested"
	case total == 0:
		return "there are no tests"
	case run.Verdict == verdict.Inconclusive:
		return "not every rule has a test that makes it fail"
	}
	return phrase.Count(total, "test") + " in " + phrase.Count(len(run.Files), "file")
}
