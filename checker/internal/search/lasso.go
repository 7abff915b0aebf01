package search

import (
	"context"
	"slices"

	"github.com/reentry/reentry/checker/internal/liveness"
	"github.com/reentry/reentry/checker/machine"
)

// fairGraph is the transitions that a `leads to` rule is judged on. Only states
// that wait for such a rule have theirs.
type fairGraph struct {
	liveness.Graph
	// choices holds a move for each choice of the edges.
	choices pool[machine.Move]
	// meeting holds the edges that meet an obligation of a policy.
	meeting map[machine.Obligation]map[int]bool
}

// fairPart is the edges out of a run of states, numbered from the first of them.
type fairPart struct {
	ends    []int
	edges   []liveness.Edge
	meeting map[machine.Obligation][]int
	err     error
}

// judgeLiveness finds, for each `leads to` rule, a fair run that breaks it. It does so
// among the states that were expanded, so what it finds holds past any bound.
func (s *search) judgeLiveness(ctx context.Context, r *Result) error {
	obligations, isOpen := s.obligations(true)
	if len(obligations) == 0 {
		return nil
	}
	g, err := s.newFairGraph(ctx, func(state []uint64) bool {
		return slices.ContainsFunc(isOpen, func(open func([]uint64) bool) bool { return open(state) })
	})
	for i := 0; i < len(obligations) && err == nil; i++ {
		lasso, found := g.Find(ctx, func(state int) bool { return s.searched(state) && isOpen[i](s.state(state)) }, g.meeting[obligations[i]])
		if err = ctx.Err(); found && err == nil {
			err = s.addLasso(r, g, obligations[i], lasso)
		}
	}
	return err
}

func (s *search) newFairGraph(ctx context.Context, waits func(state []uint64) bool) (*fairGraph, error) {
	g := &fairGraph{Graph: liveness.Graph{Starts: []int{0}}, meeting: map[machine.Obligation]map[int]bool{}}
	expanded, indexOf := min(s.expanded, s.count()), s.index()
	known := func(state []uint64) int32 {
		if index := indexOf(state); s.searched(index) {
			return int32(index)
		}
		return liveness.Outside
	}
	parts := make([]fairPart, (expanded+partStates-1)/partStates)
	s.share(len(parts), len(parts), func(w *worker, i int) {
		if parts[i].err = ctx.Err(); parts[i].err == nil {
			first := i * partStates
			wanted := func(offset int) bool { return s.searched(first+offset) && waits(s.state(first+offset)) }
			parts[i] = g.edgesOf(w, s.states[first*s.words:min(first+partStates, expanded)*s.words], wanted, known)
		}
	})
	total := 0
	for _, p := range parts {
		if p.err != nil {
			return nil, p.err
		}
		total += len(p.edges)
	}
	g.Edges = make([]liveness.Edge, 0, total)
	for i := range parts {
		g.add(parts[i])
		parts[i] = fairPart{}
	}
	for _, move := range g.choices.values {
		g.Fairness = append(g.Fairness, move.Action.Fair)
	}
	return g, nil
}

func (g *fairGraph) add(p fairPart) {
	first := len(g.Edges)
	for _, end := range p.ends {
		g.Starts = append(g.Starts, first+end)
	}
	for obligation, edges := range p.meeting {
		if g.meeting[obligation] == nil {
			g.meeting[obligation] = map[int]bool{}
		}
		for _, edge := range edges {
			g.meeting[obligation][first+edge] = true
		}
	}
	g.Edges = append(g.Edges, p.edges...)
}

func (g *fairGraph) edgesOf(w *worker, states []uint64, wanted func(offset int) bool, known func([]uint64) int32) fairPart {
	p, scratch := fairPart{meeting: map[machine.Obligation][]int{}}, newTally(len(w.machine.Rules), len(w.instances))
	choices := map[*outcome]int32{}
	for state := range slices.Chunk(states, w.words) {
		w.transitions = w.transitions[:0]
		if wanted(len(p.ends)) {
			if failed := w.successors(state, 0, &scratch); failed != nil {
				return fairPart{err: failed.err}
			}
		}
		for i, move := range w.transitions {
			var met []machine.Obligation
			if move.seen != nil {
				met = move.seen.met
			}
			if move.action.Fault || len(met) == 0 && slices.Equal(w.target(i), state) {
				continue
			}
			for _, obligation := range met {
				p.meeting[obligation] = append(p.meeting[obligation], len(p.edges))
			}
			choice, numbered := choices[move.outcome]
			if !numbered {
				chosen := w.machine.NewMove(move.action, move.args)
				choice = int32(g.choices.id(liveness.ChoiceKey(chosen), chosen))
				choices[move.outcome] = choice
			}
			p.edges = append(p.edges, liveness.Edge{To: known(w.target(i)), Choice: choice})
		}
		p.ends = append(p.ends, len(p.edges))
	}
	return p
}

// addLasso takes a lasso's steps on the plain machine, which must agree that they break the obligation.
func (s *search) addLasso(r *Result, g *fairGraph, obligation machine.Obligation, lasso liveness.Lasso) error {
	run, err := s.runTo(spot{lasso.State, -1})
	for i := 0; i < len(lasso.Loop) && err == nil; i++ {
		run, err = s.machine.Extend(run, g.choices.values[lasso.Loop[i].Choice])
	}
	if err != nil {
		return err
	}
	ending, err := liveness.Judge(s.machine, run, len(lasso.Loop))
	if err != nil {
		return err
	}
	return r.add(machine.Counterexample{Run: run, Loop: len(lasso.Loop)}, ending.Violations(), obligation.Is)
}
