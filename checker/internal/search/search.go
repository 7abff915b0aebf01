// Package search visits every state of a design, breadth first, on all cores.
//
// Values are interned so that a state is a few words. As in LTSmin, each action
// is memoised on the slots that it reads, and CEL runs only on a miss. The slots
// are those that an evaluation did read, so a guard that is false at its first
// variable depends on that one alone.
//
// So the finer the slots, the rarer a miss. A list that keeps its length has a slot
// for each element (space.go), and a map, a set or a queue one for each key (spread.go).
// A loop over a map or a set reads only the keys that could matter to it (design.Sieve).
package search

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec/design"
)

const (
	mostStates = math.MaxInt32 / 2
	// memoEntries is shared out among the workers. A memo that is full starts again.
	memoEntries = 2 << 20
)

// Options bound a search. A bound of zero is no bound.
type Options struct {
	MaxStates, MaxDepth int
	// MaxBytes bounds an estimate of the memory that states and values take.
	MaxBytes int
	// Patience is how many states the search goes on for, in search of other
	// violations, once it has one of a rule for which Fails is true.
	Patience int
	Fails    func(rule int) bool
	// Finish asks whether the design can always become done.
	Finish bool
	// Workers defaults to the number of cores.
	Workers  int
	Progress func(states, depth int)
}

// Stop is why a search ended.
type Stop uint8

// The reasons to stop. Only after Complete have all states been seen.
const (
	Complete Stop = iota
	AtMaxStates
	AtMaxDepth
	AtMaxBytes
	// AtConstraint has seen all the states within the design's constraint, and some beyond it.
	AtConstraint
	OutOfPatience
	Interrupted
	Failed
	// overgrown asks for a new start, since a variable has become too large to spread.
	overgrown
)

// Result is what a search found.
type Result struct {
	Stop Stop
	// Err is the expression that failed, as a *machine.Error.
	Err error
	// States and Depth leave out the states beyond the constraint, which Beyond counts.
	States, Depth, Beyond int
	// Counterexamples has a shortest one for each rule that is violated.
	Counterexamples []machine.Counterexample
	// Stranded is a shortest run after which only a fault, if anything, can lead
	// to `done`. It is nil if there is none, or if Options.Finish did not ask.
	Stranded []machine.Step
	// NeverDone is set if the search is complete, and the design's `done` holds in no state.
	NeverDone bool
	// FaultsOnly is set if a state would be a deadlock but for the faults that it enables.
	FaultsOnly bool
	// Triggered runs parallel to the machine's rules.
	Triggered []int
	// Taken counts the transitions of each action that has any.
	Taken   map[string]int
	Growing []Growth
}

// plan is what the workers share.
type plan struct {
	*space
	// instances starts with those of the design's Init, which inits counts.
	instances []instance
	inits     int
	// stateless and remembering list invariants. One that remembers is part of the
	// state, so it is judged on each transition and not once in each state.
	stateless, remembering    []int
	invariantRules, goalRules []int
	deadlockRule, memoLimit   int
}

type search struct {
	plan
	Options
	machine *machine.Machine
	prefix  []machine.Step
	workers []*worker
	chunks  []chunk
	// whole holds the variables that are too large to spread.
	whole map[int]bool

	// states are in breadth-first order, and those before expanded have been visited.
	states   []uint64
	parents  []uint32
	seen     *[shards]table
	expanded int
	// levels holds the index of the first state at each depth.
	levels []int
	growth growth
	tally
	failed *failure
	// failedAt is the count of states when a violation that fails was first known.
	failedAt int
	// violatedBeyond is set if a rule is violated one step past MaxDepth.
	violatedBeyond bool
}

// Run searches on from the last step of prefix, which starts with that of machine.Start.
func Run(ctx context.Context, m *machine.Machine, prefix []machine.Step, options Options) Result {
	whole := map[int]bool{}
	for {
		s := newSearch(m, prefix, options, whole)
		if stop := s.explore(ctx); stop != overgrown {
			return s.conclude(ctx, stop)
		}
	}
}

