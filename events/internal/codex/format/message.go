package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// UserMessage is a history item with the role "user". Many are not the user's.
type UserMessage struct {
	// Text is empty for some long context until Complete is called.
	Text      string
	undecoded bool
	digest    string
	length    int
	// Joined is the digest of the parts with nothing between them, if there are several. Releases before
	// FirstAttributed store a prompt of several parts so when they compact.
	Joined string
	// Turn is empty in older files.
	Turn string
}

// Complete gives the message its text from the Content of its item, if that was left undecoded.
func (m *UserMessage) Complete(content jsonl.Raw) {
	if m.undecoded {
		m.Text, m.undecoded = Text(content), false
	}
}

// Digest returns that of an event with the message's text.
func (m *UserMessage) Digest() string {
	if m.digest == "" {
		measured := events.Event{Text: m.Text}
		measured.Measure()
		m.digest, m.length = measured.Digest, measured.Length
	}
	return m.digest
}

// Length returns that of an event with the message's text.
func (m *UserMessage) Length() int {
	m.Digest()
	return m.length
}

// Author is who wrote a message, as far as the message itself shows.
type Author uint8

const (
	// ByModel is all that is no message to the model.
	ByModel Author = iota
	// ByHost is context that Codex adds. Only it and ByModel do not count for a rollback.
	ByHost
	// ByAnyone is plain text with no label: the user's, or a client's injection.
	ByAnyone
	// ByAnyoneTagged is the same, but starts as context does: with a tag, or as a warning.
	ByAnyoneTagged
	// ByUser is labelled as the user's own input.
	ByUser
	// ByClient is what a client injected or a review left.
	ByClient
	// BySummary is the summary of a compaction.
	BySummary
	// ByAgent is mail between an agent and its subagent.
	ByAgent
)

const summaryPrefix = "Another language model started to solve this problem"

var (
	// instructionPrefixes open the context that is long, and that no reader looks into.
	instructionPrefixes = []string{"# AGENTS.md instructions", "<user_instructions>", "<skill>"}
	contextPrefixes     = append([]string{
		"<environment_context>", "<turn_aborted>", "<codex_internal_context", "<goal_context>", "<user_shell_command>",
		"<subagent_notification>", "<hook_prompt", "<recommended_plugins>",
		"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec processes",
	}, instructionPrefixes...)
	// settingPrefixes open the developer messages that tell the model of a turn's settings.
	settingPrefixes = []string{
		"<permissions instructions>", "<model_switch>", "<collaboration_mode>", "<realtime_conversation>", "<personality_spec>",
	}
	openingTag = regexp.MustCompile(`^<[a-z_]+[ >]`)
)

func (i *Item) prepareUserMessage() {
	var label struct {
		Turn  string   `json:"turn_id"`
		Kinds []string `json:"content_item_kinds"`
	}
	if i.Label != nil {
		_ = i.Label.Decode(&label) // Without a label, the text decides.
	}
	if len(i.Parts) > 0 && i.Parts[0].Text.Kind() == '"' && hasAnyPrefix(i.Parts[0].Text[1:], instructionPrefixes) {
		i.User, i.Author = &UserMessage{undecoded: true, Turn: label.Turn}, ByHost
		return
	}
	texts := textsOf(i.Parts)
	if i.Content.Kind() == '"' {
		texts = []string{i.Content.Text()}
	}
	m := &UserMessage{Text: strings.Join(texts, "\n"), Turn: label.Turn}
	i.User, i.Author = m, authorOf(strings.TrimSpace(m.Text), label.Kinds)
	if i.Author == ByHost {
		return // Context is long, and its digest is seldom asked for.
	}
	m.Digest()
	if len(texts) > 1 {
		m.Joined = Digest(strings.Join(texts, ""))
	}
	if i.Author == BySummary {
		i.Kind = events.Summary
	}
}

func authorOf(text string, kinds []string) Author {
	switch {
	case hasAnyPrefix(text, contextPrefixes):
		return ByHost
	case slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(kind, "user.") }):
		return ByUser
	case slices.Contains(kinds, "compaction.summary") || strings.HasPrefix(text, summaryPrefix):
		return BySummary
	case slices.Contains(kinds, "unknown") || strings.HasPrefix(text, "<user_action>"):
		return ByClient
	case len(kinds) > 0:
		return ByHost
	case openingTag.MatchString(text) || strings.HasPrefix(text, "Warning: "):
		return ByAnyoneTagged
	}
	return ByAnyone
}

// IsSetting reports whether the item is context that Codex writes in front of a prompt, and takes back with it.
func (i *Item) IsSetting() bool {
	if i.Author != ByHost || i.User != nil {
		return i.Author == ByHost
	}
	return slices.ContainsFunc(i.Parts, func(part Part) bool { return hasAnyPrefix(part.Text.Start(64), settingPrefixes) })
}

// IsBlankSummary reports whether the text of a summary says nothing beyond the line that introduces it.
func IsBlankSummary(text string) bool {
	if strings.HasPrefix(text, "Another language model started") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text) == ""
}

// shortened is the mark in a message that a compaction cut to fit.
var shortened = regexp.MustCompile(`…\d+ (?:tokens|chars) truncated…|\[\.\.\. ?truncated`)

// IsShortened reports whether the message is what a compaction left of a longer one, or of an image.
func (m *UserMessage) IsShortened() bool { return m.Text == "" || shortened.MatchString(m.Text) }

func hasAnyPrefix[T ~string | ~[]byte](text T, prefixes []string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}
