package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// writers tells several processes in one file from one process that rewinds.
type writers struct {
	// tips has the stages at which other processes wait. When one goes on, the conversation
	// is not moved to its branch again: it is merged, and has the new items of them all
	// until a restart keeps one branch. So each item is lost once.
	tips   map[stage]bool
	merged bool
	// reported is set once a second writer has been.
	reported bool

	// own is the id of the file's session, and ownLine the latest row with that id.
	own     string
	ownLine int
	// foreignLine is the latest row after that with another id.
	foreignLine int

	// interrupted holds the lines of the requests that the next one did not build on.
	interrupted map[format.ID]int
	// givenUp holds what an inferred rewind has left since the latest request.
	givenUp []conversation.Index
}

func (w *writers) isForeign(r *format.Record) bool {
	return w.ownLine != 0 && r.SessionID.Kind() == '"' && !format.Is(r.SessionID, w.own)
}

// noteRow takes a row of the running process. A fork's copies can carry the id of its
// source, but those come before any row of its own.
func (w *writers) noteRow(h *history, r *format.Record, continues bool) {
	switch {
	case format.Is(r.SessionID, w.own):
		w.ownLine, w.foreignLine = h.out.line, 0
	case w.isForeign(r) && !continues:
		w.foreignLine = h.out.line
		w.report(h.out, w.ownLine, "a row of this session", h.out.line, "a row of another session, whose process wrote to the wrong file")
	}
}

// takeTurns reports whether a row that follows a step is a waiting process's, and then goes on there.
func (w *writers) takeTurns(h *history, target stepIndex, r *format.Record) bool {
	at := h.steps.at(target).stage
	changesSession := w.isForeign(r) && w.foreignLine == 0 || w.foreignLine != 0 && format.Is(r.SessionID, w.own)
	if h.steps.inStage(target) || !w.tips[at] && !changesSession {
		return false
	}
	h.compactions.report(h)
	if !changesSession {
		w.report(h.out, h.log.Rows.Line(h.log.Last), "a row on one branch", h.out.line, "a row on another, which is written in turn with the first")
	}
	delete(w.tips, at)
	w.leave(h.steps.now().stage)
	h.steps.current, w.merged = target, true
	return true
}

// leave notes that a process waits in a stage while another writes.
func (w *writers) leave(at stage) {
	if w.tips == nil {
		w.tips = map[stage]bool{}
	}
	w.tips[at] = true
}

func (w *writers) report(out *output, firstLine int, first string, secondLine int, second string) {
	if !w.reported {
		w.reported = true
		out.emit(events.Event{Kind: events.LogAppended, Process: "A", Line: firstLine, Detail: first})
		out.emit(events.Event{Kind: events.LogAppended, Process: "B", Line: secondLine, Detail: second})
	}
}

// noteRequest takes a request, given the one before it. A request builds on its own
// process's last one, so one that builds on an earlier request shows that the process
// was still there while another wrote.
func (w *writers) noteRequest(h *history, base, previous format.ID, previousLine int) {
	givenUp := w.givenUp
	w.givenUp = nil
	if base == previous {
		return
	}
	line, stillRunning := w.interrupted[base]
	if w.interrupted == nil {
		w.interrupted = map[format.ID]int{}
	}
	if !previous.IsZero() {
		w.interrupted[previous] = previousLine
	}
	if !stillRunning {
		return
	}
	w.report(h.out, line, fmt.Sprintf("a request to the model; the one at line %d builds on it, so its process was still running then", h.out.line),
		previousLine, "a request from another process, in between")

	// What looked like a rewind was this process, which never had those items. They have
	// left already, as undone, so they come back in silence in order to be lost.
	lost := slices.DeleteFunc(givenUp, func(i conversation.Index) bool { return h.Items.Line(i) < line || h.Has(i) })
	now := h.Now().Context
	h.Redo(lost)
	h.Move(h.Contexts.Append(now, lost...), conversation.Cause{Word: func(_ conversation.Change, _ conversation.Index, e *events.Event) { e.Kind = "" }})
	h.Move(now, byOtherWriter.forItems())
}
