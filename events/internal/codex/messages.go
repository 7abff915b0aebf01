package codex

import (
	"cmp"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/jsonl"
)

// messages works out what the messages of one file are, which often takes the record after them.
//
// Codex writes user input twice: as a history item, and then as an event. Context and
// injected messages are items with no event. A reply has its event first. A local
// compaction writes its summary as a reply with no event, and that is no work on the task.
type messages struct {
	thread    *thread
	beginTurn func(name, goal string)

	// held is nil, or points at space.
	held  *heldMessage
	space heldMessage
	// contextTurn is the turn that the last turn_context named.
	contextTurn string
	// marked is false until the file has marked a turn or a prompt with an event. The oldest
	// files never do, and the history that a client supplies on resume comes before any.
	marked bool
	// replyShown is true between the event of a reply and its item.
	replyShown bool
}

// injectionTurn starts the id that Codex makes up for context which it writes outside any turn.
const injectionTurn = "auto-compact-"

// heldMessage is a user message that may be a prompt, or a reply that may be a summary.
type heldMessage struct {
	// blocks has one entry, unless the message is a reply.
	blocks []entry
	author format.Author
	user   *format.UserMessage
	// context is a copy of the content of a user message that seems to be the host's, and may not be decoded yet.
	context jsonl.Raw
	at      position
}

// text returns that of a reply, and reads it from the log if need be.
func (h *heldMessage) text() string {
	var texts []string
	for _, block := range h.blocks {
		if block.Text == "" {
			block.Text = block.Place.String()
		}
		if block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (h *heldMessage) isEndOf(summary string) bool {
	text := h.text()
	return text != "" && strings.HasSuffix(summary, text)
}

// take takes a history item that is neither a call nor a result.
func (m *messages) take(l *line) {
	t, item := m.thread, &l.Payload.Item
	if item.User == nil && item.Kind != events.Reply {
		i := t.history.record(l.entry(item, 0, 0))
		if item.Author == format.ByAgent && t.turns.needsOpener() {
			t.turns.openWith(i)
		}
	} else {
		m.hold(l)
	}
	t.tools.subagents.hear(item.FromAgent(), "its message entered the history")
}

func (m *messages) hold(l *line) {
	item, wantsText := &l.Payload.Item, m.thread.options.Text
	m.space = heldMessage{blocks: m.space.blocks[:0], context: m.space.context[:0], author: item.Author, user: item.User, at: m.thread.out.at}
	m.held = &m.space
	if item.Author == format.ByHost {
		m.held.context = append(m.held.context, item.Content...)
	}
	for block := range item.Blocks() {
		e := l.entry(item, 0, block)
		if wantsText {
			e.Text = item.Text(block)
		}
		m.held.blocks = append(m.held.blocks, e)
	}
	if item.User == nil && m.replyShown {
		m.replyShown = false
		m.settle()
	}
}

func (m *messages) startTurn() {
	m.settle()
	m.contextTurn, m.marked = "", true
}

// confirm takes the event that marks user input.
func (m *messages) confirm(p *format.Payload) {
	t, held := m.thread, m.held
	m.marked = true
	if held != nil && held.user != nil {
		held.user.Complete(held.context)
		if held.author == format.ByUser || held.author == format.ByAnyone || held.user.Digest() == format.Digest(p.Input()) {
			m.takePrompt()
			return
		}
	}
	m.settle()
	t.history.store.CountTurn()
	if t.turns.needsOpener() && !t.history.beyondCut {
		// Only the client sees this input, as with a request for a review. It makes its turn count for an undo.
		talk := t.history.talk
		opener := talk.Items.Add(conversation.Item{Kind: conversation.Marker})
		talk.SetBranch(talk.Extend(talk.Now(), opener).Branch)
		t.turns.openWith(opener)
	}
}

// settleBefore is settle in front of a compaction, which may have made the held reply its summary.
func (m *messages) settleBefore(compacted *format.Payload) {
	held := m.held
	if held != nil && held.user == nil && held.isEndOf(compacted.Message.Text()) {
		for i := range held.blocks {
			held.blocks[i].Fleeting = true
		}
		m.recordHeld()
	}
	m.settle()
}

// settle decides about the held message, since no record has.
func (m *messages) settle() {
	t, held := m.thread, m.held
	if held == nil {
		return
	}
	open := t.turns.open
	unmarked := !m.marked && !strings.HasPrefix(m.contextTurn, injectionTurn)
	switch {
	case held.user == nil:
		reply := events.Event{Kind: events.ReplyRecorded, Turn: open.name, Process: open.process}
		if t.options.Text {
			reply.Text = held.text()
		}
		t.out.from(held.at, func() { t.out.emitOwn(reply) })
	// The event may be torn off, trimmed away or not written yet.
	case (held.author == format.ByUser || held.author == format.ByAnyone) && (open.index != 0 || unmarked):
		m.takePrompt()
		return
	case held.author == format.ByAnyoneTagged && (open.index != 0 || unmarked):
		held.blocks[0].role = loader.Plain
	case held.author != format.ByHost:
		t.compactions.retained.injected[held.user.Digest()] = true
	}
	m.recordHeld()
}

func (m *messages) recordHeld() {
	held := m.held
	m.held = nil
	m.thread.out.from(held.at, func() {
		for _, e := range held.blocks {
			m.thread.history.record(e)
		}
	})
}

func (m *messages) takePrompt() {
	t, held := m.thread, m.held
	m.held = nil
	t.out.from(held.at, func() {
		// Older files have no task_started, and a torn line can swallow one.
		name, open := cmp.Or(held.user.Turn, m.contextTurn), t.turns.open
		if !t.history.store.HasTurns || open.index == 0 || name != "" && name != open.name && name == m.contextTurn {
			m.beginTurn(name, "")
		}
		t.merge.catchUpToInput(held.user.Digest())
		e := held.blocks[0]
		e.role, e.Text, e.Digest, e.Length = loader.Counted, held.user.Text, held.user.Digest(), held.user.Length()
		t.recordPrompt(e.Item, func(prompt conversation.Item) {
			e.Item = prompt
			t.history.record(e)
		})
		t.compactions.retained.note(held.user)
	})
}
