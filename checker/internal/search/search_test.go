package search_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/machine/designtest"
	"github.com/reentry/reentry/spec"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and win.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func run(ctx context.Context, m *machine.Machine, options search.Options) search.Result {
	return search.Run(ctx, m, []machine.Step{must(m.Start())}, options)
}

func load(path string, set map[string]string) *machine.Machine {
	return machine.New(must(spec.LoadDesign(path, set)).Compiled(), machine.Faults{})
}

func parse(design string) *machine.Machine {
	return machine.New(must(spec.ParseDesign("test.design.yaml", []byte(design), nil)).Compiled(), machine.Faults{})
}

func commit(participants int) *machine.Machine {
	return load("testdata/commit.design.yaml", map[string]string{"participants": fmt.Sprint(participants)})
}

func counterexamples(r search.Result) map[string]string {
	found := map[string]string{}
	for _, c := range r.Counterexamples {
		found[c.Rule.ID] = text(c.Run)
	}
	return found
}

func TestAgreesWithANaiveSearch(t *testing.T) { agreesWithNaive(t, designtest.Draw) }

func TestAgreesWithANaiveSearchOnData(t *testing.T) { agreesWithNaive(t, designtest.DrawData) }

func agreesWithNaive(t *testing.T, draw func(*rapid.T) *spec.Design) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		m := machine.New(draw(t).Compiled(), machine.Faults{Max: rapid.Ptr(rapid.IntRange(0, 2), true).Draw(t, "faults")})
		want := searchNaively(t, m.Fork())
		got := run(t.Context(), m, search.Options{Finish: true, Workers: rapid.IntRange(1, 3).Draw(t, "workers")})
		if stop, states, depth := want.extent(); got.Stop != stop || got.States != states || got.Depth != depth {
			t.Fatalf("stop %d (%v), %d states, depth %d; want %d states, depth %d", got.Stop, got.Err, got.States, got.Depth, states, depth)
		}
		found := map[string]string{}
		for rule, run := range want.found {
			found[rule] = text(run)
		}
		for _, c := range got.Counterexamples {
			// Of several obligations that are lost equally soon, either will do.
			if c.Rule.ID == "answered" && len(c.Run) == len(want.found["answered"]) {
				found["answered"] = text(c.Run)
			}
		}
		if !maps.Equal(counterexamples(got), found) {
			t.Fatalf("found %v, want %v", counterexamples(got), found)
		}
		if text(got.Stranded) != text(want.stranded()) {
			t.Fatalf("stranded by %s, want %s", text(got.Stranded), text(want.stranded()))
		}
		if reached := got.Triggered[m.Rule("reached")] > 0; !maps.Equal(got.Taken, want.taken) || reached != want.reached["reached"] {
			t.Fatalf("taken %v, reached %t; want %v, %v", got.Taken, reached, want.taken, want.reached)
		}
	})
}

func TestABoundedSearchReportsOnlyWhatAFullOneDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := machine.New(designtest.Draw(t).Compiled(), machine.Faults{})
		full := run(t.Context(), m, search.Options{})
		bounds := search.Options{MaxStates: rapid.IntRange(0, 30).Draw(t, "states"), MaxDepth: rapid.IntRange(0, 5).Draw(t, "depth")}
		part := run(t.Context(), m, bounds)
		if part.Err != nil || bounds.MaxStates > 0 && part.States > bounds.MaxStates || bounds.MaxDepth > 0 && part.Depth > bounds.MaxDepth {
			t.Fatalf("%d states, depth %d, error %v", part.States, part.Depth, part.Err)
		}
		if part.Stop == search.Complete && (part.States != full.States || !maps.Equal(counterexamples(part), counterexamples(full))) {
			t.Fatalf("complete with %d states and %v, want %d and %v", part.States, counterexamples(part), full.States, counterexamples(full))
		}
		for _, c := range part.Counterexamples {
			if counterexamples(full)[c.Rule.ID] == "" || bounds.MaxDepth > 0 && len(c.Run)-1 > bounds.MaxDepth {
				t.Fatalf("%s by %s, where a full search finds %v", c.Rule.ID, text(c.Run), counterexamples(full))
			}
		}
	})
}

