package search

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// The search goes in rounds. Workers expand the chunks of a round side by side,
// then each shard of the seen set takes its candidates in chunk order, and the new
// ones are numbered in that order too. So states come in the order that a search
// on one core gives, however many there are.
const (
	chunkStates = 128
	// roundMoves bounds the moves tried in one round, and so its candidates.
	roundMoves = 1 << 20
)

// spot is a state, or with move >= 0 one of the transitions from it.
type spot struct{ state, move int }

var nowhere = spot{-1, -1}

// tally is what the rules made of some states.
type tally struct {
	triggered []int
	// first holds where each rule was first violated.
	first []spot
}

func newTally(rules int) tally {
	return tally{triggered: make([]int, rules), first: slices.Repeat([]spot{nowhere}, rules)}
}

func (t *tally) note(rule int, at spot) {
	if t.first[rule] == nowhere {
		t.first[rule] = at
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
	byShard [shards][]int32
	fresh   []bool
}

func (w *worker) expand(c *chunk, states []uint64, first int) {
	c.tally, c.failed, c.targets, c.parents = newTally(len(w.machine.Rules)), nil, c.targets[:0], c.parents[:0]
	for shard := range c.byShard {
		c.byShard[shard] = c.byShard[shard][:0]
	}
	for i := range len(states) / w.words {
		state := states[i*w.words : (i+1)*w.words]
		if c.failed = w.visit(state, first+i, &c.tally); c.failed != nil {
			c.failed.state = first + i
			return
		}
		for move := range w.transitions {
			if target := w.target(move); !slices.Equal(target, state) {
				shard := &c.byShard[shardOf(hash(target))]
				*shard = append(*shard, int32(len(c.parents)))
				c.parents = append(c.parents, uint32(first+i))
				for _, word := range target {
					c.targets = append(c.targets, word)
				}
			}
		}
	}
	c.fresh = append(c.fresh[:0], make([]bool, len(c.parents))...)
}

// visit judges a state and finds its successors.
func (w *worker) visit(state []uint64, index int, t *tally) *failure {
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
	if failed := w.successors(state, index, t); failed != nil || w.deadlockRule < 0 {
		return failed
	}
	if t.triggered[w.deadlockRule]++; len(w.transitions) == 0 {
		if done, err := w.done(state); err != nil {
			return &failure{err: err}
		} else if !done {
			t.note(w.deadlockRule, here)
		}
	}
	return nil
}

// expandRound expands the states from first up to end.
func (s *search) expandRound(first, end int) ([]chunk, *failure) {
	count := (end - first + chunkStates - 1) / chunkStates
	for len(s.chunks) < count {
		s.chunks = append(s.chunks, chunk{})
	}
	chunks := s.chunks[:count]
	for {
		s.share(count, count, func(w *worker, i int) {
			start := first + i*chunkStates
			w.expand(&chunks[i], s.states[start*s.words:min(start+chunkStates, end)*s.words], start)
		})
		// A value with no room in its field has spoilt the candidates, so the round runs again.
		if sizes := s.sizes(); !s.layout.holds(sizes) {
			s.widen(sizes)
			continue
		}
		var failed *failure
		for i := range chunks {
			failed = cmp.Or(failed, chunks[i].failed)
		}
		return chunks, failed
	}
}

func (s *search) widen(sizes []int) {
	wider := newLayout(sizes)
	s.states, s.layout = wider.repack(s.states, s.layout), wider
	s.seen = newSeen(s.states, s.words)
	for _, w := range s.workers {
		w.relay()
	}
}

// admit adds the candidates that are new to the states.
func (s *search) admit(chunks []chunk) {
	words := s.words
	s.share(shards, len(chunks), func(_ *worker, shard int) {
		seen := &s.seen[shard]
		for i := range chunks {
			c := &chunks[i]
			for _, candidate := range c.byShard[shard] {
				if target := c.targets[int(candidate)*words:][:words]; seen.add(target, hash(target)) {
					c.fresh[candidate] = true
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
	var next atomic.Int64
	work := func(w *worker) {
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			run(w, task)
		}
	}
	var others sync.WaitGroup
	for _, w := range s.workers[1:max(min(most, len(s.workers)), 1)] {
		others.Go(func() { work(w) })
	}
	work(s.workers[0])
	others.Wait()
}
