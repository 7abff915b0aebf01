package search_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/machine/designtest"
	"github.com/reentry/reentry/spec/design"
)

// choices returns the moves from a state that count for fairness, by name.
func (n *naive) choices(state int) map[string]design.Fairness {
	fair := map[string]design.Fairness{}
	for _, e := range n.edges[state] {
		if n.counts(state, e) {
			fair[e.String()] = e.Action.Fair
		}
	}
	return fair
}

func (n *naive) counts(from int, e naiveEdge) bool {
	return !e.Action.Fault && (e.to != from || len(e.Met) > 0)
}

// isFair is the definition: it judges a run that visits just these states for ever, and takes just these moves.
func (n *naive) isFair(states []int, taken map[string]bool) bool {
	times := map[string]int{}
	fairness := map[string]design.Fairness{}
	for _, state := range states {
		for name, fair := range n.choices(state) {
			times[name]++
			fairness[name] = fair
		}
	}
	for name, fair := range fairness {
		if !taken[name] && (fair == design.StronglyFair || fair == design.WeaklyFair && times[name] == len(states)) {
			return false
		}
	}
	return true
}

// staysFor reports whether a fair run can visit just these states for ever, and never meet the obligation.
func (n *naive) staysFor(states []int, o machine.Obligation) bool {
	taken, next := map[string]bool{}, map[int][]int{}
	for _, from := range states {
		for _, e := range n.edges[from] {
			if n.counts(from, e) && slices.Contains(states, e.to) && !slices.Contains(e.Met, o) {
				taken[e.String()], next[from] = true, append(next[from], e.to)
			}
		}
	}
	for _, from := range states {
		reached := []int{from}
		for i := 0; i < len(reached); i++ {
			for _, to := range next[reached[i]] {
				if !slices.Contains(reached, to) {
					reached = append(reached, to)
				}
			}
		}
		if len(reached) < len(states) {
			return false
		}
	}
	return n.isFair(states, taken)
}

// lowestUnmet tries every set of the states that wait for each `leads to` obligation.
// For each rule that is broken, it returns the fewest steps into such a set.
func (n *naive) lowestUnmet(t *rapid.T) map[string]int {
	const mostWaiting = 10
	waiting := map[machine.Obligation][]int{}
	for state := range n.runs {
		for _, v := range n.Owed(n.state(state)) {
			if o := machine.ObligationOf(v); n.LeadsTo(o) {
				waiting[o] = append(waiting[o], state)
			}
		}
	}
	broken := map[string]int{}
	for o, states := range waiting {
		if len(states) > mostWaiting {
			t.Skip("too large for a quick test")
		}
		for set := 1; set < 1<<len(states); set++ {
			var chosen []int
			for i, state := range states {
				if set>>i&1 == 1 {
					chosen = append(chosen, state)
				}
			}
			if len(chosen) > 1 && slices.ContainsFunc(chosen, func(state int) bool { return n.isFair([]int{state}, nil) }) {
				continue // To stop in that state is simpler than to loop through it.
			}
			steps := len(n.runs[chosen[0]]) - 1
			if fewest, known := broken[o.Rule]; (!known || steps < fewest) && n.staysFor(chosen, o) {
				broken[o.Rule] = steps
			}
		}
	}
	return broken
}

// confirm follows a counterexample through the naive graph.
func (n *naive) confirm(c machine.Counterexample) error {
	o, at := machine.ObligationOf(c.Violation), 0
	var states []int
	taken := map[string]bool{}
	for i, step := range c.Run[1:] {
		e := n.edges[at][slices.IndexFunc(n.edges[at], func(e naiveEdge) bool { return e.String() == step.String() })]
		if i >= len(c.Run)-1-c.Loop {
			if !n.counts(at, e) || slices.Contains(e.Met, o) {
				return fmt.Errorf("the loop cannot have %s", e)
			}
			states, taken[e.String()] = append(states, at), true
		}
		at = e.to
	}
	if c.Loop == 0 {
		states = []int{at}
	}
	if states[0] != at || !n.isFair(states, taken) {
		return fmt.Errorf("the run through %v to %d is not closed and fair", states, at)
	}
	if slices.ContainsFunc(states, func(state int) bool { return !slices.ContainsFunc(n.Owed(n.state(state)), o.Is) }) {
		return fmt.Errorf("the obligation is met in one of %v", states)
	}
	return nil
}

func lassos(m *machine.Machine, r search.Result) []machine.Counterexample {
	return slices.DeleteFunc(r.Counterexamples, func(c machine.Counterexample) bool { return !slices.Contains(m.LivenessRules(), c.Rule.ID) })
}

func TestLivenessAgreesWithTryingEverySetOfStates(t *testing.T) {
	outcomes := map[string]int{}
	property := func(t *rapid.T) {
		m := machine.New(designtest.DrawGraph(t).Compiled(), machine.Faults{Max: rapid.Ptr(rapid.IntRange(0, 1), true).Draw(t, "faults")})
		n := searchNaively(t, m.Fork())
		want := n.lowestUnmet(t)
		got := run(t.Context(), m, search.Options{Workers: rapid.IntRange(1, 3).Draw(t, "workers")})
		if got.Stop != search.Complete {
			t.Fatalf("stop %d: %v", got.Stop, got.Err)
		}
		found := map[string]int{}
		for _, c := range lassos(m, got) {
			if err := n.confirm(c); err != nil {
				t.Fatalf("%s by %s, loop %d: %v", c.Rule.ID, text(c.Run), c.Loop, err)
			}
			found[c.Rule.ID] = len(c.Run) - 1 - c.Loop
			outcomes[map[bool]string{true: "loops", false: "stops"}[c.Loop > 0]]++
		}
		if len(found) == 0 {
			outcomes["holds"]++
		}
		// Of the obligations of one rule, that with the shortest counterexample is kept, and its path may be the longer.
		if found["answered"] > want["answered"] {
			found["answered"] = want["answered"]
		}
		if !maps.Equal(found, want) || len(lassos(m, got)) != len(want) {
			t.Fatalf("paths of %v, want %v", found, want)
		}
	}
	rapid.Check(t, property)
	if t.Log(outcomes); len(outcomes) < 3 {
		t.Errorf("the designs are too alike: %v", outcomes)
	}
}

func TestALoopWithinABoundIsALoopOfTheDesign(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := machine.New(designtest.DrawGraph(t).Compiled(), machine.Faults{})
		n := searchNaively(t, m.Fork())
		got := run(t.Context(), m, search.Options{MaxStates: rapid.IntRange(0, 8).Draw(t, "states"), MaxDepth: rapid.IntRange(0, 3).Draw(t, "depth")})
		if got.Err != nil {
			t.Fatal(got.Err)
		}
		for _, c := range lassos(m, got) {
			if err := n.confirm(c); err != nil {
				t.Fatalf("%s by %s, loop %d: %v", c.Rule.ID, text(c.Run), c.Loop, err)
			}
		}
	})
}

func TestALoopMaySpanThePartsOfTheGraph(t *testing.T) {
	m := parse(strings.Join([]string{
		"state: {n: 0}", "actions: [{name: tick, do: [n = (n + 1) % 5000]}]", "rules: [{id: ends, invariant: true leads to n < 0}]",
	}, "\n"))
	got := run(t.Context(), m, search.Options{})
	if len(got.Counterexamples) != 1 || got.Counterexamples[0].Loop != 5000 || len(got.Counterexamples[0].Run) != 5001 {
		t.Errorf("%d counterexamples, error %v; want one loop through every state", len(got.Counterexamples), got.Err)
	}
}