// The counts are those of the TLA+ model of two-phase commit.
func TestCountsTheStatesOfTwoPhaseCommit(t *testing.T) {
	for participants, want := range map[int]int{3: 288, 5: 8832, 6: 50816} {
		if got := run(t.Context(), commit(participants), search.Options{}); got.States != want || got.Stop != search.Complete || len(got.Counterexamples) > 0 {
			t.Errorf("%d participants: %d states, stop %d, %v; want %d states", participants, got.States, got.Stop, counterexamples(got), want)
		}
	}
}

// The counts are those of the TLA+ model of Paxos Commit, here with one resource manager.
func TestCountsTheStatesOfPaxosCommit(t *testing.T) {
	if r := run(t.Context(), load("testdata/paxos.design.yaml", map[string]string{"managers": "1"}), search.Options{}); r.States != 1461 || r.Err != nil || len(r.Counterexamples) > 0 {
		t.Errorf("%d states, error %v, found %v", r.States, r.Err, counterexamples(r))
	}
}

func TestAVariableWithTooManyKeysToSpreadIsSearchedAllTheSame(t *testing.T) {
	for _, start := range []int{0, 500} {
		r := run(t.Context(), parse(fmt.Sprintf(`
state: {n: 0, s: {type: set(int), init: "lists.range(%d).map(i, -i - 1)"}, m: {0: 0}}
actions: [{name: up, when: n < 300, do: [n = n + 1, "s = s - [n - 1] + [n]", "m[n %% 2] = n"]}]
rules: [{id: r, invariant: "!s.exists(x, x == 299)"}]
done: n == 300`, start)), search.Options{})
		if r.States != 301 || r.Taken["up"] != 300 || len(r.Counterexamples) != 1 || len(r.Counterexamples[0].Run) != 300 {
			t.Errorf("%d states, taken %v, error %v, found %v", r.States, r.Taken, r.Err, counterexamples(r))
		}
	}
}

func TestAnErrorInALoopOverASetIsFoundWhereItsElementIs(t *testing.T) {
	r := run(t.Context(), parse(`
state: {n: 3, s: {type: set(int), init: []}}
actions: [{name: down, when: n > 0, do: [n = n - 1, "s = s + [n]"]}]
rules: [{id: r, invariant: "s.all(x, 6 / x > 0)"}]`), search.Options{})
	if r.Stop != search.Failed || !strings.Contains(r.Err.Error(), "4:40: division by zero") || !strings.HasSuffix(r.Err.Error(), "3. down") {
		t.Errorf("stop %d: %v", r.Stop, r.Err)
	}
}

func TestGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	var first string
	for _, workers := range []int{1, 2, 7, 7} {
		m := load("testdata/commit.design.yaml", map[string]string{"participants": "5", "quorum": "4"})
		r := run(t.Context(), m, search.Options{Workers: workers, Finish: true})
		got := fmt.Sprint(r.States, r.Depth, r.Triggered, counterexamples(r), text(r.Stranded))
		if first == "" {
			first = got
		}
		if got != first || len(r.Counterexamples) != 1 {
			t.Errorf("%d workers give %s, and one gives %s", workers, got, first)
		}
	}
}

func TestStatesWiderThanAWord(t *testing.T) {
	r := run(t.Context(), parse(`
state: {at: 0, cells: "lists.range(70).map(i, 0)"}
actions:
  - {name: step, when: at < 70, do: ["cells[at] = 1", at = at + 1]}
  - {name: mark, when: "at > 0 && cells[at - 1] == 1 && at % 10 == 0", do: ["cells[at - 1] = 2"]}
rules: [{id: unmarked, invariant: "cells[69] < 2"}]
done: at == 70`), search.Options{})
	// Each tenth cell doubles the states that follow it.
	if want := 10*(1+2+4+8+16+32+64) + 128; r.States != want || len(r.Counterexamples) != 1 || len(r.Counterexamples[0].Run) != 72 {
		t.Errorf("%d states, want %d; found %v", r.States, want, counterexamples(r))
	}
}

