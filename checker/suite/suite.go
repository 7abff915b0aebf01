// Package suite runs the tests inside policy and design files.
package suite

import (
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/config"
	"github.com/reentry/reentry/spec/design"
)

// Run is the result of testing some files. It is inconclusive if they hold no test.
type Run struct {
	Verdict checker.Verdict   `json:"verdict"`
	Files   []File            `json:"files"`
	Errors  []checker.Problem `json:"errors,omitempty"`
}

// File is the result of one file's tests.
type File struct {
	Path  string               `json:"file"`
	Tests []checker.TestResult `json:"tests"`
	// Untested lists the rules of a policy that no test makes fail.
	Untested []string `json:"untested,omitempty"`
}

// Failed counts the tests that did not pass.
func (f File) Failed() int {
	return len(slices.DeleteFunc(slices.Clone(f.Tests), checker.TestResult.Passed))
}

// Test runs the tests of the named files, and of those in the named folders.
// If strict, a rule that no test makes fail leaves the run inconclusive.
func Test(paths []string, strict bool) *Run {
	run := &Run{}
	files, err := config.Files(paths, ".policy", ".design")
	run.fail(err)
	for _, path := range files {
		file, err := testFile(path)
		if run.fail(err); err == nil {
			run.Files = append(run.Files, file)
		}
	}
	switch {
	case slices.ContainsFunc(run.Files, func(f File) bool { return f.Failed() > 0 }):
		run.Verdict = checker.Fail
	case strict && slices.ContainsFunc(run.Files, func(f File) bool { return len(f.Untested) > 0 }):
		run.Verdict = checker.Inconclusive
	case len(run.Errors) == 0 && slices.ContainsFunc(run.Files, func(f File) bool { return len(f.Tests) > 0 }):
		run.Verdict = checker.Pass
	default:
		run.Verdict = checker.Inconclusive
	}
	return run
}

func (r *Run) fail(err error) {
	if err != nil {
		r.Errors = append(r.Errors, checker.Problem{Message: err.Error()})
	}
}

func testFile(path string) (File, error) {
	if design.Is(path) {
		d, err := spec.LoadDesign(path, nil)
		if err != nil {
			return File{}, err
		}
		return File{Path: path, Tests: checker.TestDesign(d)}, nil
	}
	policy, err := spec.LoadPolicy(path)
	if err != nil {
		return File{}, err
	}
	file := File{Path: path, Tests: checker.TestPolicy(policy)}
	for _, rule := range policy.Compiled().Rules {
		if !slices.ContainsFunc(file.Tests, func(t checker.TestResult) bool { return slices.Contains(t.Actual, rule.ID) }) {
			file.Untested = append(file.Untested, rule.ID)
		}
	}
	return file, nil
}
