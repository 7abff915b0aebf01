// Package suite runs the tests inside policy and design files.
package suite

import (
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/config"
	"github.com/reentry/reentry/spec/design"
)

// Run is the result of testing some files. It is inconclusive if they hold no test.
type Run struct {
	Verdict verdict.Verdict   `json:"verdict"`
	Files   []File            `json:"files"`
	Errors  []verdict.Problem `json:"errors,omitempty"`
}

// File is the result of one file's tests.
type File struct {
	Path  string       `json:"file"`
	Tests []TestResult `json:"tests"`
	// Untested lists the rules of a policy that no test makes fail.
	Untested []string `json:"untested,omitempty"`
}

// Failed counts the tests that did not pass.
func (f File) Failed() int {
	return len(slices.DeleteFunc(slices.Clone(f.Tests), TestResult.Passed))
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
	some := func(holds func(File) bool) bool { return slices.ContainsFunc(run.Files, holds) }
	untested := strict && some(func(f File) bool { return len(f.Untested) > 0 })
	empty := !some(func(f File) bool { return len(f.Tests) > 0 })
	run.Verdict = verdict.Of(some(func(f File) bool { return f.Failed() > 0 }), untested || empty || len(run.Errors) > 0)
	return run
}

func (r *Run) fail(err error) { r.Errors = append(r.Errors, verdict.Problems(err)...) }

func testFile(path string) (File, error) {
	if design.Is(path) {
		d, err := spec.LoadDesign(path, nil)
		if err != nil {
			return File{}, err
		}
		return File{Path: path, Tests: TestDesign(d)}, nil
	}
	policy, err := spec.LoadPolicy(path)
	if err != nil {
		return File{}, err
	}
	file := File{Path: path, Tests: TestPolicy(policy)}
	for _, rule := range policy.Compiled().Rules {
		if !slices.ContainsFunc(file.Tests, func(t TestResult) bool { return slices.Contains(t.Actual, rule.ID) }) {
			file.Untested = append(file.Untested, rule.ID)
		}
	}
	return file, nil
}
