package claude

import (
	"fmt"

	"github.com/reentry/reentry/events"
)

// follow returns the history that a new row continues. Most rewinds leave no
// other trace than a row whose parent has an earlier history.
func (t *thread) follow(parent rowIndex, r *record) stepIndex {
	switch {
	case r.kind == boundaryRow:
		return t.top
	case parent != 0 && !t.rows.exists(parent):
		return t.top // The process knows the parent, though the file does not.
	}
	if t.rows.At(parent).kind == summaryRow && parent != t.storage.last && r.kind != progressRow {
		t.requests.cutAtSummary = true
	}
	if t.rows.At(parent).step == t.top || r.kind == progressRow || r.kind == resultRow {
		return t.rows.At(parent).step
	}
	t.catchUp()
	target := t.rows.At(parent).step
	switch {
	case target == t.top:
	case parent == 0 && (r.kind == replyRow || r.kind == callRow):
		t.move(target, byRewrite)
	case t.rules.byTime && parent == t.storage.newest && parent != t.storage.last:
		t.resume(target, t.newestWins())
	case r.kind.isPrompt() || r.kind == commandRow || r.kind == replyRow || r.kind == callRow:
		t.branch(target, parent)
		return t.top
	}
	return target
}

// branch goes on from a history that is not the current one. tip is the row
// that the process took for the end of the conversation.
func (t *thread) branch(target stepIndex, tip rowIndex) {
	way := t.histories.route(t.top, target)
	returning := without(way.forth, way.before)
	switch {
	case len(without(returning, way.back)) == 0:
		t.rewind(target, way, "")
	case t.isResumePoint(tip):
		t.resume(target, t.resumedElsewhere())
		t.storage.boundary.reapplied = t.storage.boundary.undoneAt != 0
	default:
		// No loader goes back to an abandoned branch, so it never was abandoned.
		for _, p := range returning {
			if !t.prompts.At(p).stated {
				t.redo(p)
			}
		}
		t.move(target, byOtherWriter)
	}
}

// isResumePoint tells whether a row is, or has just been added to, one at which
// a loader may start.
func (t *thread) isResumePoint(i rowIndex) bool {
	step := t.rows.At(i).step
	return t.storage.hint != 0 && step == t.rows.At(t.storage.hint).step || step == t.storage.lastWorked
}

// rewind goes back to an earlier history. stated names the undo if the host
// recorded it as one.
func (t *thread) rewind(target stepIndex, way route, stated string) {
	cut := without(way.back, way.after)
	if len(cut) == 0 && stated == "" {
		return // A branch that gives up no prompt is no rewind.
	}
	id := stated
	if id == "" {
		id = t.promptID(cut[0])
	}
	for _, p := range cut {
		detail := fmt.Sprintf("the conversation was rewound to before the prompt at line %d", t.promptLine(cut[0]))
		t.undo(p, events.Event{Ref: id, Detail: detail}, stated != "")
	}
	if stated == "" {
		t.requests.givenUp = cut
	}
	if b := &t.storage.boundary; way.wall != 0 && way.wall <= b.wall {
		b.undoneAt, b.reapplied, t.storage.exited = t.line, false, false
	}
	t.change(way.before, way.after, byRewind)
	t.top = target
	t.emit(events.Event{Kind: events.UndoStored, ID: id})
}

// undo reports a prompt as undone, in an event that starts out as e.
func (t *thread) undo(p promptIndex, e events.Event, stated bool) {
	prompt := t.prompts.At(p)
	if prompt.undone {
		return
	}
	if prompt.turn == t.turn.row {
		t.leaveTurn()
	}
	prompt.undone, prompt.stated = true, stated
	t.undone[prompt.digest], t.undoneAt[p] = p, moment{t.line, t.time}
	e.Kind, e.ID, e.Turn = events.PromptUndone, t.promptID(p), t.rows.name(prompt.turn)
	fingerprint{prompt.digest, prompt.length}.describe(&e)
	t.emit(e)
}

func (t *thread) redo(p promptIndex) {
	if prompt := t.prompts.At(p); prompt.undone {
		prompt.undone = false
		t.emit(events.Event{Kind: events.PromptRedone, ID: t.promptID(p)})
	}
}

func (t *thread) move(target stepIndex, why cause) {
	way := t.histories.route(t.top, target)
	t.change(way.before, way.after, why)
	t.top = target
}

// readLastPrompt takes a row that names the end of the conversation. An explicit
// one is a stored rewind.
func (t *thread) readLastPrompt(r *record) {
	if len(r.LeafUUID) == 0 {
		return
	}
	id, _ := rawUUID(r.LeafUUID)
	leaf, toStart := t.rows.mention(id), r.LeafUUID.Kind() == 'n'
	if toStart && !r.Explicit {
		return
	}
	if r.Explicit {
		t.catchUp()
	}
	t.storage.setHint(leaf, r.Explicit && (toStart || leaf != 0), t.line)
	target := t.rows.At(leaf).step
	if !r.Explicit || !toStart && !t.rows.exists(leaf) || target == t.top {
		return
	}
	way := t.histories.route(t.top, target)
	for _, p := range way.forth {
		t.redo(p)
	}
	name := r.CutUUID.Text()
	if name == "" {
		name = fmt.Sprintf("rewind at line %d", t.line)
	}
	t.noteStoredRewind(name, without(way.back, way.after))
	t.rewind(target, way, name)
	t.acknowledge(name)
}
