// Package ledger turns what the driver did, and what the model then got, into
// events. It states facts as a reader does, and leaves judging to the policies.
//
// A reader works out from a log what the model gets. Here that is seen, in each request
// to the mock. A [Thread] finds its items there by the marks in their text, and hands
// the list to a conversation.Conversation, which says what came, went or stayed.
package ledger

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// Thread is the account of one conversation.
type Thread struct {
	ID string
	// Turns are those that hold a prompt and were not undone, oldest first.
	Turns []Turn

	sink    func(events.Event)
	history *history
	// running is the open turn, if any.
	running string
	process string
	// held is the request whose answer the model is keeping back, if any.
	held *mock.Request
	// restored is true from a load to the next request.
	restored bool
	undos    int
}

// Turn is a turn that holds a prompt.
type Turn struct {
	ID string
	// Text is that of the prompt that opened it.
	Text string
	// Cursor resumes the thread after the turn, if the host gave one.
	Cursor string
}

// unseen is what neither the driver nor the model can see.
var unseen = []events.Kind{
	events.UndoStored, events.SourceRetains, events.WorkScheduled, events.ReferenceChecked, events.LogAppended,
}

// Start opens the account of a new thread.
func Start(id, host, version string, sink func(events.Event)) *Thread {
	t := &Thread{ID: id, sink: sink}
	t.history = newHistory(t.emit)
	t.emit(events.Event{Kind: events.ThreadStarted, Unseen: unseen, Attrs: map[string]any{"host": host, "version": version}})
	return t
}

// Inherit makes t a fork of parent, whose kept and undone items it restates.
func (t *Thread) Inherit(parent *Thread) {
	t.Turns = slices.Clone(parent.Turns)
	t.emit(events.Event{Kind: events.ThreadForked, Ref: parent.ID})
	t.history.inherit(parent.history)
}

// Loaded says that a process opened the thread.
func (t *Thread) Loaded(process string) {
	t.process, t.restored = process, len(t.history.entries) > 0
	t.emit(events.Event{Kind: events.ThreadLoaded, Process: process})
}

// Exited says that the process that opened it last is gone, and that next, if set, still has it.
func (t *Thread) Exited(clean bool, next string) {
	t.settle(false)
	t.emit(events.Event{Kind: events.ProcessExited, Process: t.process, OK: clean})
	t.process, t.running, t.restored = next, "", false
}

// Process names the process that opened the thread last.
func (t *Thread) Process() string { return t.process }

// Prompted says that a prompt with this id and text started a turn.
func (t *Thread) Prompted(id, text, turn string) {
	t.history.add(&entry{id: id, turn: turn, Item: mock.Item{Kind: events.Prompt, Text: text}})
	t.startTurn(turn, text)
}

func (t *Thread) startTurn(turn, text string) {
	t.running = turn
	t.Turns = append(t.Turns, Turn{ID: turn, Text: text})
	t.emit(events.Event{Kind: events.TurnStarted, Turn: turn, Process: t.process})
}

// Steered says that the host accepted the prompt for the running turn.
func (t *Thread) Steered(id string) { t.Queued(id, t.running) }

// Queued says that the host accepted the prompt for a turn. If that is not the running
// one, it starts with the first request that holds the prompt.
func (t *Thread) Queued(id, turn string) {
	e := &entry{id: id, turn: turn, Item: mock.Item{Kind: events.Prompt, Text: mock.PromptText(id)}, accepted: true}
	t.history.add(e)
	t.about(e, events.Event{Kind: events.InputAccepted})
}

// Interrupted says that the user stopped the running turn, and so gave up what still waited for it.
func (t *Thread) Interrupted() {
	for _, e := range t.history.entries {
		if e.turn == t.running {
			t.withdraw(e)
		}
	}
}

func (t *Thread) withdraw(e *entry) {
	if e.accepted {
		e.accepted = false
		t.about(e, events.Event{Kind: events.InputWithdrawn})
	}
}

// Ended says that the running turn is over.
func (t *Thread) Ended(ok bool, cursor string) {
	t.settle(ok)
	if t.running == "" {
		return
	}
	t.emit(events.Event{Kind: events.TurnEnded, Turn: t.running, OK: ok})
	if ok && cursor != "" {
		t.Turns[len(t.Turns)-1].Cursor = cursor
		t.emit(events.Event{Kind: events.CursorSaved, ID: cursor, Turn: t.running})
	}
	t.running = ""
}

// Undone says that the host acknowledged an undo of the last count turns. It
// returns the prompts that this covers.
func (t *Thread) Undone(count int) []string { return t.undoneBy(t.process, count) }

func (t *Thread) undoneBy(process string, count int) (prompts []string) {
	undo, turns := t.nextUndo(), t.Turns[len(t.Turns)-count:]
	inTurns := func(e *entry) bool {
		return slices.ContainsFunc(turns, func(turn Turn) bool { return turn.ID == e.turn })
	}
	// A compaction between two turns goes with the one before it.
	since := t.history.entries[slices.IndexFunc(t.history.entries, inTurns):]
	cut := where(since, func(e *entry) bool { return inTurns(e) || e.turn == "" })
	for _, e := range cut {
		t.withdraw(e)
	}
	for _, e := range t.history.undo(cut, undo) {
		if e.Kind == events.Prompt {
			prompts = append(prompts, e.id)
		}
	}
	t.Turns = t.Turns[:len(t.Turns)-count]
	t.emit(events.Event{Kind: events.UndoAcknowledged, ID: undo, Process: process})
	return prompts
}

// Viewed says which prompts the client's list of turns has after an undo.
func (t *Thread) Viewed(listed []string) {
	shown := t.history.find(listed, latestFirst)
	for _, e := range t.history.entries {
		switch {
		case !e.unchecked || e.Kind != events.Prompt:
		case slices.Contains(shown, e):
			e.view = events.ViewKept
		default:
			e.view = events.ViewDropped
		}
	}
}

// UndoRefused says that the host declined an undo.
func (t *Thread) UndoRefused(message string) {
	t.emit(events.Event{Kind: events.UndoRefused, ID: t.nextUndo(), Detail: message})
}

func (t *Thread) nextUndo() string {
	t.undos++
	return fmt.Sprint("undo-", t.undos)
}

// Resumed says how a resume at the cursor went. An empty refusal means that it worked.
func (t *Thread) Resumed(cursor, refusal string) {
	t.emit(events.Event{Kind: events.CursorUsed, ID: cursor})
	checked := events.Event{Kind: events.CursorChecked, ID: cursor, OK: refusal == ""}
	if !checked.OK {
		checked.Reason, checked.Detail = "refused", "the host said: "+refusal
	}
	t.emit(checked)
}

// NotLoaded says that the host refused to resume the thread. Its id is the cursor that failed.
func (t *Thread) NotLoaded(refusal string) {
	t.history.Refuse(conversation.Cause{Reason: "refused", Detail: "the host said: " + refusal})
	t.Resumed(t.ID, refusal)
}

// RestoreCompared is the kind of event that sets a predicted restore beside the real one.
const RestoreCompared events.Kind = "restore.compared"

// Compared says how a restore differed from what the logs' reader expected. It is "" if it did not.
func (t *Thread) Compared(difference string) {
	t.emit(events.Event{Kind: RestoreCompared, OK: difference == "", Detail: difference})
}

func (t *Thread) emit(e events.Event) {
	e.Thread = t.ID
	t.sink(e)
}

func (t *Thread) about(prompt *entry, e events.Event) {
	e.ID, e.Turn, e.Text = prompt.id, prompt.turn, prompt.Text
	t.emit(e)
}
