package codex

import (
	"regexp"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// compactPrompt is what Codex is configured to send when it wants a summary.
const compactPrompt = "Summarize the conversation."

// boilerplate matches what Codex says about its environment, tools and settings. It wraps each such text in a tag.
var boilerplate = regexp.MustCompile(`(?s)^<[a-z_]+( [^>]*)?>.*</[a-z_ ]+>$`)

// imageTag matches the parts that it puts around an image.
var imageTag = regexp.MustCompile(`(?m)\n?^</?image( name=[^>]*)?>$`)

// dialect is how Codex words its requests.
type dialect struct{}

func (dialect) AsksForSummary(_, last string) bool { return last == compactPrompt }

func (dialect) Sort(item mock.Item) []mock.Item {
	item.Text = imageTag.ReplaceAllString(item.Text, "")
	text := strings.TrimSpace(item.Text)
	switch {
	case item.Kind == events.Result:
		item.MadeUp = text == "aborted"
	case item.Kind != events.Prompt && item.Kind != events.Instruction:
	case strings.HasPrefix(text, "# AGENTS.md instructions"):
		// The environment shares the message.
		item.Kind, item.Updates = events.Instruction, strings.Contains(text, "replace all previously provided")
		item.Text, _, _ = strings.Cut(text, "\n<environment_context>")
	case text == mock.Note:
		item.Kind = events.Instruction
	case strings.HasPrefix(text, "Another language model started to solve this problem"):
		item.Kind = events.Summary
	case item.Kind == events.Instruction && item.IDs() != nil:
		// A new window's header, which is followed by the mark in its hint.
	case text == mock.Instructions || text == compactPrompt || boilerplate.MatchString(text):
		return nil
	}
	return []mock.Item{item}
}
