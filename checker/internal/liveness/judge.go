package liveness

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec/expr"
)

// Ending is what comes of a run that goes round its last steps for ever, or stops.
type Ending struct {
	// Unmet lists the `leads to` obligations that then stay open. They are
	// violations unless a choice is neglected.
	Unmet []machine.Violation
	// Neglected lists the moves that fairness would have the run take, and Excused
	// the others that it could take and does not.
	Neglected, Excused []machine.Move
}

// Violations returns the obligations that the run breaks.
func (e Ending) Violations() []machine.Violation {
	if len(e.Neglected) > 0 {
		return nil
	}
	return e.Unmet
}

// ChoiceKey returns text that is equal for moves that make the same choice of the same action.
func ChoiceKey(move machine.Move) string {
	words := []string{move.Action.Name}
	for _, binding := range move.Bindings {
		words = append(words, expr.Format(binding.Value))
	}
	return strings.Join(words, " ")
}

// Judge looks at a run whose last `loop` steps are no faults and lead back to
// the state before them. With a loop of 0, the run stops.
func Judge(m *machine.Machine, run []machine.Step, loop int) (Ending, error) {
	end := run[len(run)-1].State
	cycle := run[len(run)-loop:]
	// The graph has a state for each step, with the moves that could be taken in its place.
	g, taken := &Graph{Starts: []int{0}}, map[int]bool{}
	var states []int32
	var choices []machine.Move
	numbers := map[string]int32{}
	for i := range max(loop, 1) {
		moves, err := changing(m, run[len(run)-1-loop+i].State)
		if err != nil {
			return Ending{}, &machine.Error{Moves: machine.Moves(run[:len(run)-loop+i]), Err: err}
		}
		for _, move := range moves {
			key := ChoiceKey(move)
			if _, known := numbers[key]; !known {
				numbers[key], choices, g.Fairness = int32(len(choices)), append(choices, move), append(g.Fairness, move.Action.Fair)
			}
			taken[len(g.Edges)] = loop > 0 && key == ChoiceKey(cycle[i].Move)
			g.Edges = append(g.Edges, Edge{To: Outside, Choice: numbers[key]})
		}
		states, g.Starts = append(states, int32(i)), append(g.Starts, len(g.Edges))
	}
	ending := Ending{Unmet: unmet(m, end, cycle)}
	neglected, excused := g.untaken(states, func(edge int) bool { return taken[edge] })
	for _, choice := range neglected {
		ending.Neglected = append(ending.Neglected, choices[choice])
	}
	for _, choice := range excused {
		ending.Excused = append(ending.Excused, choices[choice])
	}
	return ending, nil
}

// changing returns the moves from a state that are no fault and that change something.
func changing(m *machine.Machine, state *machine.State) ([]machine.Move, error) {
	enabled, err := m.Enabled(state)
	if err != nil {
		return nil, err
	}
	var moves []machine.Move
	key, trying := m.Key(state), m.Fork() // A move that is only tried triggers no rule.
	for _, move := range enabled {
		if move.Action.Fault {
			continue
		}
		step, err := trying.Apply(state, move)
		if err != nil {
			return nil, err
		}
		if len(step.Met) > 0 || m.Key(step.State) != key {
			moves = append(moves, move)
		}
	}
	return moves, nil
}

// unmet returns the `leads to` obligations that are open at the end, and all through the cycle.
func unmet(m *machine.Machine, end *machine.State, cycle []machine.Step) []machine.Violation {
	open := slices.DeleteFunc(m.Owed(end), func(v machine.Violation) bool { return !m.LeadsTo(machine.ObligationOf(v)) })
	for _, step := range cycle {
		owed := m.Owed(step.State)
		open = slices.DeleteFunc(open, func(v machine.Violation) bool {
			o := machine.ObligationOf(v)
			return slices.Contains(step.Met, o) || !slices.ContainsFunc(owed, o.Is)
		})
	}
	how := " (the run can go round its loop for ever)"
	if len(cycle) == 0 {
		how = " (the run can stop, since nothing fair is enabled)"
	}
	for i := range open {
		open[i].Message += how
	}
	return open
}
