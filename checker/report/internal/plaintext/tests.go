package plaintext

import (
	"io"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/suite"
)

// Tests writes the text form of a test run. Verbose names the tests that pass too.
func Tests(w io.Writer, run *suite.Run, verbose, colour bool) error {
	p := newPage(w, colour)
	for _, file := range run.Files {
		p.testFile(file, verbose)
	}
	p.linef("%s: %s", p.paint(verdictStyles[run.Verdict], strings.ToUpper(string(run.Verdict))), summary.OfTests(run))
	return p.Flush()
}

func (p page) testFile(file suite.File, verbose bool) {
	state := p.paint(green, "ok  ")
	if file.Failed() > 0 {
		state = p.paint(red, "FAIL")
	} else if len(file.Tests) == 0 {
		state = p.paint(yellow, "none")
	}
	p.linef("%s  %s (%s)", state, file.Path, phrase.Count(len(file.Tests), "test"))
	for _, test := range file.Tests {
		if !test.Passed() {
			p.failedTest(test)
		} else if verbose {
			p.linef("      ok: %s", test.Name)
		}
	}
	p.list("      no test makes these rules fail: ", file.Untested)
}

func (p page) failedTest(test suite.TestResult) {
	p.linef("      %s: %s", phrase.Place(test.File, test.Line), p.paint(bold, test.Name))
	p.list("        expected: ", orNoFindings(test.Expected))
	p.list("        actual:   ", orNoFindings(test.Actual))
	for _, mismatch := range test.Mismatches {
		for line := range strings.SplitSeq(mismatch, "\n") {
			p.linef("        %s", line)
		}
	}
	for _, f := range test.Findings {
		p.linef("        %s[%s] at line %d: %s", string(f.Severity), f.Rule, f.Line, f.Message)
		if f.Steps != nil {
			p.steps(f.Steps, f.Loop)
		}
	}
}

func orNoFindings(rules []string) []string {
	if len(rules) == 0 {
		return []string{"no findings"}
	}
	return rules
}

// FailedTest returns what was expected of a test, and what came of it.
func FailedTest(test suite.TestResult) string { return unpainted(func(p page) { p.failedTest(test) }) }
