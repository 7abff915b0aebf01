package codex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

// truncation is the mark in a message that a compaction shortened to fit.
var truncation = regexp.MustCompile(`…\d+ (?:tokens|chars) truncated…|\[\.\.\. ?truncated`)

// matchRetained works out which prompts a replacement history holds, and which of its
// items is the summary. It puts the text of prompts that are new to the log in texts.
func (r *rollout) matchRetained(p *payload, present []promptIndex, texts map[promptIndex]string) (items []loader.Item, summaryAt int) {
	if p.Replacement == nil {
		return r.rebuildRetained(present)
	}
	summary := strings.TrimSpace(p.Message.Text())
	unused := map[wire.Print][]promptIndex{}
	for _, i := range present {
		text := r.prompts.At(i).print
		unused[text] = append(unused[text], i)
	}
	var messages []*userMessage
	summaryAt = -1
	for i := range p.replacement() {
		item := &p.replacement()[i]
		switch {
		case item.isSummary() || item.user != nil && summary != "" && strings.TrimSpace(item.user.text) == summary:
			summaryAt = len(items)
			items, messages = append(items, summaryItem(item)), append(messages, nil)
		case item.user != nil && (item.user.author != byHost || unused[item.user.print] != nil):
			items, messages = append(items, loader.Message), append(messages, item.user)
		}
	}
	// Compaction keeps the newest messages, so equal texts pair up from the end.
	for i, message := range slices.Backward(messages) {
		if message != nil {
			items[i] = r.takeMatch(unused, message)
		}
	}
	for i, message := range messages {
		if message != nil && items[i] == loader.Message {
			items[i] = r.identifyStranger(message, texts)
		}
	}
	return items, summaryAt
}

func summaryItem(item *payload) loader.Item {
	if item.user != nil {
		return loader.Message
	}
	return loader.Opaque
}

func (r *rollout) takeMatch(unused map[wire.Print][]promptIndex, message *userMessage) loader.Item {
	same := unused[message.print]
	if len(same) == 0 || message.author == byClient && r.compactions.injected[message.print] {
		return loader.Message
	}
	unused[message.print] = same[:len(same)-1]
	return same[len(same)-1]
}

// identifyStranger places a retained message that was not in the history as it stands.
func (r *rollout) identifyStranger(message *userMessage, texts map[promptIndex]string) loader.Item {
	if r.compactions.injected[message.print] || message.author == byClient {
		return loader.Message
	}
	if i, known := r.compactions.absent[message.print]; known && r.prompts.At(i).place == gone {
		return i
	}
	switch {
	case message.author == byAnyoneTagged || message.author == byHost:
		return loader.Opaque
	case message.text == "" || truncation.MatchString(message.text):
		// What is left of a shortened prompt counts for an undo, but the summary stands for it.
		return loader.Message
	}
	i := r.adopt(message)
	texts[i] = message.text
	return i
}

// adopt makes a prompt of a message whose own lines are not in the logs, as after a
// migration. It belongs to no turn that an undo can count.
func (r *rollout) adopt(message *userMessage) promptIndex {
	kept, listed, open := r.kept, r.listed, r.open
	name := message.turn
	if name == "" {
		name = "retained-" + message.print.Digest()
	}
	r.enterTurn(name)
	i := r.newPrompt(message.print)
	r.kept, r.listed, r.open = kept, listed, open
	return i
}

// retainedLength is how much user text a local compaction keeps: 20,000 tokens of 4 bytes.
const retainedLength = 80_000

// rebuildRetained does what Codex does for a compaction from before replacement_history.
func (r *rollout) rebuildRetained(present []promptIndex) (items []loader.Item, summaryAt int) {
	first, length := len(present), 0
	for ; first > 0 && length < retainedLength; first-- {
		length += r.prompts.At(present[first-1]).print.Length()
	}
	return append(slices.Clone(present[first:]), loader.Message), len(present) - first
}
