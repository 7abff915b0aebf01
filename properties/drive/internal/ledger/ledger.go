// Package ledger turns what the driver did, and what the model then got, into
// events. It states facts as a reader does, and leaves judging to the policies.
package ledger

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// Thread is the account of one conversation.
type Thread struct {
	ID string
	// Turns are those that hold a prompt and were not undone, oldest first.
	Turns []Turn

	sink    func(events.Event)
	prompts []prompt
	// running is the open turn, if any.
	running string
	process string
	// held is the request whose answer the model is keeping back, if any.
	held *mock.Request
	// restored is true from a load to the next request.
	restored bool
	undos    int
	unpaired []string
	answered []string
}

// Turn is a turn that holds a prompt.
type Turn struct {
	ID string
	// Cursor resumes the thread after the turn, if the host gave one.
	Cursor string
}

type prompt struct {
	id, turn string
	// form is how the model got it last time.
	form form
	// waiting is true until the model first gets it.
	waiting bool
	// steered says that it was added to a running turn.
	steered bool
	undone  bool
	// unchecked is true from its undo to the next request.
	unchecked bool
	// view is what the client's list did with it at that undo, if the host has one.
	view events.Kind
}

// unseen is what neither the driver nor the model can see.
var unseen = []events.Kind{
	events.UndoStored, events.SourceRetains, events.WorkScheduled, events.ReferenceChecked, events.LogAppended,
}

// Start opens the account of a new thread.
func Start(id, host, version string, sink func(events.Event)) *Thread {
	t := &Thread{ID: id, sink: sink}
	t.emit(events.Event{Kind: events.ThreadStarted, Unseen: unseen, Attrs: map[string]any{"host": host, "version": version}})
	return t
}

// Inherit makes t a fork of parent, whose kept and undone prompts it restates.
func (t *Thread) Inherit(parent *Thread) {
	t.Turns, t.prompts = slices.Clone(parent.Turns), slices.Clone(parent.prompts)
	t.answered, t.unpaired = slices.Clone(parent.answered), slices.Clone(parent.unpaired)
	t.emit(events.Event{Kind: events.ThreadForked, Ref: parent.ID})
	for _, p := range t.prompts {
		if p.waiting {
			continue
		}
		t.about(p, events.Event{Kind: events.PromptRecorded, Reason: "inherited"})
		if p.undone {
			t.about(p, events.Event{Kind: events.PromptUndone, Reason: "inherited"})
		}
		if p.form == summarised {
			t.about(p, events.Event{Kind: events.HistoryLeft, Reason: events.ReasonSummarised})
		} else if p.form == absent && p.undone {
			t.about(p, events.Event{Kind: events.HistoryLeft, Reason: "undo"})
		}
	}
}

// Loaded says that a process opened the thread.
func (t *Thread) Loaded(process string) {
	t.process, t.restored = process, len(t.prompts) > 0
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

// Prompted says that the prompt started a turn.
func (t *Thread) Prompted(id, turn string) {
	t.running = turn
	t.Turns = append(t.Turns, Turn{ID: turn})
	t.prompts = append(t.prompts, prompt{id: id, turn: turn, waiting: true})
	t.emit(events.Event{Kind: events.TurnStarted, Turn: turn, Process: t.process})
}

// Steered says that the host accepted the prompt for the running turn.
func (t *Thread) Steered(id string) {
	p := prompt{id: id, turn: t.running, waiting: true, steered: true}
	t.prompts = append(t.prompts, p)
	t.about(p, events.Event{Kind: events.InputAccepted})
}

// Interrupted says that the user stopped the running turn, and so gave up what still waited for it.
func (t *Thread) Interrupted() {
	for i := range t.prompts {
		if p := &t.prompts[i]; p.turn == t.running {
			t.withdraw(p)
		}
	}
}

func (t *Thread) withdraw(p *prompt) {
	if p.waiting && p.steered {
		p.steered = false
		t.about(*p, events.Event{Kind: events.InputWithdrawn})
	}
}

// Ended says that the running turn is over.
func (t *Thread) Ended(ok bool, cursor string) {
	if t.settle(ok); t.running == "" {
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
func (t *Thread) Undone(count int) (ids []string) {
	undo := t.nextUndo()
	cut := t.Turns[len(t.Turns)-count:]
	for i := range t.prompts {
		p := &t.prompts[i]
		if !slices.ContainsFunc(cut, func(turn Turn) bool { return turn.ID == p.turn }) {
			continue
		}
		t.withdraw(p)
		p.undone, p.unchecked, p.waiting = true, true, false
		t.about(*p, events.Event{Kind: events.PromptUndone, Ref: undo})
		ids = append(ids, p.id)
	}
	t.Turns = t.Turns[:len(t.Turns)-count]
	t.emit(events.Event{Kind: events.UndoAcknowledged, ID: undo, Process: t.process})
	return ids
}

// Viewed says which prompts the client's list of turns has after an undo.
func (t *Thread) Viewed(listed []string) {
	for i := range t.prompts {
		if p := &t.prompts[i]; p.unchecked && slices.Contains(listed, p.id) {
			p.view = events.ViewKept
		} else if p.unchecked {
			p.view = events.ViewDropped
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

// RestoreCompared is the kind of event that sets a predicted restore beside the real one.
const RestoreCompared events.Kind = "restore.compared"

// Compared says what the logs' reader expected of a restore, and what the host did.
func (t *Thread) Compared(expected, got string) {
	t.emit(events.Event{Kind: RestoreCompared, OK: expected == got, Detail: "expected " + expected + ", got " + got})
}

func (t *Thread) emit(e events.Event) {
	e.Thread = t.ID
	t.sink(e)
}

func (t *Thread) about(p prompt, e events.Event) {
	e.ID, e.Turn, e.Text = p.id, p.turn, mock.PromptText(p.id)
	t.emit(e)
}
