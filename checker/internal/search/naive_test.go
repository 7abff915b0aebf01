package search_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
)

// naive is a breadth-first search on the plain machine, which keeps everything.
type naive struct {
	*machine.Machine
	// runs holds a shortest run to each state, and edges the steps from it.
	runs    [][]machine.Step
	edges   [][]naiveEdge
	found   map[string][]machine.Step
	reached map[string]bool
	taken   map[string]int
	// beyond holds the states that do not meet the constraint.
	beyond map[int]bool
}

type naiveEdge struct {
	machine.Step
	to int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func searchNaively(t *rapid.T, m *machine.Machine) *naive {
	const mostStates = 1500
	n := &naive{Machine: m, found: map[string][]machine.Step{}, reached: map[string]bool{}, taken: map[string]int{}, beyond: map[int]bool{}}
	start := must(m.Start())
	n.runs = [][]machine.Step{{start}}
	n.note(n.runs[0], start.Violations)
	index := map[string]int{m.Key(start.State): 0}
	for i := 0; i < len(n.runs); i++ {
		if len(n.runs) > mostStates {
			t.Skip("too large for a quick test")
		}
		n.edges = append(n.edges, nil)
		for _, id := range must(m.Reached(n.state(i))) {
			n.reached[id] = true
		}
		if !must(m.Within(n.state(i))) {
			n.beyond[i] = true
			continue
		}
		moves := must(m.Enabled(n.state(i)))
		if len(moves) == 0 {
			n.note(n.runs[i], slices.DeleteFunc(must(m.Stuck(n.state(i))), func(v machine.Violation) bool { return v.Rule.ID != "deadlock" }))
		}
		for _, move := range moves {
			run := must(m.Extend(slices.Clip(n.runs[i]), move))
			step := run[len(run)-1]
			n.taken[move.Action.Name]++
			n.note(run, step.Violations)
			key := m.Key(step.State)
			if _, seen := index[key]; !seen {
				index[key], n.runs = len(n.runs), append(n.runs, run)
			}
			n.edges[i] = append(n.edges[i], naiveEdge{step, index[key]})
		}
	}
	n.findUnmet()
	return n
}

func (n *naive) state(i int) *machine.State { return n.runs[i][len(n.runs[i])-1].State }

// extent gives how a whole search ends, with its states and its depth.
func (n *naive) extent() (stop search.Stop, states, depth int) {
	for i, run := range n.runs {
		if n.beyond[i] {
			stop = search.AtConstraint
		} else if !n.state(i).Unchosen {
			states, depth = states+1, len(run)-1
		}
	}
	return stop, states, depth
}

func (n *naive) note(run []machine.Step, violations []machine.Violation) {
	for _, v := range violations {
		if n.found[v.Rule.ID] == nil {
			n.found[v.Rule.ID] = run
		}
	}
}

// reaches searches forwards from a state for an edge that meets the goal.
func (n *naive) reaches(from int, byFaults bool, goal func(naiveEdge) bool) bool {
	queue, seen := []int{from}, map[int]bool{from: true}
	for ; len(queue) > 0; queue = queue[1:] {
		if n.beyond[queue[0]] {
			return true // Nothing is known of what follows.
		}
		for _, e := range n.edges[queue[0]] {
			if !byFaults && e.Action.Fault {
				continue
			}
			if goal(e) {
				return true
			}
			if !seen[e.to] {
				seen[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	return false
}

func (n *naive) findUnmet() {
	open := make([][]machine.Obligation, len(n.runs))
	for i := range n.runs {
		for _, v := range n.Open(n.state(i)) {
			open[i] = append(open[i], machine.ObligationOf(v))
		}
	}
	for i, obligations := range open {
		for _, o := range obligations {
			if n.found[o.Rule] == nil && !n.reaches(i, true, func(e naiveEdge) bool { return slices.Contains(e.Met, o) || !slices.Contains(open[e.to], o) }) {
				n.found[o.Rule] = n.runs[i]
			}
		}
	}
}

func (n *naive) stranded() []machine.Step {
	done := make([]bool, len(n.runs))
	for i := range done {
		done[i] = must(n.Done(n.state(i)))
	}
	for i, run := range n.runs {
		if !done[i] && !n.reaches(i, false, func(e naiveEdge) bool { return done[e.to] }) {
			return run
		}
	}
	return nil
}

func text(run []machine.Step) string {
	if run == nil {
		return "none"
	}
	return fmt.Sprint(machine.Moves(run))
}
