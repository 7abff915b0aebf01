package checker

import (
	"slices"

	"github.com/reentry/reentry/spec"
)

// TestResult is the outcome of one test inside a policy or design file.
type TestResult struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Expected and Actual list rule ids, sorted.
	Expected []string  `json:"expected"`
	Actual   []string  `json:"actual"`
	Findings []Finding `json:"findings,omitempty"`
	// Mismatches are the other ways in which the test failed.
	Mismatches []string `json:"mismatches,omitempty"`
}

// Passed reports whether the test came out as it expects.
func (t TestResult) Passed() bool {
	return slices.Equal(t.Expected, t.Actual) && len(t.Mismatches) == 0
}

// TestPolicy runs the tests inside a policy file, against that file's rules alone.
func TestPolicy(p *spec.Policy) []TestResult {
	var results []TestResult
	for _, test := range p.Compiled().Tests {
		result := TestResult{Name: test.Name, File: test.Position.FileName(), Line: test.Position.Line, Expected: sortedSet(test.Expect)}
		report, err := Check(test.Trace, Options{Policies: []*spec.Policy{p}})
		if err != nil {
			report = &Report{Errors: problems([]error{err})}
		}
		result.Findings, result.Actual = report.Findings, rulesOf(report.Findings)
		for _, problem := range report.Errors {
			result.Mismatches = append(result.Mismatches, problem.String())
		}
		results = append(results, result)
	}
	return results
}

func rulesOf(findings []Finding) []string {
	var ids []string
	for _, finding := range findings {
		ids = append(ids, finding.Rule)
	}
	return sortedSet(ids)
}

func sortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
