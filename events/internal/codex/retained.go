package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// retained works out which prompts a compaction has kept. They carry no id that all releases
// preserve, so the text decides. All else in a replacement history is a new item.
type retained struct {
	history *history
	turns   *turns
	// injected holds the digests of the user messages that are no prompts.
	injected map[string]bool
	// whole finds, by the digest of a prompt's parts run together, the digest of the prompt.
	whole map[string]string
}

// replacement is the history that a compaction leaves.
type replacement struct {
	items []conversation.Index
	// summary is the one among items, or 0, and blank is true if it says nothing.
	summary conversation.Index
	blank   bool
	// reworded has the new text of each prompt whose parts were run together.
	reworded map[conversation.Index]conversation.Item
}

func newRetained(history *history, turns *turns) *retained {
	return &retained{history: history, turns: turns, injected: map[string]bool{}, whole: map[string]string{}}
}

// note takes a prompt as it is recorded.
func (r *retained) note(message *format.UserMessage) {
	if message.Joined != "" {
		r.whole[message.Joined] = message.Digest()
	}
}

func (r *retained) presentPrompts() []conversation.Index {
	talk := r.history.talk
	return talk.Items.Prompts(talk.Contexts.List(talk.Now().Context))
}

// retainedLength is how much user text a local compaction keeps: 20,000 tokens of 4 bytes.
const retainedLength = 80_000

// newestPrompts returns those that Codex keeps where no replacement history says.
func (r *retained) newestPrompts() []conversation.Index {
	prompts := r.presentPrompts()
	first := len(prompts)
	for length := 0; first > 0 && length < retainedLength; first-- {
		length += r.history.talk.Items.At(prompts[first-1]).Length
	}
	return prompts[first:]
}

// match returns the history that a compacted record leaves.
func (r *retained) match(l *line) (left replacement) {
	message, items := strings.TrimSpace(l.Payload.Message.Text()), l.Payload.Retained()
	if l.Payload.Replacement == nil {
		left.summary = r.addSummary(entry{Item: conversation.Item{Kind: events.Summary, Turn: l.turn, Place: l.place}, role: loader.Counted})
		left.items, left.blank = append(r.newestPrompts(), left.summary), format.IsBlankSummary(message)
		return left
	}
	for n := range items {
		if item := &items[n]; item.User != nil && message != "" && strings.TrimSpace(item.User.Text) == message {
			item.Kind, item.Author = events.Summary, format.BySummary
		}
	}
	known := r.findKnown(items)
	left.reworded = map[conversation.Index]conversation.Item{}
	for n := range items {
		item := &items[n]
		switch {
		case item.Kind == "":
		case known[n] != 0:
			left.items = append(left.items, known[n])
			r.noteCopy(known[n], l, n)
			if talk := r.history.talk; item.User != nil && item.User.Digest() != talk.Items.At(known[n]).Digest && !talk.Undone(known[n]) {
				left.reworded[known[n]] = conversation.Item{Text: item.User.Text}
			}
		case item.Kind == events.Summary:
			left.summary, left.blank = r.addSummary(l.entry(item, n+1, 0)), format.IsBlankSummary(item.Text(0))
			left.items = append(left.items, left.summary)
		default:
			for block := range item.Blocks() {
				left.items = append(left.items, r.addStranger(l.entry(item, n+1, block), item))
			}
			if item.User != nil {
				r.noteCopy(left.items[len(left.items)-1], l, n)
			}
		}
	}
	return left
}

// noteCopy says that an item is sent as the nth of a replacement history has it.
func (r *retained) noteCopy(i conversation.Index, l *line, n int) {
	place := l.place
	place.Part = format.Spot(n+1, 0)
	r.history.talk.Copied(i, place)
}

// findKnown returns, for each item of a replacement history, the prompt or the running call that it is, or 0.
func (r *retained) findKnown(items []format.Item) []conversation.Index {
	talk, unused := r.history.talk, map[string][]conversation.Index{}
	for _, i := range r.presentPrompts() {
		digest := talk.Items.At(i).Digest
		unused[digest] = append(unused[digest], i)
	}
	known, taken := make([]conversation.Index, len(items)), map[conversation.Index]bool{}
	// Compaction keeps the newest messages, so equal texts pair up from the end.
	for n := range slices.Backward(items) {
		item, found := &items[n], conversation.Index(0)
		if item.Kind == events.Call {
			found, _ = talk.Calls.Open(item.CallID)
		} else if item.User != nil && item.Kind != events.Summary {
			found = r.findPrompt(item, unused)
		}
		if !taken[found] {
			known[n], taken[found] = found, true
		}
	}
	return known
}

// findPrompt takes a message's prompt out of the unused ones. Failing that, it looks among those that have left the history.
func (r *retained) findPrompt(item *format.Item, unused map[string][]conversation.Index) conversation.Index {
	talk, digest := r.history.talk, item.User.Digest()
	injected := r.injected[digest]
	if len(unused[digest]) == 0 {
		digest = cmp.Or(r.whole[digest], digest)
	}
	if same := unused[digest]; len(same) > 0 && (!injected || item.Author != format.ByClient) {
		unused[digest] = same[:len(same)-1]
		return same[len(same)-1]
	}
	if i := r.history.absent[digest]; !injected && item.Author != format.ByClient && item.Author != format.ByHost && !talk.Has(i) && !talk.Covered(i) {
		return i
	}
	return 0
}

// addSummary numbers a summary. Its loss is told of the items that it stands for, if the log has any.
func (r *retained) addSummary(e entry) conversation.Index {
	e.Fleeting = r.history.talk.Now().Context != 0
	return r.history.add(e)
}

// addStranger numbers an item that was not in the history as it stands.
func (r *retained) addStranger(e entry, item *format.Item) conversation.Index {
	// If Codex skips the compaction, it loads the originals in place of these copies.
	e.Fleeting = e.flaw != ""
	switch user := item.User; {
	case user == nil || r.injected[user.Digest()] || item.Author == format.ByClient || item.Author == format.ByHost:
	case item.Author == format.ByAnyoneTagged:
		e.role = loader.Plain
	// What is left of a shortened prompt counts for an undo, but the summary stands for it.
	case !user.IsShortened():
		// This is a prompt whose own lines are not in the logs, as after a migration.
		e.Turn = cmp.Or(user.Turn, "retained-"+user.Digest())
		e.Kind, e.ID, e.Digest, e.Length = events.Prompt, r.turns.promptID(e.Turn), user.Digest(), user.Length()
		e.Text, e.Place = user.Text, conversation.Place{}
	}
	return r.history.add(e)
}
