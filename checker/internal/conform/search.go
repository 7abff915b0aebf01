package conform

import (
	"container/heap"
	"slices"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
)

// run is steps of the design that explain the start of a thread.
type run struct {
	// last leads from the end of before to node. Both are nil at the start.
	before *run
	last   *edge
	node   *node
	// at counts the events explained, and idle the steps since the last of them.
	at, idle int
	names    renaming
	// role is the thread of the design that the log's is taken to be. The events of the others do not show.
	role string
}

// scout is the role of a run that shows no events, and looks for the design's threads.
const scout = "\x00"

// miss is a run whose last step went on to emit an event that the thread does not have next.
type miss struct {
	*run
	event *events.Event
	// differs names the field at fault, if the kind is right.
	differs string
}

// search looks for a run that explains a thread. It tries first the runs that have
// explained most, so a thread that conforms costs little more than its length.
type search struct {
	*Model
	graph  *graph
	thread *thread
	start  *node

	queue runQueue
	seen  map[runKey]bool
	roles map[string]bool
	// outside holds the runs that wait at a state outside the constraint.
	outside []*run
	// tried counts the runs since furthest last grew.
	tried int

	// furthest is the most events that a run has explained. Ends are the runs that
	// stop there, and misses those that go on in another way.
	furthest int
	ends     []*run
	misses   []miss

	explained, gaveUp bool
	// pastConstraint is set once no run within the constraint was left, at the event constrainedAt.
	pastConstraint bool
	constrainedAt  int
	err            error
}

// runKey is equal for runs that can go on in the same ways.
type runKey struct {
	node  *node
	at    int
	names uint64
	role  string
}

func (m *Model) search(g *graph, th *thread) *search {
	s := &search{Model: m, graph: g, thread: th, seen: map[runKey]bool{}, roles: map[string]bool{}}
	s.start, s.err = g.start()
	if s.err != nil {
		return s
	}
	if m.vocabulary.Gives("thread") {
		s.cast(scout)
	} else {
		s.cast("")
	}
	s.exhaust()
	// A thread that not even the runs outside the constraint explain is no behaviour at any size.
	if s.refuted() && len(s.outside) > 0 {
		s.pastConstraint, s.constrainedAt, s.tried = true, s.furthest, 0
		for _, r := range s.outside {
			s.queue.add(r)
		}
		s.exhaust()
	}
	return s
}

// refuted reports whether every run was tried in vain.
func (s *search) refuted() bool { return !s.explained && !s.gaveUp && s.err == nil }

// cast starts the runs in which the log's thread has a role, unless they have been started.
func (s *search) cast(role string) {
	if !s.roles[role] {
		s.roles[role] = true
		s.add(&run{node: s.start, role: role})
	}
}

func (s *search) exhaust() {
	for s.queue.Len() > 0 && !s.explained && !s.gaveUp {
		r := heap.Pop(&s.queue).(queued).run
		for step := range s.graph.edges(r.node, s.promising(r)) {
			s.extend(r, step)
			if s.explained {
				return
			}
		}
		if s.err == nil {
			s.err = s.graph.machine.Shown(r.failure(s.promising(r)))
		}
		s.gaveUp = s.tried > s.maxStates
	}
}

// promising returns a test for the actions that could go on with a run. Most of a
// design's steps start with an event of another kind, and need not be worked out.
func (s *search) promising(r *run) func(*design.Action) bool {
	if s.roles[scout] {
		return anyAction // The event may be another thread's.
	}
	next := func(kind events.Kind) bool { return kind == s.thread.log[r.at].Kind || s.thread.hides(kind, r.at) }
	return func(action *design.Action) bool { return action.MayOpenWith(next) }
}

// addOtherMisses adds the steps that the search passed over where it ended.
func (s *search) addOtherMisses() {
	for _, r := range s.ends {
		promising := s.promising(r)
		for step := range s.graph.edges(r.node, func(action *design.Action) bool { return !promising(action) }) {
			s.extend(r, step)
		}
	}
}

// extend takes a step at the end of a run, for as long as its events are the thread's.
func (s *search) extend(before *run, step *edge) {
	r := run{before: before, last: step, node: step.to, at: before.at, idle: before.idle + 1, names: before.names, role: before.role}
	for i := 0; i < len(step.events) && r.at < len(s.thread.log); i++ {
		emitted, logged := &step.events[i], &s.thread.log[r.at].Event
		if r.role == scout {
			s.cast(emitted.Thread)
		}
		if emitted.Thread != r.role || s.thread.hides(emitted.Kind, r.at) {
			continue
		}
		if emitted.Kind != logged.Kind {
			s.addMiss(r, emitted, "")
			return
		}
		names, differs := s.match(emitted, logged, r.names)
		if differs != "" {
			s.addMiss(r, emitted, differs)
			return
		}
		for _, field := range idFields {
			if used := field.of(logged); used.value != "" && s.thread.lastUse[used] == r.at {
				names = names.retire(used)
			}
		}
		r.at, r.idle, r.names = r.at+1, 0, names
	}
	s.add(new(r))
}

func (s *search) add(r *run) {
	key := runKey{r.node, r.at, r.names.sum, r.role}
	if s.seen[key] {
		return
	}
	s.seen[key], s.tried = true, s.tried+1
	s.explained = r.at == len(s.thread.log)
	if s.reaches(r) {
		s.ends = append(s.ends, r)
	}
	if r.node.outside && !s.pastConstraint {
		s.outside = append(s.outside, r)
	} else {
		s.queue.add(r)
	}
}

func (s *search) addMiss(r run, emitted *events.Event, differs string) {
	if s.reaches(&r) {
		s.misses = append(s.misses, miss{new(r), emitted, differs})
	}
}

// reaches reports whether no run has explained more than this one, and moves furthest up to it.
func (s *search) reaches(r *run) bool {
	if r.at > s.furthest {
		s.furthest, s.ends, s.misses, s.tried = r.at, s.ends[:0], s.misses[:0], 0
	}
	return r.at == s.furthest
}

// steps returns the runs that end in each step of this one, in order.
func (r *run) steps() []*run {
	var steps []*run
	for ; r.before != nil; r = r.before {
		steps = append(steps, r)
	}
	slices.Reverse(steps)
	return steps
}

// failure returns the error of the state that a run ends in, or of a step from there that was tried.
func (r *run) failure(tried func(*design.Action) bool) error {
	failure := &machine.Error{Err: r.node.err}
	if i := slices.IndexFunc(r.node.edges, func(e edge) bool { return e.err != nil && tried(e.move.Action) }); i >= 0 {
		failure.Err, failure.Moves = r.node.edges[i].err, []machine.Move{r.node.edges[i].move}
	}
	if failure.Err == nil {
		return nil
	}
	var moves []machine.Move
	for _, step := range r.steps() {
		moves = append(moves, step.last.move)
	}
	failure.Moves = append(moves, failure.Moves...)
	return failure
}
