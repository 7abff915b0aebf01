// Package loader works out the history that Codex would rebuild from a rollout.
//
// Codex walks the file backwards, skipping the turns that were rolled back, to find
// a compaction to start from, and then replays it forwards. A Loader gives the same
// answer after every record of a single forward pass, for all rules at once.
package loader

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

// Loader follows the records of one thread.
type Loader struct {
	Forest
	State
	// A turn pays for a rollback if a user message turns up anywhere in it, even after
	// the marker. Until one does, the turn's steps are kept to be taken again.
	atTurnStart State
	steps       []func()
}

// State is all that a Loader knows at one point. It can be copied and put back.
type State struct {
	// Compacted is what the last compaction left.
	Compacted History

	forward History
	// afterCompaction is the history if the last compaction had left nothing.
	afterCompaction History
	compactingTurns int
	// base is the newest compaction that no rollback covers.
	base base
	// userTurns counts the turns that hold a user message and that no rollback covers.
	userTurns int
	// mergedTurns is how many must survive for any starting point to do so.
	mergedTurns int

	hasTurns, hasRollback, mergedAway bool
	turn                              struct{ counts, compacts, rolledBack bool }
}

// base is a starting point, and the net effect of the records since.
type base struct {
	history History
	// appended is how many items of history came later, and removed how many of the
	// starting point's own were cut.
	appended, removed int
	// userTurns is how many must survive for the starting point to do so.
	userTurns int
	below     *base
}

// History returns what a restart would rebuild now.
func (l *Loader) History(rules Rules) History {
	switch {
	case rules == Forward || !l.hasTurns:
		return l.forward
	case rules == Current:
		return l.base.history
	case l.SoleCompactionUndone():
		return l.afterCompaction
	}
	return l.forward
}

// SoleCompactionUndone reports whether a rollback covers the only turn that compacted.
func (l *Loader) SoleCompactionUndone() bool {
	return l.compactingTurns == 1 && l.base.below == nil
}

// StartTurn takes a task_started record.
func (l *Loader) StartTurn() {
	l.hasTurns = true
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

// Add takes a user message that an undo counts.
func (l *Loader) Add(item Item) {
	l.CountTurn()
	l.forward = l.Append(l.forward, item)
	l.base.history = l.Append(l.base.history, item)
	l.base.appended++
	if l.compactingTurns > 0 {
		l.afterCompaction = l.Append(l.afterCompaction, item)
	}
}

// Compact takes a compaction that left the given history.
func (l *Loader) Compact(replacement History) {
	l.take(func() {
		l.Compacted, l.forward, l.afterCompaction = replacement, replacement, 0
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
			l.mergedAway = true
		}
	})
}

// MergedAwayCompaction reports whether MergeTurns has made a rollback cover a compaction.
func (l *Loader) MergedAwayCompaction() bool { return l.mergedAway }

func (l *Loader) take(step func()) {
	if !l.turn.counts {
		l.steps = append(l.steps, step)
	}
	step()
}

func (l *Loader) cutBase(n int) {
	own := min(n, l.base.appended)
	l.base.history = l.cut(l.base.history, n)
	l.base.appended -= own
	l.base.removed += n - own
}

// dropBase carries what happened since a compaction over to the starting point before it.
func (l *Loader) dropBase() {
	dropped := l.base
	l.base = *dropped.below
	l.cutBase(dropped.removed)
	for _, item := range l.last(dropped.history, dropped.appended) {
		l.base.history = l.Append(l.base.history, item)
	}
	l.base.appended += dropped.appended
}

// HasTurns reports whether the file marks where turns start. The oldest do not.
func (l *Loader) HasTurns() bool { return l.hasTurns }
