package claude

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// turns reports the work of a thread: its turns, and the replies, calls and results in them.
type turns struct {
	out  *output
	talk *conversation.Conversation
	// withText is true if the events of replies and calls carry their text.
	withText bool

	// name is that of the latest turn, which is its prompt's.
	name string
	open bool
	// answered holds while the latest word is the model's, with no call pending.
	answered bool

	// usage is that of the reply with the key usageOf. Each of its rows repeats it, and the last is final.
	usage   events.Event
	usageOf uint64

	// halves are the calls of completed turns that had no result by then, and the results that had no call.
	halves []conversation.Index
	// cutShort has the calls that a stopped turn left with no result.
	cutShort map[conversation.Index]bool
}

func (t *turns) start(name string) {
	t.leave()
	t.name, t.open = name, true
	t.out.emit(events.Event{Kind: events.TurnStarted, Turn: name})
}

// leave ends a turn by what follows it: many releases write nothing at its end.
func (t *turns) leave() {
	t.end(t.answered)
	t.name, t.answered = "", false
}

func (t *turns) end(ok bool) {
	t.reportUsage()
	if !t.open {
		return
	}
	t.open = false
	for _, call := range t.talk.Calls.GiveUp() {
		if ok && t.talk.Has(call) {
			t.halves = append(t.halves, call)
		} else {
			t.cutShort[call] = true
		}
	}
	t.out.emit(events.Event{Kind: events.TurnEnded, Turn: t.name, OK: ok})
	t.out.giveUpCalls()
}

// noteOther takes a row that is no prompt, reply or result.
func (t *turns) noteOther(r *format.Record) {
	switch {
	case r.Kind == format.InterruptRow || r.Kind == format.FillerRow:
		t.end(false)
	case format.Is(r.Subtype, "turn_duration"):
		t.end(true)
	}
}

// readReply reports the blocks of a reply's row. own is false for a fork's copy, which cost no tokens.
func (t *turns) readReply(r *format.Record, own bool) {
	reply := &r.Message
	key := format.Key(reply.ID)
	isNew := key != t.usageOf || len(reply.ID) == 0
	if isNew {
		t.reportUsage()
	}
	if input, output := reply.Tokens(); own && input+output > 0 && (isNew || t.usage.Kind != "") {
		t.usage = events.Event{Kind: events.UsageReported, Turn: t.name, InputTokens: input, OutputTokens: output}
	}
	t.usageOf = key
	for i := range reply.Content {
		if e := reply.Content[i].Event(true); e.Kind != "" {
			e.Turn = t.name
			if t.withText {
				e.Text = reply.Content[i].Words()
			}
			t.out.emit(e)
		}
	}
	t.answered = r.Kind == format.ReplyRow && reply.Content.Has("text")
}

// afterReply ends the turn if the row that was just recorded does.
func (t *turns) afterReply(r *format.Record) {
	if t.answered && format.Is(r.Message.StopReason, "end_turn") {
		t.end(true)
	}
}

func (t *turns) reportUsage() {
	if t.usage.Kind != "" {
		t.out.emit(t.usage)
		t.usage.Kind = ""
	}
}

// readResults reports the results in a row that lies at a place.
func (t *turns) readResults(r *format.Record, place conversation.Place, reason string) {
	for i := range r.Message.Content {
		block := &r.Message.Content[i]
		if e := block.Event(false); e.Kind == events.ToolResult {
			place.Part = i
			e.Turn, e.Reason, e.Unread = t.name, reason, place
			t.out.emitResult(e, block, r.DenialKind)
		}
	}
}

// reportHalves reports the calls and results whose other half is nowhere in the file.
// That has to wait for the end, since a result can be written before its call.
func (t *turns) reportHalves() {
	if len(t.halves) == 0 {
		return
	}
	items := &t.talk.Items
	all := make([]conversation.Index, items.Last())
	for i := range all {
		all[i] = conversation.Index(i + 1)
	}
	unpaired := items.Unpaired(all)
	t.halves = slices.DeleteFunc(t.halves, func(i conversation.Index) bool { _, found := slices.BinarySearch(unpaired, i); return !found })
	t.talk.ReportUnpaired(t.halves, conversation.Cause{Word: func(_ conversation.Change, i conversation.Index, e *events.Event) {
		e.Line, e.Reason, e.Detail = items.Line(i), "missing", "the turn was completed, but the file has no result for this call"
		if items.Kind(i) == events.Result {
			e.Detail = "the file has no call for this result"
		}
	}})
}
