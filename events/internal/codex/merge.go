package codex

import (
	"iter"
	"slices"

	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// merge is a cursor in a thread's part of the traffic, which it keeps level with the rollout.
//
// The rollout leads. At each record that the traffic shows too, the steps in front of it
// are taken first. Turn ids do the matching, because bare logs have no times and clocks
// differ; times only place what one of the two logs lacks.
type merge struct {
	out    *output
	turns  *turns
	inputs *inputs
	take   func(*appserver.Step)

	steps []*appserver.Step
	// hasRequests is false if the logs lack the client's side.
	hasRequests bool
	next        int
	// starts finds the step that starts a turn, and reverts the one that started a rollout.
	starts, reverts map[string]int
	// shown holds the turns that a rollout has, and whose steps thus add nothing.
	shown map[string]bool
}

func newMerge(seen *appserver.Thread, out *output, turns *turns, inputs *inputs, take func(*appserver.Step)) *merge {
	m := &merge{out: out, turns: turns, inputs: inputs, take: take}
	if seen == nil {
		return m
	}
	m.steps, m.hasRequests = seen.Steps, seen.HasRequests
	m.starts, m.reverts, m.shown = map[string]int{}, map[string]int{}, map[string]bool{}
	for i, step := range slices.Backward(m.steps) {
		switch step.Action {
		case appserver.StartTurn:
			m.starts[step.Turn] = i
		case appserver.Revert:
			m.reverts[step.Ref] = i
		}
	}
	return m
}

// start returns the step that starts a turn, or nil.
func (m *merge) start(turn string) *appserver.Step {
	if i, ok := m.starts[turn]; ok {
		return m.steps[i]
	}
	return nil
}

// takeUpTo takes the steps in front of the one at end.
func (m *merge) takeUpTo(end int) {
	at, inheriting := m.out.at, m.out.inheriting
	for m.next < end {
		step := m.steps[m.next]
		m.next++
		m.out.at, m.out.inheriting = positionOf(step), false
		m.take(step)
	}
	m.out.at, m.out.inheriting = at, inheriting
}

// ahead yields the steps that are still to be taken, up to the start of the next turn
// that a rollout has not shown.
func (m *merge) ahead() iter.Seq2[int, *appserver.Step] {
	return func(yield func(int, *appserver.Step) bool) {
		for i := m.next; i < len(m.steps); i++ {
			step := m.steps[i]
			if step.Action == appserver.StartTurn && !m.shown[step.Turn] || !yield(i, step) {
				return
			}
		}
	}
}

func (m *merge) catchUpToStart(turn string) {
	if i, ok := m.starts[turn]; ok {
		m.shown[turn] = true
		m.takeUpTo(i + 1)
	} else if !m.out.inheriting {
		m.catchUpInTime()
	}
}

// catchUpInTime takes the steps that are older than the current record. Steps
// with no time are taken to be, once the two logs have met.
func (m *merge) catchUpInTime() {
	end := m.next
	for i, step := range m.ahead() {
		if step.Time.IsZero() && len(m.shown) == 0 || !step.Time.Before(m.out.at.time) {
			break
		}
		end = i + 1
	}
	m.takeUpTo(end)
}

// catchUpToMigration reports whether a compaction is what a migration left of an undone
// turn. It stands outside any turn, and in the place of the undo, so that is taken first.
func (m *merge) catchUpToMigration() bool {
	if m.turns.open.index != 0 || m.out.inheriting {
		return false
	}
	compacted, end := false, 0
	for i := m.next; i < len(m.steps) && (end == 0 || m.steps[i].Action != appserver.StartTurn); i++ {
		step := m.steps[i]
		compacted = compacted || step.Action == appserver.Compact && !m.shown[step.Turn]
		if compacted && step.Action == appserver.RollBack {
			end = i + 1
		}
	}
	m.takeUpTo(end)
	return end > 0
}

func (m *merge) catchUpToEnd(turn string) {
	if !m.shown[turn] {
		return
	}
	for i, step := range m.ahead() {
		if step.Action == appserver.EndTurn && step.Turn == turn {
			m.takeUpTo(i)
			return
		}
	}
}

// catchUpToInput takes the request that a prompt came from, unless it is already waiting.
func (m *merge) catchUpToInput(digest string) {
	if !m.shown[m.turns.open.name] || m.inputs.find(digest, m.turns.open.name, m.start(m.turns.open.name)) >= 0 {
		return
	}
	for i, step := range m.ahead() {
		if m.isUnwritten(step) {
			return
		}
		if step.Action == appserver.Send && (step.Turn == m.turns.open.name || format.Digest(step.Text) == digest) {
			m.takeUpTo(i + 1)
		}
		if i < m.next || step.Action == appserver.EndTurn && step.Turn == m.turns.open.name {
			return
		}
	}
}

// catchUpToUndo returns the request that a stored undo came from, if the log has it.
// One that is of the right sort may yet be of a later undo, if the log starts after this
// one, so until the two logs have met it must also agree on the outcome or the time.
func (m *merge) catchUpToUndo(sameSort, sameOutcome func(*appserver.Step) bool) *appserver.Step {
	for i, step := range m.ahead() {
		if !sameSort(step) {
			continue
		}
		inTime := !step.Time.IsZero() && !m.out.at.time.Before(step.Time)
		if m.next == 0 && !inTime && !sameOutcome(step) {
			return nil
		}
		m.takeUpTo(i)
		m.next++
		return step
	}
	return nil
}

// catchUpToRollback returns the request that a marker came from, if the log has it.
func (m *merge) catchUpToRollback(turns int) *appserver.Step {
	return m.catchUpToUndo(func(step *appserver.Step) bool {
		return step.Action == appserver.RollBack && step.Turns == turns
	}, func(step *appserver.Step) bool { return step.Turn == m.turns.name(m.turns.listedWithout(turns)) })
}

// catchUpToRevert returns the request that started a rollout, if the log has it.
func (m *merge) catchUpToRevert(rollout string) *appserver.Step {
	if i, ok := m.reverts[rollout]; ok && i >= m.next {
		m.takeUpTo(i)
		m.next++
		return m.steps[i]
	}
	// The file was renamed, or the answer named none.
	return m.catchUpToUndo(func(step *appserver.Step) bool {
		return step.Action == appserver.Revert && (step.Ref == "" || !format.IsTimeOrdered(rollout))
	}, func(step *appserver.Step) bool { return m.turns.findListed(step.Turn) != 0 })
}

// catchUpToClose takes the remaining steps. What a running turn did last may not have
// reached the rollout yet, and is left out.
func (m *merge) catchUpToClose() {
	end := len(m.steps)
	for i := end - 1; i >= m.next; i-- {
		step := m.steps[i]
		if step.Action == appserver.Exit || step.Action == appserver.EndTurn {
			break
		}
		if step.Action == appserver.StartTurn && !m.shown[step.Turn] || m.isUnwritten(step) {
			end = i
		}
	}
	m.takeUpTo(end)
}

// isUnwritten reports whether a step is a prompt that the rollout has not shown so far.
func (m *merge) isUnwritten(step *appserver.Step) bool {
	return step.Action == appserver.Prompt && step.Position > m.turns.positions[step.Turn]
}
