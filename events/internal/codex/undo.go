package codex

import (
	"cmp"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// undo is what the user asked for, and what Codex made of it. The three can differ.
type undo struct {
	// kept is the last prompt that the user meant to keep.
	kept promptIndex
	// listed is the last turn that the client still lists.
	listed turnIndex
	// history is what the model is left with.
	history loader.History

	stored bool
	// request is the acknowledged request, if an app-server log has it.
	request *appserver.Step
	// what names the undo for people.
	what string
	// stayed says why a prompt that the undo covers may be left in the history.
	stayed string
}

// undonePrompt remembers who undid a prompt, since other processes do not learn of it.
type undonePrompt struct {
	prompt  promptIndex
	undo    int
	process string
}

// rollBack takes the marker of a legacy undo.
func (t *thread) rollBack(turns int) {
	t.leaveTurn()
	request := t.catchUpToUndo(func(step *appserver.Step) bool {
		return step.Action == appserver.RollBack && step.Turns == turns
	}, func(step *appserver.Step) bool { return step.Turn == t.turnName(t.listedWithout(turns)) })
	t.store.RollBack(turns)
	u := undo{kept: t.keptWithout(turns), listed: t.listedWithout(turns), history: t.stored(), stored: true, request: request}
	u.what = rollbackOf(turns)
	u.stayed = t.version.String() + " counts user messages, not turns: it removed a steer or an injected message instead"
	if current := t.store.History(loader.Current); u.history != current && t.store.Summary(t.live) != t.store.Summary(current) {
		u.stayed = t.version.String() + " counts a compaction's summary as a user message, and removed that instead"
	}
	t.apply(u)
}

// revert takes the start of a paginated file, which goes on from base. A nil base is missing.
func (t *thread) revert(rollout string, base *snapshot) {
	t.leaveTurn()
	request := t.catchUpToRevert(rollout)
	u := undo{kept: t.kept, listed: t.listed, history: t.live}
	if base != nil {
		t.store.Restore(base.store)
		u = undo{kept: base.kept, listed: base.listed, history: t.stored()}
		if base.unrooted {
			// What is stored lacks its beginning, which the app-server log may have shown.
			u.history = t.store.TrimAfter(t.live, u.kept)
		}
	} else if request != nil {
		u = t.asked(request)
	}
	u.stored, u.request, u.what = true, request, "a revert, which started this file"
	t.open = openTurn{}
	t.apply(u)
}

// takeUnmarkedUndo takes an acknowledged undo that no rollout shows.
func (t *thread) takeUnmarkedUndo(request *appserver.Step) {
	u := t.asked(request)
	if request.Action == appserver.RollBack {
		// Only a legacy thread can be rolled back. If its file is paginated now, it was
		// migrated, which folds each marker into the lines that remain.
		u.stored, u.what = t.paginated, rollbackOf(request.Turns)
	} else {
		// The file of a later revert makes this one's needless.
		u.stored, u.what = request.Ref != "" && t.current != t.id && request.Ref < t.current, "a revert"
	}
	t.apply(u)
}

func rollbackOf(turns int) string {
	if turns == 1 {
		return "a rollback of the last turn"
	}
	return "a rollback of the last " + strconv.Itoa(turns) + " turns"
}

// asked returns what a request undoes, for one that no rollout shows.
func (t *thread) asked(request *appserver.Step) undo {
	u := undo{kept: t.kept, listed: t.listed, request: request}
	if request.Action == appserver.RollBack {
		u.kept, u.listed = t.keptWithout(request.Turns), t.listedWithout(request.Turns)
	} else if first := t.findListed(request.Turn); first != 0 {
		u.kept, u.listed = t.keptBefore(t.kept, first), t.turns.At(first).previous
	}
	u.history = t.store.TrimAfter(t.live, u.kept)
	return u
}

func (t *thread) apply(u undo) {
	t.undos++
	id, process := "undo-"+strconv.Itoa(t.undos), ""
	if u.request != nil {
		process = u.request.Process
	}
	undone := t.markUndone(u.kept, events.Event{Ref: id, Process: process, Detail: u.what})
	if u.stored {
		t.emit(events.Event{Kind: events.UndoStored, ID: id, Process: process})
	}
	t.moveTo(u.history, cause{
		reason:   reasonUndo,
		returned: "a later undo went back to a history that still holds it",
		lost:     t.lossDetail(t.version.String() + " removed more user messages than the undone turns held"),
	})
	for _, i := range undone {
		if t.hasRollout && t.prompts.At(i).place == inHistory {
			t.emitAbout(i, events.Event{Kind: events.HistoryStayed, Ref: id, Detail: u.stayed})
		}
	}
	t.updateView(t.listedAfter(u), undone)
	if u.request != nil {
		acknowledged := events.Event{Kind: events.UndoAcknowledged, ID: id, Process: process}
		if t.hasRollout && !u.stored && u.request.Ref != "" {
			acknowledged.Detail = "the server named a new rollout, " + u.request.Ref + ", which is not among the logs"
		}
		t.from(positionOf(u.request), func() { t.emit(acknowledged) })
	}
}

// markUndone makes kept the last prompt that is not undone, and returns those that now are.
func (t *thread) markUndone(kept promptIndex, event events.Event) []promptIndex {
	undone, redone := branches(t.kept, kept, func(i promptIndex) promptIndex { return t.prompts.At(i).previous })
	t.kept = kept
	for _, i := range undone {
		p := t.prompts.At(i)
		p.undone = true
		t.undone = append(t.undone, undonePrompt{i, t.undos, event.Process})
		event.Kind, event.Digest, event.Length = events.PromptUndone, p.print.Digest(), p.print.Length()
		t.emitAbout(i, event)
	}
	for _, i := range redone {
		t.prompts.At(i).undone = false
		t.emitAbout(i, events.Event{Kind: events.PromptRedone})
	}
	return undone
}

// listedAfter prefers the list that the server answered with to the one worked out here.
func (t *thread) listedAfter(u undo) turnIndex {
	if u.request != nil && u.request.Action == appserver.RollBack && u.request.Turn != "" {
		return cmp.Or(t.findListed(u.request.Turn), u.listed)
	}
	return u.listed
}

// updateView says what the client's list of turns made of an undo.
func (t *thread) updateView(listed turnIndex, undone []promptIndex) {
	dropped, _ := branches(t.listed, listed, func(i turnIndex) turnIndex { return t.turns.At(i).previous })
	t.listed = listed
	for _, i := range undone {
		if t.prompts.At(i).turn <= listed {
			t.emitAbout(i, events.Event{
				Kind: events.ViewKept, Detail: "the list dropped a turn that holds no prompt, such as a compaction, instead",
			})
		}
	}
	for _, turn := range dropped {
		for _, i := range t.promptsOf(turn) {
			t.emitAbout(i, events.Event{Kind: events.ViewDropped})
		}
	}
}
