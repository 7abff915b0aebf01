package report

import (
	"io"
	"strings"

	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/checker/verdict"
)

// Tests writes the text form of a test run. Verbose names the tests that pass too.
func Tests(w io.Writer, run *suite.Run, verbose, colour bool) error {
	p := newPage(w, colour)
	total, failed := 0, 0
	for _, file := range run.Files {
		total, failed = total+len(file.Tests), failed+file.Failed()
		p.testFile(file, verbose)
	}
	switch outcome := p.paint(verdictStyles[run.Verdict], strings.ToUpper(string(run.Verdict))); {
	case failed > 0:
		p.linef("%s: %d of %s failed", outcome, failed, Count(total, "test"))
	case len(run.Errors) > 0:
		p.linef("%s: not every file could be tested", outcome)
	case total == 0:
		p.linef("%s: there are no tests", outcome)
	case run.Verdict == verdict.Inconclusive:
		p.linef("%s: not every rule has a test that makes it fail", outcome)
	default:
		p.linef("%s: %s in %s", outcome, Count(total, "test"), Count(len(run.Files), "file"))
	}
	return p.Flush()
}

func (p page) testFile(file suite.File, verbose bool) {
	state := p.paint(green, "ok  ")
	if file.Failed() > 0 {
		state = p.paint(red, "FAIL")
	} else if len(file.Tests) == 0 {
		state = p.paint(yellow, "none")
	}
	p.linef("%s  %s (%s)", state, file.Path, Count(len(file.Tests), "test"))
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
	p.linef("      %s: %s", place(test.File, test.Line), p.paint(bold, test.Name))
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
