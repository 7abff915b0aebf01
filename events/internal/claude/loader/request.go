package loader

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// Request is the conversation that the model gets after a resume.
type Request struct {
	// Items are in the order sent. Each zero stands for the next of MadeUp.
	Items  []conversation.Index
	MadeUp []conversation.Item
	// Dropped has the items of the chain that are not sent.
	Dropped map[conversation.Index]Drop
}

// Drop says, as a sentence, why an item of the chain is not sent.
type Drop string

// The reasons to drop an item.
const (
	Unanswered Drop = "a resume drops a call that has no result"
	Misplaced  Drop = "a resume drops a result unless its call is in the reply just before it"
	Repeated   Drop = "a resume sends only the first call with an id, and its first result"
	Blank      Drop = "its row holds no text, so a resume sends nothing for it"
)

// What Claude Code invents to make a request valid.
const (
	interruptedText = "[Tool call interrupted: the session ended before this call's result was recorded, so its outcome is unknown. " +
		"Check whether it took effect before relying on it or running it again.]"
	missingText  = "[Tool result missing due to internal error]"
	emptiedText  = "(no content)"
	orphanedText = "[Orphaned tool result removed due to conversation resume]"
	fillerText   = "No response requested."
)

// entry is an item of the chain, with the reply that it is part of.
type entry struct {
	item    conversation.Index
	message uint64
	// byUser is true for a prompt, a command or an interrupt.
	byUser bool
}

// assembler is one request in the making. It gathers an exchange at a time: one message
// of the model, and the user's message after it.
type assembler struct {
	Request
	items *conversation.Items
	// answered has the calls that have a result anywhere in the chain.
	answered map[string]bool

	message                uint64
	reply, results, others []conversation.Index
	// spoken is true once the user's message has a prompt or a summary, which ends the reply.
	spoken bool
}

// Assemble returns what the model gets for some rows of a chain. It changes nothing.
func Assemble(log *Log, items *conversation.Items, rows []RowIndex, rules Rules) Request {
	a := assembler{Request: Request{Dropped: map[conversation.Index]Drop{}}, items: items, answered: map[string]bool{}}
	if len(rows) == 0 || log.Rows.At(rows[0]).Kind != format.BoundaryRow {
		a.Items = slices.Clone(log.Inherited)
	}
	entries := a.entriesOf(&log.Rows, rows)
	for _, e := range a.withoutLoneReasoning(a.withoutUnanswered(entries, rules)) {
		a.take(e)
	}
	endsInCalls := len(a.others) == 0 && slices.ContainsFunc(a.reply, a.isCall)
	a.flush()
	if endsInCalls || a.awaitsReply(&log.Rows, rows) {
		a.invent(conversation.Item{Kind: events.Reply, Text: fillerText})
	}
	return a.Request
}

// awaitsReply reports whether the last message that is sent, or that reports a failed request, calls for a reply.
func (a *assembler) awaitsReply(tree *Tree, rows []RowIndex) bool {
	isSent := func(i conversation.Index) bool { return a.Dropped[i] == "" && a.items.Kind(i) != events.Reasoning }
	for _, i := range slices.Backward(rows) {
		if row := tree.At(i); row.isMessage && (!row.Kind.IsModel() || slices.ContainsFunc(tree.ItemsOf(i), isSent)) {
			return row.awaitsReply
		}
	}
	return false
}

func (a *assembler) entriesOf(tree *Tree, rows []RowIndex) []entry {
	entries := make([]entry, 0, len(rows))
	for _, i := range rows {
		row := tree.At(i)
		for item := row.First; item < row.End; item++ {
			if row.blank {
				a.Dropped[item] = Blank
				continue
			}
			if a.items.Kind(item) == events.Result {
				a.answered[a.items.Call(item)] = true
			}
			entries = append(entries, entry{item, row.message, row.Kind.IsPrompt() || row.Kind == format.CommandRow || row.Kind == format.InterruptRow})
		}
	}
	return entries
}

