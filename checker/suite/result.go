package suite

import (
	"slices"

	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/internal/verify"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/source"
)

// TestResult is the outcome of one test inside a policy or design file.
type TestResult struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Expected and Actual list rule ids, sorted.
	Expected []string          `json:"expected"`
	Actual   []string          `json:"actual"`
	Findings []verdict.Finding `json:"findings,omitempty"`
	// Mismatches are the other ways in which the test failed.
	Mismatches []string `json:"mismatches,omitempty"`
}

// Passed reports whether the test came out as it expects.
func (t TestResult) Passed() bool {
	return slices.Equal(t.Expected, t.Actual) && len(t.Mismatches) == 0
}

func newResult(name string, at source.Position, expected []string, findings []verdict.Finding, mismatches []string) TestResult {
	return TestResult{Name: name, File: at.FileName(), Line: at.Line, Expected: sortedSet(expected), Actual: rulesOf(findings), Findings: findings, Mismatches: mismatches}
}

// TestPolicy runs the tests inside a policy file.
func TestPolicy(p *spec.Policy) []TestResult {
	var results []TestResult
	for _, test := range p.Compiled().Tests() {
		report, err := check.Trace(test.Trace, check.Options{Policies: []*spec.Policy{p}})
		if err != nil {
			report = &verdict.Report{Errors: verdict.Problems(err)}
		}
		var mismatches []string
		for _, problem := range report.Errors {
			mismatches = append(mismatches, problem.String())
		}
		results = append(results, newResult(test.Name, test.Position, test.Expect, report.Findings, mismatches))
	}
	return results
}

// TestDesign runs the tests inside a design file.
func TestDesign(d *spec.Design) []TestResult {
	var results []TestResult
	for _, test := range d.Compiled().Tests {
		findings, mismatches := verify.Test(d.Compiled(), test)
		results = append(results, newResult(test.Name, test.Position, test.Expect, findings, mismatches))
	}
	return results
}

func rulesOf(findings []verdict.Finding) []string {
	var ids []string
	for _, finding := range findings {
		ids = append(ids, finding.Rule)
	}
	return sortedSet(ids)
}

func sortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
