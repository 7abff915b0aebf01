package codex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
)

// userMessage is a history item with the role "user". Many are not the user's.
type userMessage struct {
	text  string
	print wire.Print
	// turn is empty in older files.
	turn   string
	author author
}

// author is who wrote a user message, as far as the message itself shows.
type author int

const (
	// byAnyone is plain text with no label: the user's, or a client's injection.
	byAnyone author = iota
	// byAnyoneTagged is the same, but starts with a tag as context does.
	byAnyoneTagged
	byUser
	// byClient is what a client injected or a review left. An undo counts it.
	byClient
	// bySummary is the summary of a local compaction. An undo counts it too.
	bySummary
	// byHost is context, which an undo does not count.
	byHost
)

var (
	contextPrefixes = []string{
		"<environment_context>", "<turn_aborted>", "<codex_internal_context", "<goal_context>",
		"# AGENTS.md instructions", "<user_instructions>", "<skill>", "<user_shell_command>",
		"<subagent_notification>", "<hook_prompt", "<recommended_plugins>",
		"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec processes",
	}
	summaryPrefix = "Another language model started to solve this problem"
	openingTag    = regexp.MustCompile(`^<[a-z_]+[ >]`)
)

func newUserMessage(text string, origin jsonl.Raw) *userMessage {
	var label struct {
		Turn  string   `json:"turn_id"`
		Kinds []string `json:"content_item_kinds"`
	}
	if origin != nil {
		_ = origin.Decode(&label) // Without a label, the text decides.
	}
	return &userMessage{text: text, print: wire.PrintOf(text), turn: label.Turn, author: authorOf(strings.TrimSpace(text), label.Kinds)}
}

func authorOf(text string, kinds []string) author {
	switch {
	case slices.ContainsFunc(contextPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) }):
		return byHost
	case slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(kind, "user.") }):
		return byUser
	case slices.Contains(kinds, "compaction.summary") || strings.HasPrefix(text, summaryPrefix):
		return bySummary
	case slices.Contains(kinds, "unknown") || strings.HasPrefix(text, "<user_action>"):
		return byClient
	case len(kinds) > 0:
		return byHost
	case openingTag.MatchString(text):
		return byAnyoneTagged
	}
	return byAnyone
}
