package search

import (
	"context"
	"slices"

	"github.com/reentry/reentry/events/parallel"
)

// The search goes in rounds. Workers expand the chunks of a round side by side,
// then each shard of the seen set takes its candidates in chunk order, and the new
// ones are numbered in that order too. So states come in the order that a search
// on one core gives, however many there are.
const (
	chunkStates = 512
	// roundMoves bounds the moves of one round, and so its candidates.
	roundMoves = 1 << 20
)

// spot is a state, or with move >= 0 one of the transitions from it.
type spot struct{ state, move int }

var nowhere = spot{-1, -1}

// tally is what the rules made of some states.
type tally struct {
	triggered []int
	// first holds where each rule was first violated.
	first      []spot
	mostMoves  int
	faultsOnly bool
	// taken counts the transitions of each instance.
	taken []int
	// beyond lists, in order, the states that do not meet the constraint.
	beyond []int
}

func newTally(rules, instances int) tally {
	return tally{taken: make([]int, instances), triggered: make([]int, rules), first: slices.Repeat([]spot{nowhere}, rules)}
}

func (t *tally) note(rule int, at spot) {
	if t.first[rule] == nowhere {
		t.first[rule] = at
	}
}

// dropMoves forgets the violations on the transitions from a state.
func (t *tally) dropMoves(state int) {
	for rule, at := range t.first {
		if at.state == state && at.move >= 0 {
			t.first[rule] = nowhere
		}
	}
}

// failure is an expression that failed in a state, or in a move from it.
type failure struct {
	err     error
	state   int
	outcome *outcome
}

// chunk is a run of states, and the candidates that they lead to.
type chunk struct {
	tally
	failed  *failure
	targets []uint64
	parents []uint32
	byShard [shards][]candidate
	fresh   []bool
}

// candidate is an index into a chunk's targets, and the low half of the target's hash.
type candidate struct{ index, hash uint32 }

func (w *worker) expand(ctx context.Context, c *chunk, states []uint64, first int) {
	c.tally, c.failed, c.targets, c.parents = newTally(len(w.machine.Rules), len(w.instances)), nil, c.targets[:0], c.parents[:0]
	for shard := range c.byShard {
		c.byShard[shard] = c.byShard[shard][:0]
	}
	for i := range len(states) / w.words {
		if ctx.Err() != nil {
			return
		}
		if c.failed = w.visit(states[i*w.words:(i+1)*w.words], first+i, &c.tally); c.failed != nil {
			c.failed.state = first + i
			c.dropMoves(first + i) // They cannot be listed again.
			return
		}
		c.mostMoves = max(c.mostMoves, len(w.transitions))
		for move := range w.transitions {
			target := w.target(move)
			h := hash(target)
			if w.recent.add(target, h) {
				shard := &c.byShard[shardOf(h)]
				*shard = append(*shard, candidate{uint32(len(c.parents)), uint32(h)})
				c.targets, c.parents = append(c.targets, target...), append(c.parents, uint32(first+i))
			}
		}
	}
	c.fresh = append(c.fresh[:0], make([]bool, len(c.parents))...)
}

// visit judges a state and finds its successors.
func (w *worker) visit(state []uint64, index int, t *tally) *failure {
	if w.unchosen(state) {
		return w.successors(state, index, t)
	}
	here := spot{index, -1}
	for _, invariant := range w.stateless {
		if err := w.judge(invariant, state, here, t); err != nil {
			return &failure{err: err}
		}
	}
	for goal, rule := range w.goalRules {
		if reached, err := w.reached(goal, state); err != nil {
			return &failure{err: err}
		} else if reached {
			t.triggered[rule]++
		}
	}
	if within, err := w.within(state); err != nil {
		return &failure{err: err}
	} else if !within {
		w.transitions, t.beyond = w.transitions[:0], append(t.beyond, index)
		return nil
	}
	if failed := w.successors(state, index, t); failed != nil || w.deadlockRule < 0 {
		return failed
	}
	t.triggered[w.deadlockRule]++
	for _, move := range w.transitions {
		if !move.action.Fault {
			return nil
		}
	}
	switch done, err := w.done(state); {
	case done:
	case len(w.transitions) > 0:
		t.faultsOnly = true // No verdict rests on `done` here, so an error in it is none either.
	case err != nil:
		return &failure{err: err}
	default:
		t.note(w.deadlockRule, here)
	}
	return nil
}

// expandRound expands the states from first up to end. It returns nil if a variable has become too large to spread.
func (s *search) expandRound(ctx context.Context, first, end int) []chunk {
	count := (end - first + chunkStates - 1) / chunkStates
	for len(s.chunks) < count {
		s.chunks = append(s.chunks, chunk{})
	}
	chunks := s.chunks[:count]
	for learnt := false; ; {
		s.share(count, count, func(w *worker, i int) {
			start := first + i*chunkStates
			w.expand(ctx, &chunks[i], s.states[start*s.words:min(start+chunkStates, end)*s.words], start)
		})
		// An unknown entry, or a value with no room in its field, has spoilt the candidates, so the round runs again.
		wants := s.wants()
		if !wants && s.holds(s.sizes()) {
			if learnt {
				s.eachWorker(func(w *worker) { w.outcomes.forgetProvisional() })
			}
			return chunks
		}
		if !s.learn(s.whole) {
			return nil
		}
		s.widen(s.sizes())
		s.eachWorker((*worker).relay)
		// No state of this round has the new entries, so its outcomes stand until it ends. Truths are asked of the targets too.
		if learnt = learnt || wants; wants {
			s.eachWorker(func(w *worker) {
				w.truths.forgetProvisional()
				clear(w.reader.siftings)
			})
		}
	}
}

func (s *search) eachWorker(do func(*worker)) {
	for _, w := range s.workers {
		do(w)
	}
}

func (s *search) widen(sizes []int) {
	if longer, fits := s.extended(sizes); fits {
		s.layout = longer
		return
	}
	wider := newLayout(sizes, s.memorySlot)
	s.states, s.layout = wider.repack(s.states, s.layout), wider
	s.seen = newSeen(s.states, s.words)
}

// admit adds the candidates that are new to the states.
func (s *search) admit(chunks []chunk) {
	words := s.words
	s.share(shards, len(chunks), func(_ *worker, shard int) {
		seen := &s.seen[shard]
		for i := range chunks {
			c := &chunks[i]
			seen.warm(c.byShard[shard])
			for _, next := range c.byShard[shard] {
				if seen.add(c.targets[int(next.index)*words:][:words], uint64(next.hash)) {
					c.fresh[next.index] = true
				}
			}
		}
	})
	for i := range chunks {
		c := &chunks[i]
		for candidate, fresh := range c.fresh {
			if fresh {
				s.states = append(s.states, c.targets[candidate*words:][:words]...)
				s.parents = append(s.parents, c.parents[candidate])
			}
		}
	}
}

// share runs numbered tasks on at most so many of the workers.
func (s *search) share(tasks, most int, run func(w *worker, task int)) {
	parallel.Share(min(most, len(s.workers)), tasks, func(worker, task int) { run(s.workers[worker], task) })
}
