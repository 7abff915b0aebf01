package codex

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// finish says what a restart would do now.
func (t *thread) finish() error {
	t.catchUpToClose()
	t.leaveTurn()
	if err := t.restartAs(version(t.options.Version)); err != nil {
		return err
	}
	t.restore()
	if t.options.Thread == t.id && t.options.Cursor != "" {
		t.resumeAt(t.options.Cursor)
	}
	t.reportCompacted()
	t.reportPending()
	t.reportStale()
	return nil
}

// resumeAt keeps the turns up to and including the cursor.
func (t *thread) resumeAt(cursor string) {
	t.emit(events.Event{Kind: events.CursorUsed, ID: cursor})
	checked := events.Event{Kind: events.CursorChecked, ID: cursor}
	switch at := t.atCursor; {
	case at == nil:
		checked.Reason, checked.Detail = "unknown", "no turn of this thread has that id"
	case t.findListed(cursor) == 0 || t.prompts.At(t.turns.At(at.listed).lastPrompt).undone:
		checked.Reason, checked.Detail = "undone", "that turn was undone"
	default:
		checked.OK = true
	}
	t.emit(checked)
	if !checked.OK {
		return
	}
	t.markUndone(t.atCursor.kept, events.Event{Ref: cursor})
	t.store.Restore(t.atCursor.store)
	t.moveTo(t.stored(), cause{
		reason:   reasonUndo,
		returned: "the history at the cursor still holds it",
		lost:     t.lossDetail("the history at the cursor does not hold it"),
	})
}

func (t *thread) reportRetained(i promptIndex, reason, detail string) {
	if p := t.prompts.At(i); p.undone && p.place != inHistory {
		t.emitAbout(i, events.Event{Kind: events.SourceRetains, Reason: reason, Detail: detail})
	}
}

func (t *thread) reportCompacted() {
	t.from(t.compactions.at[t.store.Compacted], func() {
		for _, i := range onlyPrompts(t.store.Items(t.store.Compacted)) {
			t.reportRetained(i, "compacted-history", "the replacement_history of the latest compaction holds its text")
		}
	})
}

func (t *thread) reportPending() {
	waiting := map[wire.Print]input{}
	for _, in := range t.traffic.inputs {
		waiting[in.print] = in
	}
	for _, u := range t.undone {
		// Input that came after the undo is the user sending the prompt again.
		if in, ok := waiting[t.prompts.At(u.prompt).print]; ok && in.undos < u.undo {
			t.from(positionOf(in.Step), func() {
				t.reportRetained(u.prompt, "pending-input", "input with the same text still waits for a turn")
			})
		}
	}
}

func (t *thread) reportStale() {
	for _, process := range slices.Sorted(maps.Keys(t.traffic.holders)) {
		for _, u := range t.undone[t.traffic.holders[process]:] {
			if u.process != process && u.process != "" {
				t.reportRetained(u.prompt, "process", "process "+process+" loaded the thread before the undo and is still running")
			}
		}
	}
}