func (a *assembler) isCall(i conversation.Index) bool { return a.items.Kind(i) == events.Call }

func (a *assembler) fromModel(i conversation.Index) bool {
	kind := a.items.Kind(i)
	return kind == events.Reply || kind == events.Reasoning || kind == events.Call
}

// withoutUnanswered drops repeated calls, and those that have no result but for those of a last reply that nothing of the user's follows.
func (a *assembler) withoutUnanswered(entries []entry, rules Rules) []entry {
	spared := map[conversation.Index]bool{}
	var last entry
	for _, e := range slices.Backward(entries) {
		if !rules.AnswersLastCalls || e.byUser || a.fromModel(e.item) && last.item != 0 && e.message != last.message {
			break
		}
		if a.fromModel(e.item) {
			last, spared[e.item] = e, true
		}
	}
	called := make(map[string]bool, len(a.answered))
	return slices.DeleteFunc(entries, func(e entry) bool {
		if !a.isCall(e.item) {
			return false
		}
		switch call := a.items.Call(e.item); {
		case called[call]:
			a.Dropped[e.item] = Repeated
		case !a.answered[call] && !spared[e.item]:
			a.Dropped[e.item] = Unanswered
		default:
			called[call] = true
		}
		return a.Dropped[e.item] != ""
	})
}

// withoutLoneReasoning drops the reasoning of replies that have nothing else.
func (a *assembler) withoutLoneReasoning(entries []entry) []entry {
	said := map[uint64]bool{}
	for _, e := range entries {
		if kind := a.items.Kind(e.item); kind == events.Reply || kind == events.Call {
			said[e.message] = true
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return a.items.Kind(e.item) == events.Reasoning && !said[e.message] })
}

func (a *assembler) take(e entry) {
	switch kind := a.items.Kind(e.item); {
	case a.fromModel(e.item):
		// Rows of one reply are one message, even if results lie between them.
		if a.spoken || e.message != a.message || e.message == 0 && len(a.results) > 0 || len(a.reply) == 0 {
			a.flush()
		}
		a.reply, a.message = append(a.reply, e.item), e.message
	case kind == events.Result:
		a.results = append(a.results, e.item)
	default:
		a.others, a.spoken = append(a.others, e.item), a.spoken || kind != events.Instruction
	}
}

// flush sends the exchange: the reply, one result for each of its calls, and the user's other items.
func (a *assembler) flush() {
	a.Items = append(a.Items, a.reply...)
	afterReply := len(a.Items)
	waiting := map[string]bool{}
	for _, i := range a.reply {
		if a.isCall(i) {
			waiting[a.items.Call(i)] = true
		}
	}
	for _, i := range a.results {
		call := a.items.Call(i)
		waits, known := waiting[call]
		switch {
		case waits:
			a.Items, waiting[call] = append(a.Items, i), false
		case known:
			a.Dropped[i] = Repeated
		default:
			a.Dropped[i] = Misplaced
		}
	}
	for _, i := range a.reply {
		if a.isCall(i) && waiting[a.items.Call(i)] {
			a.answer(a.items.At(i))
		}
	}
	a.Items = append(a.Items, a.others...)
	switch {
	case len(a.results) == 0 || len(a.Items) > afterReply:
	case afterReply == 0:
		a.invent(conversation.Item{Kind: events.Instruction, Text: orphanedText})
	default:
		a.invent(conversation.Item{Kind: events.Instruction, Text: emptiedText})
	}
	a.reply, a.results, a.others, a.spoken = a.reply[:0], a.results[:0], a.others[:0], false
}

func (a *assembler) answer(call conversation.Item) {
	text := interruptedText
	if a.answered[call.Call] {
		text = missingText
	}
	a.invent(conversation.Item{Kind: events.Result, Turn: call.Turn, Call: call.Call, Name: call.Name, Text: text})
}

func (a *assembler) invent(item conversation.Item) {
	item.MadeUp = true
	a.Items, a.MadeUp = append(a.Items, 0), append(a.MadeUp, item)
}
