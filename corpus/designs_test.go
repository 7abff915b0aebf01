package corpus_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/counterexample"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

func corpusDesigns(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("designs/*/*.design.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no designs: %v", err)
	}
	return paths
}

func eachDesign(t *testing.T, test func(*testing.T, *spec.Design)) {
	t.Helper()
	paths := corpusDesigns(t)
	for _, name := range builtin.DesignNames() {
		paths = append(paths, "builtin:"+name)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			test(t, loadDesign(t, path))
		})
	}
}

func loadDesign(t *testing.T, path string) *spec.Design {
	t.Helper()
	d, err := spec.LoadDesign(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func verify(t *testing.T, d *spec.Design, options checker.SearchOptions) *checker.Report {
	t.Helper()
	report, err := checker.Verify(t.Context(), d, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func violated(report *checker.Report) []string {
	var rules []string
	for _, f := range report.Findings {
		rules = append(rules, f.Rule)
	}
	return rules
}

func TestDesignsPassTheirOwnTests(t *testing.T) {
	eachDesign(t, func(t *testing.T, d *spec.Design) {
		pinned := false
		for _, test := range d.Compiled().Tests {
			plain := len(test.Set) == 0 && test.MaxFaults == nil
			pinned = pinned || plain && test.States != nil && (len(test.Expect) == 0 || len(test.Steps) > 0)
		}
		if !pinned {
			t.Error("no test gives the verdict, states and steps of a plain verify")
		}
		for _, result := range checker.TestDesign(d) {
			if !result.Passed() {
				t.Errorf("line %d: %s: got %v, want %v %v", result.Line, result.Name, result.Actual, result.Expected, result.Mismatches)
			}
		}
	})
}

func TestCheckRejectsSavedCounterexamples(t *testing.T) {
	eachDesign(t, func(t *testing.T, d *spec.Design) {
		for _, f := range verify(t, d, checker.SearchOptions{}).Findings {
			if !slices.Contains(builtin.IDs, f.Rule) {
				continue // A trace has no states to judge.
			}
			path := filepath.Join(t.TempDir(), "saved.jsonl")
			if err := counterexample.Write(path, counterexample.Saved{Rule: f.Rule, Steps: f.Steps}); err != nil {
				t.Fatal(err)
			}
			if got := violated(check(t, path)); !slices.Contains(got, f.Rule) {
				t.Errorf("check finds %v in the counterexample to %s", got, f.Rule)
			}
		}
	})
}

func TestDesignsAreListedWithTheirVerdicts(t *testing.T) {
	rows := strings.Split(string(read(t, "designs/README.md")), "\n")
	for _, path := range corpusDesigns(t) {
		link := "(" + strings.TrimPrefix(filepath.ToSlash(path), "designs/") + ")"
		verdict := "| fails |"
		if holds(loadDesign(t, path)) {
			verdict = "| holds |"
		}
		if !slices.ContainsFunc(rows, func(row string) bool { return strings.Contains(row, link) && strings.Contains(row, verdict) }) {
			t.Errorf("designs/README.md has no row with %s and %s", link, verdict)
		}
	}
}

// holds reports whether no test of a design expects a violation.
func holds(d *spec.Design) bool {
	for _, test := range d.Compiled().Tests {
		if len(test.Expect) > 0 {
			return false
		}
	}
	return true
}
