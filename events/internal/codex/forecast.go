package codex

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// forecast tells what a restart would do to a thread now. It reads the thread's parts and changes none.
type forecast struct {
	of *thread
	// cursor names the turn at whose end the caller wants to resume, and atCursor is that end once it has passed.
	cursor   string
	atCursor *moment
	// running is true during a forecast, and resends if its restart writes the instructions again.
	running, resends bool
}

// moment is a point of a thread that it may be taken back to.
type moment struct {
	point  conversation.Point
	listed turnIndex
	stored loader.State
	damage damage
}

func (t *thread) moment() *moment {
	return &moment{point: t.history.talk.Now(), listed: t.turns.listed, stored: t.history.store.State, damage: t.history.damage}
}

func newForecast(t *thread) *forecast {
	if t.options.Thread != t.out.thread {
		return &forecast{of: t}
	}
	return &forecast{of: t, cursor: t.options.Cursor}
}

// leaveTurn is called when nothing more can belong to the last turn.
func (f *forecast) leaveTurn() { f.atCursor = f.momentAtCursor() }

func (f *forecast) momentAtCursor() *moment {
	if turns := f.of.turns; f.atCursor == nil && f.cursor != "" && turns.name(turns.listed) == f.cursor {
		return f.of.moment()
	}
	return f.atCursor
}

// run emits the events of a restart, in the release that the caller asks about or else the running one.
func (f *forecast) run() error {
	h, asked := f.of.history, format.Version(f.of.options.Version)
	if asked != "" && !asked.Known() {
		return fmt.Errorf("%q is no release of Codex; give one such as %s", string(asked), string(format.Newest))
	}
	if h.paginated && asked.Before(format.FirstCurrent) && !h.version.Before(format.FirstCurrent) {
		h.out.warn(asked.String() + " may not read this paginated rollout; the rules of later releases are used")
	}
	h.warnIfNewer(asked)
	stored, atCursor := h.view(cmp.Or(asked, h.version)), f.momentAtCursor()
	f.running, f.resends = true, stored.state.ResendsInstructions(stored.release)
	h.talk.Forecast(func() {
		f.restart(stored)
		if f.cursor != "" && f.checkCursor(atCursor) {
			stored.state = atCursor.stored
			h.talk.Rewind(atCursor.point.Branch, events.Event{Ref: f.cursor})
			why := stored.words(reasonUndo, "the history at the cursor still holds it", "the history at the cursor does not hold it")
			h.talk.Move(f.request(stored), h.cause(why))
		}
		f.reportCompacted(stored.state.Compacted)
		f.reportPending()
		f.reportStale()
	})
	f.running, f.resends = false, false
	return nil
}

// describe adds to a history.restored event what only a forecast knows.
func (f *forecast) describe(restored *events.Event) {
	if f.resends && restored.Attrs != nil {
		restored.Attrs["resends_instructions"] = true
	}
}

func (f *forecast) request(stored view) conversation.Context {
	talk := f.of.history.talk
	return loader.Request(stored.history(), &talk.Items, &talk.Contexts)
}

func (f *forecast) restart(stored view) {
	h := f.of.history
	next, why := h.talk.Now().Context, stored.restartWords()
	if !h.damage.unrooted {
		next = f.request(stored)
	}
	orphans, _ := h.talk.Contexts.Difference(stored.history(), next)
	isOrphan := make(map[conversation.Index]bool, len(orphans))
	for _, i := range orphans {
		isOrphan[i] = true
	}
	why.amend = func(change conversation.Change, i conversation.Index, e *events.Event) {
		switch {
		case change != conversation.Lost:
		case isOrphan[i]:
			e.Detail = "Codex leaves out a result whose call is not in the history"
		case f.resends && h.store.Role(i) == loader.Setting:
			e.Reason, e.Detail = events.ReasonDiscarded, ""
		}
	}
	h.talk.Restart(string(stored.release), next, h.cause(why))
	if h.damage.refusal.Detail != "" {
		h.talk.Refuse(h.damage.refusal)
	}
}

// checkCursor reports whether the thread can be resumed at the cursor.
func (f *forecast) checkCursor(at *moment) bool {
	turns, checked := f.of.turns, events.Event{Kind: events.CursorChecked, ID: f.cursor}
	f.of.out.emit(events.Event{Kind: events.CursorUsed, ID: f.cursor})
	switch {
	case at == nil:
		checked.Reason, checked.Detail = "unknown", "no turn of this thread has that id"
	case turns.findListed(f.cursor) == 0 || slices.ContainsFunc(turns.prompts(at.listed), turns.talk.Undone):
		checked.Reason, checked.Detail = "undone", "that turn was undone"
	default:
		checked.OK = true
	}
	f.of.out.emit(checked)
	return checked.OK
}

// reportRetained names a source that holds a prompt, if that is undone and out of the history.
func (f *forecast) reportRetained(prompt conversation.Index, reason, detail string) {
	if h := f.of.history; h.talk.Undone(prompt) && !h.talk.Has(prompt) {
		h.emitAbout(prompt, events.Event{Kind: events.SourceRetains, Reason: reason, Detail: detail})
	}
}

func (f *forecast) reportCompacted(compacted conversation.Context) {
	talk := f.of.history.talk
	f.of.out.from(f.of.compactions.at[compacted], func() {
		for _, i := range talk.Items.Prompts(talk.Contexts.List(compacted)) {
			f.reportRetained(i, "compacted-history", "the replacement_history of the latest compaction holds its text")
		}
	})
}

func (f *forecast) reportPending() {
	waiting := map[string]input{}
	for _, in := range f.of.inputs.waiting {
		waiting[in.digest] = in
	}
	for _, u := range f.of.undos.undone {
		// Input that came after the undo is the user sending the prompt again.
		if in, ok := waiting[f.of.history.talk.Items.At(u.prompt).Digest]; ok && in.undos < u.undo {
			f.of.out.from(positionOf(in.Step), func() {
				f.reportRetained(u.prompt, "pending-input", "input with the same text still waits for a turn")
			})
		}
	}
}

func (f *forecast) reportStale() {
	for _, process := range f.of.processes.names() {
		for _, u := range f.of.undos.undone[f.of.processes.holding[process]:] {
			if u.process != process && u.process != "" {
				f.reportRetained(u.prompt, "process", "process "+process+" loaded the thread before the undo and is still running")
			}
		}
	}
}
