package codex

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// undos applies the rollbacks and reverts of a thread. A request that its methods take
// is the acknowledged one in the traffic, or nil if no log has it.
type undos struct {
	out     *output
	history *history
	turns   *turns
	// current is the id of the rollout that a restart reads.
	current string
	count   int
	undone  []undonePrompt
}

// undo is what the user asked for, and what Codex made of it. The three can differ.
type undo struct {
	// to has what the user meant to keep, and what the model is left with.
	to conversation.Point
	// listed is the last turn that the client still lists.
	listed turnIndex

	stored  bool
	request *appserver.Step
	// what names the undo for people, and stayed says why something that it covers may be left.
	what, stayed string
}

// undonePrompt remembers who undid a prompt, since other processes do not learn of it.
type undonePrompt struct {
	prompt  conversation.Index
	undo    int
	process string
}

// rollBack takes the marker of a legacy undo, which the loader has been given.
func (u *undos) rollBack(turns int, request *appserver.Step) {
	stored, talk := u.history.view(u.history.version), u.history.talk
	kept := u.turns.before(u.turns.firstOfLast(turns)).Branch
	to := conversation.Point{Branch: u.history.store.WithoutSettings(kept), Context: stored.history()}
	removed, _ := talk.Contexts.Part(talk.Now().Context, to.Context)
	tookMail := slices.ContainsFunc(removed, func(i conversation.Index) bool {
		return u.history.store.Role(i) == loader.Counted && talk.Items.At(i).Name != ""
	})
	u.apply(undo{
		to: to, listed: u.turns.listedWithout(turns), stored: true, request: request,
		what: rollbackOf(turns), stayed: stored.stay(tookMail),
	})
}

// revert takes the start of a paginated file, which goes back to a moment. That is nil if its base is missing.
func (u *undos) revert(to *moment, request *appserver.Step) {
	reverted := undo{to: u.history.talk.Now(), listed: u.turns.listed}
	if to != nil {
		reverted = undo{to: to.point, listed: to.listed}
	} else if request != nil {
		reverted = u.asked(request)
	}
	reverted.stored, reverted.request, reverted.what = true, request, "a revert, which started this file"
	u.turns.open = openTurn{}
	u.apply(reverted)
}

// takeUnmarked takes an acknowledged undo that no rollout shows.
func (u *undos) takeUnmarked(request *appserver.Step) {
	asked := u.asked(request)
	if request.Action == appserver.RollBack {
		// Only a legacy thread can be rolled back. If its file is paginated now, it was
		// migrated, which folds each marker into the lines that remain.
		asked.stored, asked.what = u.history.paginated, rollbackOf(request.Turns)
	} else {
		// The file of a later revert makes this one's needless.
		asked.stored, asked.what = request.Ref != "" && u.current != u.out.thread && request.Ref < u.current, "a revert"
	}
	u.apply(asked)
}

func rollbackOf(turns int) string {
	if turns == 1 {
		return "a rollback of the last turn"
	}
	return "a rollback of the last " + strconv.Itoa(turns) + " turns"
}

// asked returns what a request undoes if it works as meant.
func (u *undos) asked(request *appserver.Step) undo {
	first, listed := u.turns.firstOfLast(request.Turns), u.turns.listedWithout(request.Turns)
	if request.Action == appserver.Revert {
		first = u.turns.findListed(request.Turn)
		if first != 0 {
			listed = u.turns.rows.At(first).previous
		}
	}
	return undo{to: u.turns.before(first), listed: listed, request: request}
}

func (u *undos) apply(undo undo) {
	u.count++
	id, process, talk := "undo-"+strconv.Itoa(u.count), "", u.history.talk
	if undo.request != nil {
		process = undo.request.Process
	}
	undone := talk.Rewind(undo.to.Branch, events.Event{Ref: id, Process: process, Detail: undo.what})
	prompts := talk.Items.Prompts(undone)
	for _, i := range prompts {
		u.undone = append(u.undone, undonePrompt{i, u.count, process})
	}
	if undo.stored {
		u.out.emit(events.Event{Kind: events.UndoStored, ID: id, Process: process})
	}
	release := u.history.version
	why := u.history.view(release).words(reasonUndo,
		"a later undo went back to a history that still holds it", release.String()+" removed more user messages than the undone turns held")
	why.amend = func(change conversation.Change, i conversation.Index, e *events.Event) {
		if change == conversation.Returned && e.Item == events.Reply && talk.Items.At(i).Fleeting {
			e.Detail = release.String() + " keeps the summary of an undone compaction in the history, as a reply"
		}
	}
	talk.Move(undo.to.Context, u.history.cause(why))
	talk.ReportStayed(undone, id, conversation.Cause{Detail: undo.stayed})
	u.relist(undo, prompts)
	if undo.request != nil {
		acknowledged := events.Event{Kind: events.UndoAcknowledged, ID: id, Process: process}
		if u.history.hasRollout && !undo.stored && undo.request.Ref != "" {
			acknowledged.Detail = "the server named a new rollout, " + undo.request.Ref + ", which is not among the logs"
		}
		u.out.from(positionOf(undo.request), func() { u.out.emit(acknowledged) })
	}
}

// relist says what the client's list of turns made of an undo. It prefers the list
// that the server answered with to the one worked out here.
func (u *undos) relist(undo undo, undone []conversation.Index) {
	if request := undo.request; request != nil && request.Action == appserver.RollBack && request.Turn != "" {
		undo.listed = cmp.Or(u.turns.findListed(request.Turn), undo.listed)
	}
	for _, i := range undone {
		if u.turns.of(i) <= undo.listed {
			u.history.emitAbout(i, events.Event{
				Kind: events.ViewKept, Detail: "the list dropped a turn that holds no prompt, such as a compaction, instead",
			})
		}
	}
	for _, turn := range slices.Backward(u.turns.relist(undo.listed)) {
		for _, i := range u.turns.prompts(turn) {
			u.history.emitAbout(i, events.Event{Kind: events.ViewDropped})
		}
	}
}