const counter = `
state: {n: 0, log: [0], odd: false}
actions: [{name: count, do: [n = n + 1, odd = !odd, "log = log + [n]"]}]
rules: [{id: small, invariant: n < 5}]`

func TestEachBoundEndsAnUnboundedDesign(t *testing.T) {
	for want, options := range map[search.Stop]search.Options{
		search.AtMaxStates:   {MaxStates: 50},
		search.AtMaxDepth:    {MaxDepth: 50},
		search.AtMaxBytes:    {MaxBytes: 100_000},
		search.OutOfPatience: {Patience: 50, Fails: func(int) bool { return true }},
	} {
		r := run(t.Context(), parse(counter), options)
		var growing []string
		for _, g := range r.Growing {
			growing = append(growing, g.Variable)
		}
		if r.Stop != want || len(r.Counterexamples) != 1 || want != search.OutOfPatience && !slices.Equal(growing, []string{"n", "log"}) {
			t.Errorf("stop %d, want %d; growing %v; found %v", r.Stop, want, growing, counterexamples(r))
		}
	}
}

func TestABoundThatIsMetExactlyIsNotHit(t *testing.T) {
	if r := run(t.Context(), commit(3), search.Options{MaxStates: 288, MaxDepth: 10}); r.Stop != search.Complete {
		t.Errorf("stop %d after %d states at depth %d", r.Stop, r.States, r.Depth)
	}
}

func TestAnInterruptedSearchKeepsWhatItFound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := run(ctx, parse(counter), search.Options{Progress: func(states, _ int) {
		if states == 20 {
			cancel()
		}
	}})
	if r.Stop != search.Interrupted || r.States != 20 || len(r.Counterexamples) != 1 {
		t.Errorf("stop %d after %d states; found %v", r.Stop, r.States, counterexamples(r))
	}
}

func TestAFailureKeepsItsStepsAfterAViolationFromTheSameState(t *testing.T) {
	r := run(t.Context(), parse(`
state: {n: 1}
actions: [{name: up, do: [n = 2]}, {name: down, do: [n = 0]}]
rules: [{id: r, invariant: 4 / n == 0 before n == 2}]`), search.Options{})
	if r.Stop != search.Failed || !strings.HasSuffix(r.Err.Error(), "1. down") {
		t.Errorf("stop %d: %v", r.Stop, r.Err)
	}
}

func TestAnObligationThatIsMetAndReopenedInOneStepIsNotLost(t *testing.T) {
	policy := must(spec.ParsePolicy("p.yaml", []byte(`rules: [{id: ends, invariant: event.kind == "turn.started" implies eventually event.kind == "turn.ended"}]`)))
	for emit, lost := range map[string]int{"[{kind: turn.ended}, {kind: turn.started}]": 0, "[{kind: turn.started}]": 1} {
		d := must(must(spec.ParseDesign("d.yaml", []byte("actions: [{name: turn, emit: "+emit+"}]"), nil)).Select([]*spec.Policy{policy}, spec.Selection{}))
		if r := run(t.Context(), machine.New(d.Compiled(), machine.Faults{}), search.Options{}); len(r.Counterexamples) != lost || r.Err != nil {
			t.Errorf("%s: found %v, error %v", emit, counterexamples(r), r.Err)
		}
	}
}

func BenchmarkTwoPhaseCommit(b *testing.B) {
	for _, participants := range []int{6, 8} {
		b.Run(fmt.Sprint(participants), func(b *testing.B) {
			m, states := commit(participants), 0
			for b.Loop() {
				states += run(b.Context(), m, search.Options{}).States
			}
			b.ReportMetric(float64(states)/b.Elapsed().Seconds(), "states/s")
		})
	}
}

func BenchmarkRecords(b *testing.B) {
	for _, name := range []string{"paxos", "queues"} {
		b.Run(name, func(b *testing.B) {
			m, states := load("testdata/"+name+".design.yaml", nil), 0
			for b.Loop() {
				states += run(b.Context(), m, search.Options{}).States
			}
			b.ReportMetric(float64(states)/b.Elapsed().Seconds(), "states/s")
		})
	}
}
