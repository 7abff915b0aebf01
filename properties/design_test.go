package properties_test

import (
	"context"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/machine/designtest"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
)

func init() {
	// The tests are repeatable unless the command line gives another seed.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
}

func mustParse(t *testing.T, text string) properties.Subject {
	t.Helper()
	design, err := spec.ParseDesign("test.design.yaml", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return properties.Design(design)
}

func mustFuzz(t rapid.TB, subject properties.Subject, options properties.Options) *checker.Report {
	t.Helper()
	report, err := properties.Fuzz(context.Background(), subject, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// outcome gives a report's verdict, and the actions of each finding.
func outcome(report *checker.Report) string {
	text := string(report.Verdict)
	for _, finding := range report.Findings {
		var actions []string
		for _, step := range finding.Steps {
			actions = append(actions, step.Action)
		}
		text += fmt.Sprint(" ", finding.Rule, actions)
	}
	return text
}

func findingOf(report *checker.Report, rule string) *checker.Finding {
	if i := slices.IndexFunc(report.Findings, func(f checker.Finding) bool { return f.Rule == rule }); i >= 0 {
		return &report.Findings[i]
	}
	return nil
}

func TestVerifyFindsWhatFuzzFinds(t *testing.T) {
	findings := 0
	rapid.Check(t, func(t *rapid.T) {
		design := designtest.Draw(t)
		bounds := checker.SearchOptions{MaxFaults: rapid.Ptr(rapid.IntRange(0, 2), true).Draw(t, "max faults")}
		fuzzed := mustFuzz(t, properties.Design(design), properties.Options{Seed: rapid.Uint64().Draw(t, "seed"), Runs: 30, Steps: 15, MaxFaults: bounds.MaxFaults})
		verified, err := checker.Verify(t.Context(), design, bounds)
		if err != nil || len(fuzzed.Doubts)+len(verified.Doubts) > 0 {
			t.Fatal(err, fuzzed, verified)
		}
		for _, found := range fuzzed.Findings {
			findings++
			if shortest := findingOf(verified, found.Rule); shortest == nil || len(shortest.Steps) > len(found.Steps) {
				t.Fatalf("fuzz: %s\nverify: %s", outcome(fuzzed), outcome(verified))
			}
			checkNoStepCanGo(t, design, found, bounds)
		}
		for i, rule := range fuzzed.Rules {
			if rule.Triggered > 0 && verified.Rules[i].Triggered == 0 {
				t.Fatalf("only fuzz triggers %s", rule.ID)
			}
		}
		for _, idle := range verified.Search.IdleActions {
			if !slices.Contains(fuzzed.Search.IdleActions, idle) {
				t.Fatalf("only fuzz fires %s", idle)
			}
		}
	})
	if findings == 0 {
		t.Error("no design had a fault")
	}
}

func checkNoStepCanGo(t *rapid.T, design *spec.Design, found checker.Finding, bounds checker.SearchOptions) {
	if strings.Contains(found.Message, "can no longer be met") {
		return // A replay searches on, and so may need fewer steps than it takes to be stuck.
	}
	for i := range found.Steps {
		fewer := checker.Finding{Rule: found.Rule, Steps: slices.Concat(found.Steps[:i], found.Steps[i+1:])}
		if replayed, err := checker.Replay(t.Context(), design, fewer, bounds); err != nil || findingOf(replayed, found.Rule) != nil {
			t.Fatalf("%s needs no step %d (%v)", found.Rule, i+1, err)
		}
	}
}

func TestWhatOneRunCanShow(t *testing.T) {
	const awaits = "state: {n: 0}\nrules: [{id: ends, invariant: n == 1 implies eventually n == 0}]\n"
	for name, c := range map[string]struct{ design, want, remark string }{
		"the initial state":   {"state: {n: 0}\nactions: [{name: up, do: [n = 1]}]\nrules: [{id: up, invariant: n == 1}]", "fail up[]", ""},
		"a deadlock":          {"state: {n: 0}\nactions: [{name: up, when: n < 2, do: [n = n + 1]}]", "fail deadlock[up up]", ""},
		"a stuck obligation":  {awaits + "actions: [{name: up, when: n == 0, do: [n = 1]}]\ndone: true", "fail ends[up]", ""},
		"an open obligation":  {awaits + "actions: [{name: up, do: [n = (n + 1) % 1000]}]", "pass", "eventually"},
		"a goal out of reach": {"state: {n: 0}\nactions: [{name: up, do: [n = n + 1]}]\nsometimes: {near: n == 3, far: n == 1000}", "pass", "No run reached far."},
	} {
		report := mustFuzz(t, mustParse(t, c.design), properties.Options{Runs: 20})
		if got := outcome(report); got != c.want || !strings.Contains(strings.Join(report.Search.Remarks, " "), c.remark) {
			t.Errorf("%s: got %s with %q", name, got, report.Search.Remarks)
		}
	}
}

func TestAnErrorComesWithShrunkSteps(t *testing.T) {
	const counter = "state: {n: 0}\nactions:\n- {name: idle}\n- {name: up, do: [n = n + 1]}\n"
	for fault, want := range map[string]string{
		"- {name: divide, when: n == 2, do: [n = 1 / (n - 2)]}": "steps:\n    1. up\n    2. up\n    3. divide",
		"- {name: guard, when: 1 / (n - 2) > 5}":                "steps:\n    1. up\n    2. up",
		"sometimes: {odd: 1 / (n - 1) > 5}":                     "steps:\n    1. up",
		"rules: [{id: odd, invariant: 1 / n > 5}]":              "in the initial state",
	} {
		report := mustFuzz(t, mustParse(t, counter+fault), properties.Options{})
		if len(report.Errors) != 1 || !strings.HasSuffix(report.Errors[0].Message, want) || report.Verdict != checker.Inconclusive {
			t.Errorf("%s: got %s with %v", fault, report.Verdict, report.Errors)
		}
	}
}

// No single edit turns the long way round into the short one.
const detour = `
state: {long: 0, short: 0, noise: 0}
actions:
  - {name: stroll, when: long < 6, do: [long = long + 1]}
  - {name: key, each: {k: lists.range(3)}, when: short < 3, do: ["short = k == short ? short + 1 : 0"]}
  - {name: fidget, fault: true, do: [noise = (noise + 1) % 3]}
rules: [{id: outside, invariant: long < 6 && short < 3}]
done: true
`

func TestRunsAreSplicedIntoAShorterOne(t *testing.T) {
	subject := mustParse(t, detour)
	for seed := range uint64(20) {
		if got := outcome(mustFuzz(t, subject, properties.Options{Seed: seed, Runs: 100})); got != "fail outside[key key key]" {
			t.Errorf("seed %d: got %s", seed, got)
		}
	}
}

func TestOtherSearchesOfASubjectChangeNothing(t *testing.T) {
	shared := mustParse(t, detour)
	var searches sync.WaitGroup
	for worker := range 3 {
		searches.Go(func() {
			for seed := range uint64(10) {
				options := properties.Options{Seed: seed, Runs: 3, MaxFaults: []*int{nil, new(0), new(1)}[worker]}
				if got, want := mustFuzz(t, shared, options), mustFuzz(t, mustParse(t, detour), options); !reflect.DeepEqual(got, want) {
					t.Errorf("seed %d: got %s, want %s", seed, outcome(got), outcome(want))
				}
			}
		})
	}
	searches.Wait()
}

const endless = `
state: {word: "''"}
actions: [{name: add, each: {letter: "['a', 'b', 'c']"}, do: [word = word + letter]}, {name: clear, do: ["word = ''"]}]
sometimes: {a: word == 'a', bc: word.endsWith('bc')}
`

func TestShardsDoTheRunsOfTheWhole(t *testing.T) {
	subject := mustParse(t, endless)
	totals := func(shards ...checker.Shard) map[string]int {
		sum := map[string]int{}
		for _, shard := range shards {
			report := mustFuzz(t, subject, properties.Options{Seed: 7, Runs: 50, Shard: shard})
			sum["runs"] += report.Search.Runs
			for _, rule := range report.Rules {
				sum[rule.ID] += rule.Triggered
			}
		}
		return sum
	}
	whole, parts := totals(checker.Shard{}), totals(checker.Shard{Index: 1, Count: 3}, checker.Shard{Index: 2, Count: 3}, checker.Shard{Index: 3, Count: 3})
	if whole["runs"] != 50 || !reflect.DeepEqual(whole, parts) {
		t.Errorf("the whole has %v, its shards %v", whole, parts)
	}
}

func TestTheDefaultIsFewerRunsOfALargeDesign(t *testing.T) {
	if report := mustFuzz(t, mustParse(t, endless), properties.Options{}); report.Verdict != checker.Pass || report.Search.Runs >= properties.DefaultRuns {
		t.Errorf("got %s after %d runs", report.Verdict, report.Search.Runs)
	}
}

func TestASampleOfAFewRunsIsNoPassUnlessItWasAskedFor(t *testing.T) {
	wide := mustParse(t, `
state: {x: 0, y: 0}
actions: [{name: a, each: {i: lists.range(100), j: lists.range(100)}, do: [x = (x + i) % 100, y = (y + j) % 100]}]
rules: [{id: r, invariant: "!(x == 57 && y == 31)"}]`)
	if report := mustFuzz(t, wide, properties.Options{}); report.Verdict != checker.Inconclusive || !strings.Contains(fmt.Sprint(report.Doubts), "--runs") {
		t.Errorf("got %s after %d runs", report.Verdict, report.Search.Runs)
	}
	if report := mustFuzz(t, wide, properties.Options{Runs: 2}); report.Verdict != checker.Pass {
		t.Errorf("two runs on request give %s", report.Verdict)
	}
}

func TestAnInterruptedSearchIsNoPass(t *testing.T) {
	for _, c := range []struct {
		design string
		stop   func(runs, findings int) bool
		want   checker.Verdict
	}{
		{endless, func(runs, _ int) bool { return runs == 5 }, checker.Inconclusive},
		{detour, func(_, findings int) bool { return findings > 0 }, checker.Fail},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		report, err := properties.Fuzz(ctx, mustParse(t, c.design), properties.Options{Progress: func(runs, findings int) {
			if c.stop(runs, findings) {
				cancel()
			}
		}})
		cancel()
		if err != nil || report.Verdict != c.want || !strings.HasPrefix(fmt.Sprint(report.Doubts), fmt.Sprint("[interrupted after ", report.Search.Runs)) {
			t.Errorf("got %+v, %v", report, err)
		}
	}
}

func TestWrongOptions(t *testing.T) {
	for _, options := range []properties.Options{
		{Runs: -1}, {Steps: 10_001}, {MaxFaults: new(-1)}, {Shard: checker.Shard{Count: 2}}, {Require: []string{"nothing"}},
	} {
		if _, err := properties.Fuzz(t.Context(), mustParse(t, endless), options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}
