package codex

import (
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// Codex writes a reply twice: as an event, and then as a history item. A local compaction
// writes its summary as such an item too, with no event, and that is no work on the task.

// heldReply is an assistant message that the next record may show to be a summary.
type heldReply struct {
	text string
	at   position
}

func (r *rollout) reply(p *payload) {
	switch {
	case !r.replyAnnounced:
		r.heldReply = &heldReply{wire.Text(p.Content), r.at}
	case r.options.Text:
		r.emitReply(wire.Text(p.Content))
	default:
		r.emitReply("")
	}
	r.replyAnnounced = false
}

// dropSummary forgets the held reply if a compaction has made it its message.
func (r *rollout) dropSummary(compacted *payload) {
	if held := r.heldReply; held != nil && held.text != "" && strings.HasSuffix(compacted.Message.Text(), held.text) {
		r.heldReply = nil
	}
}

func (r *rollout) settleReply() {
	if held := r.heldReply; held != nil {
		r.heldReply = nil
		r.from(held.at, func() { r.emitReply(held.text) })
	}
}

func (r *rollout) emitReply(text string) {
	event := events.Event{Kind: events.ReplyRecorded, Turn: r.open.name, Process: r.open.process}
	if r.options.Text {
		event.Text = text
	}
	r.emitOwn(event)
}
