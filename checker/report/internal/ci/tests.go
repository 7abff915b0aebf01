package ci

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/checker/verdict"
)

// JUnitTests writes a suite for each policy or design file, with a case for each of its tests.
// A last suite holds what fails the run and is no test.
func JUnitTests(w io.Writer, run *suite.Run) error {
	const name = "reentry test"
	var suites []junitSuite
	for _, file := range run.Files {
		suites = append(suites, fileSuite(file))
	}
	rest := junitSuite{junitCounts: junitCounts{Name: name}}
	rest.addUnusable("reentry.test", run.Errors)
	if run.Verdict == verdict.Inconclusive {
		rest.add("reentry.test", junitCase{Name: "(verdict)", Error: &junitOutcome{Message: "inconclusive: " + summary.OfTests(run), Type: string(run.Verdict)}})
	}
	if rest.Tests > 0 {
		suites = append(suites, rest)
	}
	return writeSuites(w, name, suites...)
}

func fileSuite(file suite.File) junitSuite {
	s := junitSuite{junitCounts: junitCounts{Name: phrase.Inert(file.Path)}}
	// CI systems merge cases of one name, and would hide a failure behind a pass.
	uses := map[string]int{}
	for _, test := range file.Tests {
		c := junitCase{Name: phrase.Inert(test.Name), File: phrase.Inert(test.File), Line: test.Line}
		uses[test.Name]++
		if uses[test.Name] > 1 {
			c.Name += fmt.Sprintf(" (%d)", uses[test.Name])
		}
		if !test.Passed() {
			c.Failure = &junitOutcome{Message: phrase.Inert(mismatch(test)), Text: plaintext.FailedTest(test)}
		}
		s.add(s.Name, c)
	}
	for _, rule := range file.Untested {
		s.add(s.Name, junitCase{Name: "(untested) " + phrase.Inert(rule), Skipped: &junitOutcome{Message: "no test makes this rule fail"}})
	}
	return s
}

// mismatch gives the first way in which a test failed.
func mismatch(test suite.TestResult) string {
	if slices.Equal(test.Expected, test.Actual) {
		first, _, _ := strings.Cut(test.Mismatches[0], "\n")
		return first
	}
	list := func(rules []string) string { return cmp.Or(strings.Join(rules, ", "), "no findings") }
	return "expected " + list(test.Expected) + ", but got " + list(test.Actual)
}
