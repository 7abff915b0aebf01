package liveness_test

import (
	"path/filepath"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
)

// Each design's tests give the verdict that is known for its algorithm.
func TestClassicAlgorithmsGetTheirKnownVerdicts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.design.yaml")
	if len(paths) == 0 {
		t.Fatal("no designs")
	}
	for _, path := range paths {
		design, err := spec.LoadDesign(path, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range checker.TestDesign(design) {
			if !result.Passed() {
				t.Errorf("%s:%d: got %v, want %v %v", path, result.Line, result.Actual, result.Expected, result.Mismatches)
			}
		}
	}
}
