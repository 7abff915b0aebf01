package search

import (
	"context"
	"errors"
	"slices"

	"github.com/reentry/reentry/checker/machine"
)

var errDisagree = errors.New("the search and a plain run of its steps disagree, which is a bug in reentry")

func (s *search) conclude(ctx context.Context, stop Stop) Result {
	r := Result{Stop: stop, Beyond: len(s.beyond), FaultsOnly: s.faultsOnly, Triggered: s.triggered, Taken: map[string]int{}}
	r.States, r.Depth = s.extent()
	for i, times := range s.taken {
		if times > 0 {
			r.Taken[s.instances[i].action.Name] += times
		}
	}
	if stop == AtMaxStates || stop == AtMaxDepth || stop == AtMaxBytes {
		r.Growing = s.growing()
	}
	s.seen, s.chunks = nil, nil
	for rule, at := range s.first {
		if at != nowhere && r.Err == nil {
			r.Err = s.addViolation(&r, s.machine.Rules[rule].ID, at)
		}
	}
	if r.Err == nil && s.failed == nil && stop != Interrupted && (s.Finish || s.machine.Awaits()) {
		r.Err = s.judgeGraph(ctx, &r)
	}
	if r.Err == nil && s.failed == nil && stop != Interrupted && len(s.machine.LivenessRules()) > 0 {
		r.Err = s.judgeLiveness(ctx, &r)
	}
	if r.Err == nil && stop == Complete && s.machine.Design.Done != nil {
		r.NeverDone, r.Err = !s.anyDone(ctx), ctx.Err()
	}
	if s.failed != nil && r.Err == nil {
		r.Err = s.explain(s.failed)
	}
	if ctx.Err() != nil && errors.Is(r.Err, ctx.Err()) {
		r.Stop, r.Err = Interrupted, nil
	} else if r.Err != nil {
		r.Stop = Failed
	}
	return r
}

// extent counts the states of the design that are within its constraint, and gives the depth of the last.
func (s *search) extent() (states, depth int) {
	end := s.count()
	for i := len(s.beyond) - 1; i >= 0 && s.beyond[i] == end-1; i-- {
		end--
	}
	depth, _ = slices.BinarySearch(s.levels, end)
	states = s.count() - len(s.beyond)
	if s.unchosen(s.states) {
		states--
	}
	return states, max(depth-1, 0)
}

// moves returns the moves from the first state to a spot.
func (s *search) moves(to spot) ([]machine.Move, error) {
	var moves []machine.Move
	w, scratch := s.workers[0], newTally(len(s.machine.Rules), len(s.instances))
	// last is the move from state, or -1 for the first that leads to child.
	add := func(state, last, child int) error {
		if failed := w.successors(s.state(state), state, &scratch); failed != nil {
			return failed.err
		}
		for i, move := range w.transitions {
			if i == last || last < 0 && slices.Equal(w.target(i), s.state(child)) {
				moves = append(moves, s.machine.NewMove(move.action, move.args))
				return nil
			}
		}
		return errDisagree
	}
	var err error
	if to.move >= 0 {
		err = add(to.state, to.move, 0)
	}
	for state := to.state; state > 0 && err == nil; state = int(s.parents[state]) {
		err = add(int(s.parents[state]), -1, state)
	}
	slices.Reverse(moves)
	return moves, err
}

// runTo takes the steps to a spot on the plain machine.
func (s *search) runTo(to spot) ([]machine.Step, error) {
	moves, err := s.moves(to)
	run := slices.Clone(s.prefix)
	for i := 0; i < len(moves) && err == nil; i++ {
		run, err = s.machine.Extend(run, moves[i])
	}
	return run, err
}

func (s *search) addViolation(r *Result, rule string, at spot) error {
	run, err := s.runTo(at)
	if err != nil {
		return err
	}
	last := run[len(run)-1]
	violations := last.Violations
	if s.machine.Rule(rule) == s.deadlockRule {
		if violations, err = s.machine.Stuck(last.State); err != nil {
			return err
		}
	}
	return r.add(machine.Counterexample{Run: run}, violations, func(v machine.Violation) bool { return v.Rule.ID == rule })
}

// add keeps a run as the counterexample of the first wanted violation, unless its rule has one as short.
func (r *Result) add(found machine.Counterexample, violations []machine.Violation, wanted func(machine.Violation) bool) error {
	index := slices.IndexFunc(violations, wanted)
	if index < 0 {
		return errDisagree
	}
	found.Violation = violations[index]
	switch other := slices.IndexFunc(r.Counterexamples, func(c machine.Counterexample) bool { return c.Rule == found.Rule }); {
	case other < 0:
		r.Counterexamples = append(r.Counterexamples, found)
	case len(found.Run) < len(r.Counterexamples[other].Run):
		r.Counterexamples[other] = found
	}
	return nil
}

func (s *search) explain(f *failure) error {
	moves, err := s.moves(spot{f.state, -1})
	if err != nil {
		return err
	}
	if f.outcome != nil {
		moves = append(moves, s.machine.NewMove(f.outcome.action, f.outcome.args))
	}
	return &machine.Error{Moves: append(machine.Moves(s.prefix), moves...), Err: f.err}
}
