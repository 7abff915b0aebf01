package codex

import (
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/codex/internal/appserver"
	"github.com/reentry/reentry/events/codex/internal/loader"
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
	u.stayed = t.version.String() + " undoes user messages, not turns, so a steered or injected message went in its place"
	if u.history != t.store.History(loader.Current) && t.store.Summary(t.live) != t.store.Summary(t.store.History(loader.Current)) {
		u.stayed = t.version.String() + " keeps a compaction that the undo covers, and removes its summary in place of the prompt"
	}
	t.apply(u)
}

// revert takes the start of a paginated file, which goes on from base. A nil base is missing.
func (t *thread) revert(base *snapshot) {
	t.leaveTurn()
	request := t.catchUpToUndo(func(step *appserver.Step) bool { return step.Action == appserver.Revert },
		func(step *appserver.Step) bool { return t.findListed(step.Turn) != 0 })
	u := undo{kept: t.kept, listed: t.listed, history: t.live}
	if base != nil {
		t.store.Restore(base.store)
		u = undo{kept: base.kept, listed: base.listed, history: t.stored()}
	} else if request != nil {
		u = t.asked(request)
	}
	u.stored, u.request = true, request
	t.open = openTurn{}
	t.apply(u)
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
	undone := t.markUndone(u.kept, id, process)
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
	t.updateView(u.listed, undone)
	if u.request != nil {
		t.from(positionOf(u.request), func() {
			t.emit(events.Event{Kind: events.UndoAcknowledged, ID: id, Process: process})
		})
	}
}

// markUndone makes kept the last prompt that is not undone, and returns those that now are.
func (t *thread) markUndone(kept promptIndex, id, process string) []promptIndex {
	undone, redone := branches(t.kept, kept, func(i promptIndex) promptIndex { return t.prompts.At(i).previous })
	t.kept = kept
	for _, i := range undone {
		p := t.prompts.At(i)
		p.undone = true
		t.undone = append(t.undone, undonePrompt{i, t.undos, process})
		t.emitAbout(i, events.Event{Kind: events.PromptUndone, Ref: id, Process: process, Digest: p.print.Digest(), Length: p.print.Length()})
	}
	for _, i := range redone {
		t.prompts.At(i).undone = false
		t.emitAbout(i, events.Event{Kind: events.PromptRedone})
	}
	return undone
}

// updateView says what the client's list of turns made of an undo.
func (t *thread) updateView(listed turnIndex, undone []promptIndex) {
	dropped, _ := branches(t.listed, listed, func(i turnIndex) turnIndex { return t.turns.At(i).previous })
	t.listed = listed
	for _, i := range undone {
		if t.prompts.At(i).turn <= listed {
			t.emitAbout(i, events.Event{
				Kind: events.ViewKept, Detail: "the client's list counts turns that hold no prompt, such as a compaction, and the history does not",
			})
		}
	}
	for _, turn := range dropped {
		for _, i := range t.promptsOf(turn) {
			t.emitAbout(i, events.Event{Kind: events.ViewDropped})
		}
	}
}
