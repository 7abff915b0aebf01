package codex

import (
	"iter"

	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// The rollout leads the merge. At each record that the app-server log shows too, the steps
// in front of it are taken first. Turn ids do the matching, because bare logs have no
// times and clocks differ; times only place what one of the two logs lacks.

// ahead yields the steps that are still to be taken, up to the start of the next turn
// that a rollout has not shown.
func (f *traffic) ahead() iter.Seq2[int, *appserver.Step] {
	return func(yield func(int, *appserver.Step) bool) {
		for i := f.next; i < len(f.steps); i++ {
			step := f.steps[i]
			if step.Action == appserver.StartTurn && !f.shown[step.Turn] || !yield(i, step) {
				return
			}
		}
	}
}

func (t *thread) catchUpToStart(turn string) {
	if i, ok := t.traffic.starts[turn]; ok {
		t.traffic.shown[turn] = true
		t.takeSteps(i + 1)
	} else if !t.inheriting {
		t.catchUpInTime()
	}
}

// catchUpInTime takes the steps that are older than the current record. Steps
// with no time are taken to be, once the two logs have met.
func (t *thread) catchUpInTime() {
	end := t.traffic.next
	for i, step := range t.traffic.ahead() {
		if step.Time.IsZero() && len(t.traffic.shown) == 0 || !step.Time.Before(t.at.time) {
			break
		}
		end = i + 1
	}
	t.takeSteps(end)
}

// catchUpToMigration reports whether a compaction is what a migration left of an undone
// turn. It stands outside any turn, and in the place of the undo, so that is taken first.
func (t *thread) catchUpToMigration() bool {
	if !t.paginated || t.open.index != 0 || t.inheriting {
		return false
	}
	compacted, end := false, 0
	for i := t.traffic.next; i < len(t.traffic.steps) && (end == 0 || t.traffic.steps[i].Action != appserver.StartTurn); i++ {
		step := t.traffic.steps[i]
		compacted = compacted || step.Action == appserver.Compact && !t.traffic.shown[step.Turn]
		if compacted && step.Action == appserver.RollBack {
			end = i + 1
		}
	}
	t.takeSteps(end)
	return end > 0
}

func (t *thread) catchUpToEnd(turn string) {
	if !t.traffic.shown[turn] {
		return
	}
	for i, step := range t.traffic.ahead() {
		if step.Action == appserver.EndTurn && step.Turn == turn {
			t.takeSteps(i)
			return
		}
	}
}

// catchUpToInput takes the request that a prompt came from, unless it is already waiting.
func (t *thread) catchUpToInput(text wire.Print) {
	if !t.traffic.shown[t.open.name] || t.findInput(text) >= 0 {
		return
	}
	for i, step := range t.traffic.ahead() {
		if t.isUnwritten(step) {
			return
		}
		if step.Action == appserver.Send && (step.Turn == t.open.name || wire.PrintOf(step.Text) == text) {
			t.takeSteps(i + 1)
		}
		if i < t.traffic.next || step.Action == appserver.EndTurn && step.Turn == t.open.name {
			return
		}
	}
}

// catchUpToUndo returns the request that a stored undo came from, if the log has it.
// One that is of the right sort may yet be of a later undo, if the log starts after this
// one, so until the two logs have met it must also agree on the outcome or the time.
func (t *thread) catchUpToUndo(sameSort, sameOutcome func(*appserver.Step) bool) *appserver.Step {
	for i, step := range t.traffic.ahead() {
		if !sameSort(step) {
			continue
		}
		inTime := !step.Time.IsZero() && !t.at.time.Before(step.Time)
		if t.traffic.next == 0 && !inTime && !sameOutcome(step) {
			return nil
		}
		t.takeSteps(i)
		t.traffic.next++
		return step
	}
	return nil
}

// catchUpToRevert returns the request that started a rollout, if the log has it.
func (t *thread) catchUpToRevert(rollout string) *appserver.Step {
	if i, ok := t.traffic.reverts[rollout]; ok && i >= t.traffic.next {
		t.takeSteps(i)
		t.traffic.next++
		return t.traffic.steps[i]
	}
	// The file was renamed, or the answer named none.
	return t.catchUpToUndo(func(step *appserver.Step) bool {
		return step.Action == appserver.Revert && (step.Ref == "" || !isTimeOrdered(rollout))
	}, func(step *appserver.Step) bool { return t.findListed(step.Turn) != 0 })
}

// catchUpToClose takes the remaining steps. What a running turn did last may not have
// reached the rollout yet, and is left out.
func (t *thread) catchUpToClose() {
	end := len(t.traffic.steps)
	for i := end - 1; i >= t.traffic.next; i-- {
		step := t.traffic.steps[i]
		if step.Action == appserver.Exit || step.Action == appserver.EndTurn {
			break
		}
		if step.Action == appserver.StartTurn && !t.traffic.shown[step.Turn] || t.isUnwritten(step) {
			end = i
		}
	}
	t.takeSteps(end)
}

// isUnwritten reports whether a step is a prompt that the rollout has not shown so far.
func (t *thread) isUnwritten(step *appserver.Step) bool {
	return step.Action == appserver.Prompt && step.Position > int(t.promptCounts[step.Turn])
}
