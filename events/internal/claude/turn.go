package claude

import "github.com/reentry/reentry/events"

// turn is the latest turn, named after its prompt.
type turn struct {
	row  rowIndex
	name string
	open bool
	// answered holds while the latest word is the model's, with no call pending.
	answered bool
}

func (t *thread) startTurn(i rowIndex) {
	t.leaveTurn()
	t.turn = turn{row: i, name: t.rows.name(i), open: true}
	t.emit(events.Event{Kind: events.TurnStarted, Turn: t.turn.name})
}

// leaveTurn ends a turn by what follows it: many releases write nothing at its end.
func (t *thread) leaveTurn() {
	t.endTurn(t.turn.answered)
	t.turn = turn{}
}

func (t *thread) endTurn(ok bool) {
	if t.turn.open {
		t.turn.open = false
		t.emit(events.Event{Kind: events.TurnEnded, Turn: t.turn.name, OK: ok})
	}
}

func (t *thread) noteTurnEnd(r *record) {
	switch {
	case r.kind == interruptRow || r.kind == fillerRow:
		t.endTurn(false)
	case is(r.Subtype, "turn_duration"):
		t.endTurn(true)
	}
}

func (t *thread) readReply(i rowIndex, r *record) {
	t.settleQueue()
	t.compareRequest(r)
	t.rows.At(i).step = t.top
	reply := &r.Message.is
	t.emitBlocks(reply.Content, true, "")
	t.turn.answered = r.kind == replyRow && reply.Content.has("text")
	if t.turn.answered && is(reply.StopReason, "end_turn") {
		t.endTurn(true)
	}
}

func (t *thread) readResult(i rowIndex, r *record) {
	reason := ""
	if call := t.rows.At(t.rows.At(i).parent); call.kind == callRow {
		call.answered = true
		if b := &t.storage.boundary; t.rows.above(t.rows.At(i).parent, b.row) && call.step >= b.wall {
			reason = "preserved"
		}
	}
	t.emitBlocks(r.Message.is.Content, false, reason)
}

func (t *thread) emitBlocks(blocks content, fromModel bool, reason string) {
	for i := range blocks {
		if e, ok := blocks[i].event(fromModel, t.options.Text); ok {
			e.Turn, e.Reason = t.turn.name, reason
			t.emit(e)
		}
	}
}
