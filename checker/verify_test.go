package checker_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/machine/designtest"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

const hastySwitch = `
use: [checkpoint-before-switch]
state: {switched: false}
actions:
  - {name: save, emit: [{kind: checkpoint.saved, ok: true}]}
  - {name: switch, when: "!switched", do: [switched = true], emit: [{kind: context.switched}]}
`

func ExampleVerify() {
	design, err := spec.ParseDesign("switch.design.yaml", []byte(hastySwitch), nil)
	if err != nil {
		panic(err)
	}
	report, err := checker.Verify(context.Background(), design, checker.SearchOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Verdict, "in", report.Search.States, "states")
	for _, finding := range report.Findings {
		fmt.Println(finding.Rule, "by", finding.Steps[0].Action)
	}
	// Output:
	// fail in 4 states
	// checkpoint-before-switch by switch
}

func TestEveryCounterexampleReplays(t *testing.T) {
	property := rapid.Custom(func(t *rapid.T) bool {
		draw := rapid.SampledFrom([]func(*rapid.T) *spec.Design{designtest.Draw, designtest.DrawGraph}).Draw(t, "sort")
		design, options := draw(t), checker.SearchOptions{MaxFaults: rapid.Ptr(rapid.IntRange(0, 2), true).Draw(t, "faults")}
		report, err := checker.Verify(context.Background(), design, options)
		if err != nil || len(report.Errors) > 0 {
			panic(fmt.Sprint(err, report.Errors))
		}
		for _, found := range report.Findings {
			again, err := checker.Replay(context.Background(), design, found, options)
			if found.Rule != "reached" && found.Rule != "can-finish" && (err != nil || again.Search.Replay == nil || again.Search.Replay.Outcome != checker.StillFails) {
				return false
			}
		}
		return true
	})
	for seed := range 120 {
		if !property.Example(seed) {
			t.Errorf("a counterexample of the design with seed %d does not replay", seed)
		}
	}
}

func TestAnInterruptedSearchIsNoPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	design, err := spec.ParseDesign("d.yaml", []byte(`actions: [{name: a}, {name: f, fault: true}]`), nil)
	if err != nil {
		t.Fatal(err)
	}
	single, _ := checker.Verify(ctx, design, checker.SearchOptions{})
	matrix, _ := checker.FaultMatrix(ctx, []*spec.Design{design}, checker.SearchOptions{})
	for _, report := range []*checker.Report{single, matrix} {
		if report.Verdict != checker.Inconclusive || len(report.Doubts) != 1 || !strings.Contains(report.Doubts[0], "interrupted") {
			t.Errorf("%s, %q", report.Verdict, report.Doubts)
		}
	}
}

func TestBuiltinDesignsPassTheirTests(t *testing.T) {
	for _, name := range builtin.DesignNames() {
		design, err := spec.LoadDesign("builtin:"+name, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range checker.TestDesign(design) {
			if !result.Passed() {
				t.Errorf("%s: %s: found %v, %q", name, result.Name, result.Actual, result.Mismatches)
			}
		}
	}
}
