// Package loader works out the context that Codex would rebuild from a rollout. Its answer
// follows from the records that it was given and from the release alone, and it emits nothing.
//
// Codex walks the file backwards, skipping the turns that were rolled back, to find
// a compaction to start from, and then replays it forwards. A Loader gives the same
// answer after every record of a single forward pass, for all releases at once.
package loader

import "github.com/reentry/reentry/events/conversation"

// Rules names one of the ways in which Codex has rebuilt history.
type Rules int

const (
	// Forward starts from the last compaction. Paginated files have no rollback
	// markers, so this is all that they need.
	Forward Rules = iota
	// Early is Codex 0.128. It applies compactions that a rollback covers, and starts
	// from nothing if the rollback covers the only one.
	Early
	// Current is Codex 0.153 and later, which pass over such compactions.
	Current
)

// Loader follows the valid records of one thread.
type Loader struct {
	State
	lists
	// A turn pays for a rollback if a user message turns up anywhere in it, even after
	// the marker. Until one does, the turn's steps are kept to be taken again.
	atTurnStart State
	steps       []func()
}

// New returns a loader that builds its contexts in the given store.
func New(contexts *conversation.Contexts) *Loader { return &Loader{lists: lists{contexts: contexts}} }

// State is all that a Loader knows at one point. It can be copied and put back.
type State struct {
	// Compacted is what the last compaction left.
	Compacted conversation.Context
	// HasTurns is false until a record marks the start of a turn. The oldest files have none.
	HasTurns bool
	// MergedAway is true once MergeTurns has made a rollback cover a compaction.
	MergedAway bool
	// Told is what Codex believes the model to know since the last compaction.
	Told Told

	forward conversation.Context
	// afterCompaction is the history if the last compaction had left nothing.
	afterCompaction conversation.Context
	compactingTurns int
	// base is the newest compaction that no rollback covers.
	base base
	// userTurns counts the turns that hold a user message and that no rollback covers.
	userTurns int
	// mergedTurns is how many must survive for any starting point to do so.
	mergedTurns int

	hasRollback bool
	turn        struct{ counts, compacts, rolledBack bool }
}

// base is a starting point, and the net effect of the records since.
type base struct {
	history conversation.Context
	// appended is how many items of history came later, and removed how many of the
	// starting point's own user messages were cut.
	appended, removed int
	// userTurns is how many must survive for the starting point to do so.
	userTurns int
	below     *base
}

// History returns what a restart would rebuild now.
func (s *State) History(rules Rules) conversation.Context {
	switch {
	case rules == Current:
		return s.base.history
	case rules == Early && s.SoleCompactionUndone():
		return s.afterCompaction
	}
	return s.forward
}

// SoleCompactionUndone reports whether a rollback covers the only turn that compacted.
func (s *State) SoleCompactionUndone() bool { return s.compactingTurns == 1 && s.base.below == nil }

// StartTurn takes a task_started record.
func (l *Loader) StartTurn() {
	l.HasTurns = true
	l.turn.counts, l.turn.compacts, l.turn.rolledBack = false, false, false
	l.atTurnStart, l.steps = l.State, l.steps[:0]
}

// Restore goes back to an earlier state, as a revert does.
func (l *Loader) Restore(state State) {
	l.State, l.atTurnStart, l.steps = state, state, l.steps[:0]
}

// CountTurn notes that the turn holds a user message.
func (l *Loader) CountTurn() {
	if l.turn.counts {
		return
	}
	l.State = l.atTurnStart
	l.turn.counts = true
	l.userTurns++
	for _, step := range l.steps {
		step()
	}
}

// Add takes a history item, whose role must have been set.
func (l *Loader) Add(item conversation.Index) {
	if l.Role(item) == Counted {
		l.CountTurn()
	}
	if !l.turn.counts {
		l.steps = append(l.steps, func() { l.add(item) })
	}
	l.add(item)
}

func (l *Loader) add(item conversation.Index) {
	l.forward = l.contexts.Append(l.forward, item)
	l.base.history = l.contexts.Append(l.base.history, item)
	l.base.appended++
	if l.compactingTurns > 0 {
		l.afterCompaction = l.contexts.Append(l.afterCompaction, item)
	}
}

// Tell takes a record of what the model has been told.
func (l *Loader) Tell(told Told) { l.take(func() { l.Told |= told }) }

// Compact takes a compaction that left the given history, and leaves Codex believing told.
func (l *Loader) Compact(replacement conversation.Context, told Told) {
	l.take(func() {
		l.Compacted, l.forward, l.afterCompaction, l.Told = replacement, replacement, 0, told
		if !l.turn.compacts {
			l.turn.compacts = true
			l.compactingTurns++
		}
		if !l.turn.rolledBack {
			below := l.base
			l.base = base{history: replacement, userTurns: l.userTurns, below: &below}
		}
	})
}

// RollBack takes a thread_rolled_back marker.
func (l *Loader) RollBack(turns int) {
	if turns <= 0 {
		return
	}
	l.take(func() {
		l.forward, l.afterCompaction = l.cut(l.forward, turns), l.cut(l.afterCompaction, turns)
		l.cutBase(turns)
		l.turn.rolledBack, l.hasRollback = true, true
		for l.base.below != nil && max(l.base.userTurns, l.mergedTurns) > l.userTurns-turns {
			l.dropBase()
		}
		l.userTurns = max(0, l.userTurns-turns)
		l.mergedTurns = min(l.mergedTurns, l.userTurns)
	})
}

// MergeTurns takes a turn_context of a turn that never started, which an injected
// message can leave. Walking backwards, Codex looks for that start in vain, and so
// takes the whole file up to here for one turn, which any rollback in it covers.
func (l *Loader) MergeTurns() {
	l.take(func() {
		l.compactingTurns, l.mergedTurns = min(l.compactingTurns, 1), l.userTurns
		l.turn.compacts, l.turn.rolledBack = l.compactingTurns > 0, l.hasRollback
		for l.hasRollback && l.base.below != nil {
			l.dropBase()
			l.MergedAway = true
		}
	})
}

func (l *Loader) take(step func()) {
	if !l.turn.counts {
		l.steps = append(l.steps, step)
	}
	step()
}

func (l *Loader) cutBase(n int) {
	before := l.base.history
	l.base.history = l.cut(before, n)
	if own := l.countedAmong(before, l.base.appended, n); own < n {
		l.base.appended, l.base.removed = 0, l.base.removed+n-own
		return
	}
	gone, _ := l.contexts.Part(before, l.base.history)
	l.base.appended = max(0, l.base.appended-len(gone))
}

// dropBase carries what happened since a compaction over to the starting point before it.
func (l *Loader) dropBase() {
	dropped := l.base
	l.base = *dropped.below
	l.cutBase(dropped.removed)
	l.base.history = l.contexts.Append(l.base.history, l.last(dropped.history, dropped.appended)...)
	l.base.appended += dropped.appended
}