func newSearch(m *machine.Machine, prefix []machine.Step, options Options, whole map[int]bool) *search {
	s := &search{whole: whole, Options: options, machine: m, prefix: prefix, parents: []uint32{0}, levels: []int{0}}
	s.MaxStates = min(cmp.Or(s.MaxStates, mostStates), mostStates)
	s.space, s.states = newSpace(m, prefix[len(prefix)-1].State, whole)
	s.seen = newSeen(s.states, s.words)
	for _, action := range m.Actions {
		for _, given := range action.Instances {
			s.instances = append(s.instances, instance{action, given})
		}
	}
	if m.Design.Init != nil {
		s.inits = len(m.Design.Init.Instances)
	}
	if s.unchosen(s.states) {
		s.MaxStates++ // That is no state of the design.
	}
	s.tally = newTally(len(m.Rules), len(s.instances))
	for i, invariant := range m.Invariants {
		rule := m.Rule(invariant.Rule)
		if s.invariantRules = append(s.invariantRules, rule); invariant.Form.Remembers() {
			s.remembering, s.triggered[rule] = append(s.remembering, i), m.Triggered()[rule]
		} else {
			s.stateless = append(s.stateless, i)
		}
	}
	for _, goal := range m.Goals {
		s.goalRules = append(s.goalRules, m.Rule(goal.Rule))
	}
	for _, violation := range prefix[len(prefix)-1].Violations {
		s.note(m.Rule(violation.Rule.ID), spot{0, -1})
	}
	s.deadlockRule = m.Rule(design.Deadlock)
	for range cmp.Or(s.Workers, runtime.GOMAXPROCS(0)) {
		s.workers = append(s.workers, newWorker(&s.plan, m))
	}
	s.memoLimit = memoEntries / len(s.workers)
	return s
}

func (s *search) count() int { return len(s.parents) }

func (s *search) state(index int) []uint64 { return s.states[index*s.words : (index+1)*s.words] }

func (s *search) explore(ctx context.Context) Stop {
	for s.expanded < s.count() {
		depth, end := len(s.levels)-1, s.count()
		s.levels = append(s.levels, end)
		for s.expanded < end {
			if stop := s.round(ctx, min(s.expanded+s.roundStates(), end), depth); stop != Complete {
				return stop
			}
			if s.Progress != nil {
				s.Progress(s.count(), depth)
			}
		}
	}
	if len(s.beyond) > 0 {
		return AtConstraint
	}
	return Complete
}

// searched reports whether the successors of a state are known.
func (s *search) searched(index int) bool {
	_, beyond := slices.BinarySearch(s.beyond, index)
	return index >= 0 && index < s.expanded && !beyond
}

// roundStates sizes a round by the most moves that a state has had. It must not
// depend on the number of workers, since bounds are checked between rounds.
func (s *search) roundStates() int {
	return min(max(roundMoves/max(s.mostMoves, 1), chunkStates), 32*chunkStates)
}

// round visits the states up to end. It returns Complete if the search can go on.
func (s *search) round(ctx context.Context, end, depth int) Stop {
	chunks := s.expandRound(ctx, s.expanded, end)
	if chunks == nil {
		return overgrown
	}
	if ctx.Err() != nil {
		return Interrupted
	}
	var failed *failure
	for i := range chunks {
		failed = cmp.Or(failed, chunks[i].failed)
	}
	atBound := s.MaxDepth > 0 && depth == s.MaxDepth
	if s.failed = failed; failed != nil {
		// What was violated before the failure often explains it.
		for i := range chunks[:(failed.state-s.expanded)/chunkStates+1] {
			s.add(&chunks[i].tally, atBound)
		}
		return Failed
	}
	s.admit(chunks)
	s.expanded = end
	s.growth.record(s.variety(), depth)
	for i := range chunks {
		s.add(&chunks[i].tally, atBound)
	}
	switch {
	case atBound && (s.count() > s.levels[depth+1] || s.violatedBeyond):
		if end < s.levels[depth+1] {
			return Complete // The rest of this level is within the bound.
		}
		s.truncate(min(end, s.MaxStates))
		return AtMaxDepth
	case s.count() > s.MaxStates:
		s.truncate(s.MaxStates)
		return AtMaxStates
	case s.expanded == s.count():
	case s.MaxBytes > 0 && s.bytes()+s.count()*(4+4*8*s.words) > s.MaxBytes:
		return AtMaxBytes
	case s.Patience > 0 && s.failedAt > 0 && s.count()-s.failedAt > s.Patience:
		return OutOfPatience
	}
	return Complete
}

// add takes in the tally of a chunk. At the bound on depth, a transition is one step too far.
func (s *search) add(t *tally, atBound bool) {
	s.mostMoves, s.faultsOnly = max(s.mostMoves, t.mostMoves), s.faultsOnly || t.faultsOnly
	s.beyond = append(s.beyond, t.beyond...)
	for instance, times := range t.taken {
		s.taken[instance] += times
	}
	for rule, at := range t.first {
		s.triggered[rule] += t.triggered[rule]
		switch {
		case at == nowhere || s.first[rule] != nowhere:
		case atBound && at.move >= 0:
			s.violatedBeyond = true
		default:
			s.first[rule] = at
		}
		if s.failedAt == 0 && s.first[rule] != nowhere && s.Fails != nil && s.Fails(rule) {
			s.failedAt = s.count()
		}
	}
}

func (s *search) truncate(count int) {
	s.states, s.parents = s.states[:count*s.words], s.parents[:count]
}
