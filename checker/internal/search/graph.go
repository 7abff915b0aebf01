package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec/sentence"
)

// graph holds the transitions backwards, to tell what can still be reached. The
// search does not keep them, since most designs do not ask.
type graph struct {
	// The edges into state i are edges[starts[i]:starts[i+1]].
	starts []int
	edges  []edge
	// unknown marks the states that have successors which were not searched.
	unknown []bool
	// meeting lists the states that have a move which meets an obligation.
	meeting map[machine.Obligation][]uint32
}

// edge is the index of a state times two, plus one if the move is a fault.
type edge uint32

func (e edge) state() int  { return int(e >> 1) }
func (e edge) fault() bool { return e&1 == 1 }

// partStates is the number of states whose edges a worker lists at a time.
const partStates = 8 * chunkStates

// part is the edges out of a run of states.
type part struct {
	from    []edge
	to      []uint32
	meeting map[machine.Obligation][]uint32
	err     error
}

func (s *search) newGraph(ctx context.Context) (*graph, error) {
	g := &graph{starts: make([]int, s.count()+2), unknown: make([]bool, s.count()), meeting: map[machine.Obligation][]uint32{}}
	expanded, indexOf := min(s.expanded, s.count()), s.index()
	for state := range g.unknown {
		g.unknown[state] = !s.searched(state)
	}
	parts := make([]part, (expanded+partStates-1)/partStates)
	s.share(len(parts), len(parts), func(w *worker, i int) {
		if parts[i].err = ctx.Err(); parts[i].err == nil {
			parts[i] = s.edgesOf(w, i*partStates, min((i+1)*partStates, expanded), indexOf, g.unknown)
		}
	})
	total := 0
	for _, p := range parts {
		if p.err != nil {
			return nil, p.err
		}
		total += len(p.to)
		for _, to := range p.to {
			g.starts[to+2]++
		}
		for obligation, states := range p.meeting {
			g.meeting[obligation] = append(g.meeting[obligation], states...)
		}
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	g.edges = make([]edge, total)
	for _, p := range parts {
		for i, to := range p.to {
			g.edges[g.starts[to+1]] = p.from[i]
			g.starts[to+1]++
		}
	}
	return g, nil
}

func (s *search) edgesOf(w *worker, first, end int, indexOf func([]uint64) int, unknown []bool) part {
	p, scratch := part{meeting: map[machine.Obligation][]uint32{}}, newTally(len(s.machine.Rules), len(s.instances))
	for state := first; state < end; state++ {
		if !s.searched(state) {
			continue
		}
		if failed := w.successors(s.state(state), state, &scratch); failed != nil {
			return part{err: failed.err}
		}
		for i, move := range w.transitions {
			from := edge(state << 1)
			if move.action.Fault {
				from++
			}
			if to := indexOf(w.target(i)); to < 0 {
				unknown[state] = true
			} else if to != state {
				p.from, p.to = append(p.from, from), append(p.to, uint32(to))
			}
			if move.seen != nil {
				for _, obligation := range move.seen.met {
					p.meeting[obligation] = append(p.meeting[obligation], uint32(state))
				}
			}
		}
	}
	return p
}

// index returns a function that gives the index of a state, or -1.
func (s *search) index() func([]uint64) int {
	mask := uint64(2)<<bits.Len(uint(s.count())) - 1
	places := make([]uint32, mask+1)
	find := func(state []uint64) *uint32 {
		place := hash(state) & mask
		for places[place] != 0 && !slices.Equal(s.state(int(places[place]-1)), state) {
			place = (place + 1) & mask
		}
		return &places[place]
	}
	for i := range s.count() {
		*find(s.state(i)) = uint32(i + 1)
	}
	return func(state []uint64) int { return int(*find(state)) - 1 }
}

// firstCutOff returns the first state from which no good one can be reached, or -1.
func (g *graph) firstCutOff(good []bool, byFaults bool) int {
	var queue []int
	for state := range good {
		if good[state] = good[state] || g.unknown[state]; good[state] {
			queue = append(queue, state)
		}
	}
	for len(queue) > 0 {
		state := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		for _, e := range g.edges[g.starts[state]:g.starts[state+1]] {
			if !good[e.state()] && (byFaults || !e.fault()) {
				good[e.state()], queue = true, append(queue, e.state())
			}
		}
	}
	return slices.Index(good, false)
}

// judgeGraph finds the obligations that can no longer be met, and the states that cannot finish.
func (s *search) judgeGraph(ctx context.Context, r *Result) error {
	g, err := s.newGraph(ctx)
	obligations, isOpen := s.obligations(false)
	good := make([]bool, s.count())
	for i := 0; i < len(obligations) && err == nil && ctx.Err() == nil; i++ {
		for state := range good {
			good[state] = !isOpen[i](s.state(state))
		}
		for _, state := range g.meeting[obligations[i]] {
			good[state] = true
		}
		if doomed := g.firstCutOff(good, true); doomed >= 0 {
			err = s.addUnmet(r, obligations[i], doomed)
		}
	}
	if err = cmp.Or(err, ctx.Err()); err == nil && s.Finish {
		r.Stranded, err = s.stranded(g)
	}
	return err
}

func (s *search) addUnmet(r *Result, obligation machine.Obligation, state int) error {
	run, err := s.runTo(spot{state, -1})
	if err != nil {
		return err
	}
	return r.add(machine.Counterexample{Run: run}, s.machine.Open(run[len(run)-1].State), obligation.Is)
}

// obligations lists the `leads to` obligations, or else the `eventually` ones, in the
// order of the states, each with a test of whether it is open in a state.
func (s *search) obligations(leadsTo bool) (all []machine.Obligation, isOpen []func([]uint64) bool) {
	for i, invariant := range s.machine.Invariants {
		if f := s.fields[s.firstObligation+i]; invariant.Form == sentence.Eventually && invariant.LeadsTo == leadsTo {
			all = append(all, machine.Obligation{Rule: invariant.Rule, Check: i})
			isOpen = append(isOpen, func(state []uint64) bool { return f.get(state) == uint32(sentence.Open) })
		}
	}
	f, memories := s.fields[s.memorySlot], s.memories.values
	seen, openIn := make([]bool, len(memories)), map[machine.Obligation][]bool{}
	for state := range s.count() {
		memory := f.get(s.state(state))
		if seen[memory] {
			continue
		}
		seen[memory] = true
		for _, obligation := range s.machine.Awaited(memories[memory]) {
			if s.machine.LeadsTo(obligation) != leadsTo {
				continue
			}
			if openIn[obligation] == nil {
				open := make([]bool, len(memories))
				all, isOpen = append(all, obligation), append(isOpen, func(state []uint64) bool { return open[f.get(state)] })
				openIn[obligation] = open
			}
			openIn[obligation][memory] = true
		}
	}
	return all, isOpen
}

// anyDone reports whether `done` holds in some state. It starts with the deepest,
// which most often are. A state in which `done` fails to evaluate is not done.
func (s *search) anyDone(ctx context.Context) bool {
	for state := s.count() - 1; state >= 0; state-- {
		if done, _ := s.workers[0].done(s.state(state)); done || ctx.Err() != nil {
			return true
		}
	}
	return false
}

func (s *search) stranded(g *graph) (run []machine.Step, err error) {
	done := make([]bool, s.count())
	for state := range done {
		if done[state], err = s.workers[0].done(s.state(state)); err != nil {
			return nil, s.explain(&failure{err: err, state: state})
		}
	}
	if state := g.firstCutOff(done, false); state >= 0 {
		return s.runTo(spot{state, -1})
	}
	return nil, nil
}
