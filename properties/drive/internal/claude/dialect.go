package claude

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

var (
	// reminder is how Claude Code injects text: as a block of its own, or at the end of a tool result.
	reminder = regexp.MustCompile(`(?s)\s*<system-reminder>(.*?)</system-reminder>\s*`)
	// queued is the reminder that brings a prompt into a running turn.
	queued = regexp.MustCompile(`(?s)^\s*The user sent a new message while you were working:\n(.*?)(?:\n\n[^\n]*)?\s*$`)

	// noticePrefixes start the user texts that no user wrote.
	noticePrefixes = []string{
		"<command-", "<local-command-", "<bash-", "<task-notification>", "<ide_",
		"[Image: source: ", "[Request interrupted by user", "(no content)", "[Orphaned tool result removed",
	}
	// madeUpPrefixes start the texts with which it repairs a history.
	madeUpPrefixes = []string{"No response requested.", "(no content)", "[Tool call interrupted", "[Tool result missing"}
)

// dialect is how Claude Code words its requests.
type dialect struct{}

// AsksForSummary relies on one thing in a wording that changes: it has to name the tag that it expects back.
// The notice of a finished task has that tag too.
func (dialect) AsksForSummary(_, last string) bool {
	return strings.Contains(last, "<summary>") && !strings.Contains(last, "<task-notification>")
}

// Sort leaves out the project's instructions with the other reminders. Claude Code sends them again if they are gone.
func (dialect) Sort(item mock.Item) []mock.Item {
	if item.Kind == events.Prompt && strings.HasPrefix(item.Text, "This session is being continued") {
		item.Kind = events.Summary
	}
	var prompts []mock.Item
	if item.Kind == events.Prompt || item.Kind == events.Result {
		for _, match := range reminder.FindAllStringSubmatch(item.Text, -1) {
			if prompt := queued.FindStringSubmatch(match[1]); prompt != nil {
				prompts = append(prompts, mock.Item{Kind: events.Prompt, Text: prompt[1]})
			}
		}
		item.Text = strings.TrimSpace(reminder.ReplaceAllString(item.Text, ""))
	}
	starts := func(prefix string) bool { return strings.HasPrefix(item.Text, prefix) }
	switch {
	case item.Kind == events.Instruction || item.Kind == events.Prompt && (item.Text == "" || slices.ContainsFunc(noticePrefixes, starts)):
		return prompts
	case slices.ContainsFunc(madeUpPrefixes, starts):
		item.MadeUp = true
	}
	return append([]mock.Item{item}, prompts...)
}
