package corpus_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

var seeds = flag.Uint64("seeds", 2, "fuzz each failing design with the seeds from 1 to `N`")

// TestFuzz holds fuzz, with its default settings, against verify on each test of each design.
func TestFuzz(t *testing.T) {
	paths, err := filepath.Glob("designs/*/*.design.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal("no designs", err)
	}
	for _, path := range paths {
		for _, test := range mustLoadDesign(t, path, nil).Compiled().Tests {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".design.yaml")+"/"+test.Name, func(t *testing.T) {
				t.Parallel()
				fuzzCase(t, mustLoadDesign(t, path, test.Set), test)
			})
		}
	}
}

func mustLoadDesign(t *testing.T, path string, set map[string]string) *spec.Design {
	t.Helper()
	d, err := spec.LoadDesign(path, set)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func fuzzCase(t *testing.T, d *spec.Design, test design.Test) {
	shortest := shortestFaults(t, d, test)
	tries := *seeds
	if len(shortest) == 0 {
		tries = 1 // Where nothing is to be found, more seeds take time and tell little.
	}
	subject, found, atShortest := properties.Design(d), map[string]uint64{}, map[string]uint64{}
	for seed := range tries {
		report, err := properties.Fuzz(t.Context(), subject, properties.Options{Seed: seed + 1, MaxFaults: test.MaxFaults})
		if err != nil || len(report.Doubts) > 0 && !onlyLivenessApplies(report) {
			t.Fatal(err, report)
		}
		if len(test.Expect) == 0 {
			checkReachesGoals(t, d, report)
		}
		for _, finding := range report.Findings {
			if !slices.Contains(test.Expect, finding.Rule) {
				t.Errorf("seed %d: a false alarm for %s", seed+1, finding.Rule)
			}
			if found[finding.Rule]++; len(finding.Steps) == shortest[finding.Rule] {
				atShortest[finding.Rule]++
			}
		}
	}
	for rule, length := range shortest {
		t.Logf("%s (%d steps): found with %d of %d seeds, shortest with %d", rule, length, found[rule], tries, atShortest[rule])
		if found[rule] < tries || 100*atShortest[rule] < 95*tries {
			t.Fail()
		}
	}
}

// onlyLivenessApplies reports whether a search is in doubt just because its runs trigger no
// rule of the design but those that say `leads to`, which fuzz cannot decide.
func onlyLivenessApplies(report *checker.Report) bool {
	return slices.Equal(report.Doubts, []string{"nothing that the design states was checked"})
}

// shortestFaults returns the length of a shortest counterexample to each rule that one
// run can be seen to break. It takes every state to judge `sometimes`, `eventually`, `leads to` and can-finish.
func shortestFaults(t *testing.T, d *spec.Design, test design.Test) map[string]int {
	if len(test.Expect) == 0 {
		return nil
	}
	report, err := checker.Verify(t.Context(), d, checker.SearchOptions{MaxFaults: test.MaxFaults, MaxStates: checker.DefaultMaxStates})
	if err != nil || len(report.Findings) != len(test.Expect) {
		t.Fatal(err, report)
	}
	lengths := map[string]int{}
	undecidable := append(machine.New(d.Compiled(), machine.Faults{}).LivenessRules(), design.CanFinish)
	for _, finding := range report.Findings {
		if !d.Compiled().IsGoal(finding.Rule) && !slices.Contains(undecidable, finding.Rule) && !strings.Contains(finding.Message, "can no longer be met") {
			lengths[finding.Rule] = len(finding.Steps)
		}
	}
	return lengths
}

// checkReachesGoals shows that the runs get deep enough for a pass to mean something.
func checkReachesGoals(t *testing.T, d *spec.Design, report *checker.Report) {
	for _, rule := range report.Rules {
		if rule.Triggered == 0 && d.Compiled().IsGoal(rule.ID) {
			t.Errorf("no run reached %s", rule.ID)
		}
	}
}
