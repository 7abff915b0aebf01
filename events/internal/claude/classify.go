package claude

import (
	"strings"

	"github.com/reentry/reentry/events/jsonl"
)

// rowKind is the part that a row plays in the conversation.
type rowKind uint8

const (
	absentRow    rowKind = iota // named by another row, but not in the file
	promptRow                   // the user's input, starting a turn
	queuedRow                   // the user's input, handed over in the middle of a turn
	commandRow                  // a local command, shell input or the output of either
	interruptRow                // the mark that the user stopped a turn
	replyRow                    // the model's text or thinking
	callRow
	resultRow
	fillerRow // a reply that Claude Code made up
	boundaryRow
	summaryRow
	contextRow // anything else that Claude Code adds
	progressRow
)

func (k rowKind) isPrompt() bool { return k == promptRow || k == queuedRow }
func (k rowKind) isTool() bool   { return k == callRow || k == resultRow }

func (r *record) classify() rowKind {
	switch {
	case is(r.Type, "progress"):
		return progressRow
	case is(r.Type, "assistant"):
		return r.classifyReply()
	case is(r.Type, "user"):
		return r.classifyInput()
	case is(r.Type, "attachment"):
		return r.classifyAttachment()
	case !is(r.Type, "system"):
		return absentRow
	case is(r.Subtype, "compact_boundary"):
		return boundaryRow
	case is(r.Subtype, "local_command"):
		r.text = r.Content.Text()
		return commandRow
	default:
		return contextRow
	}
}

func (r *record) classifyReply() rowKind {
	switch {
	case r.IsAPIError || is(r.Message.is.Model, "<synthetic>"):
		return fillerRow
	case r.Message.is.Content.has("tool_use"):
		return callRow
	default:
		return replyRow
	}
}

func (r *record) classifyInput() rowKind {
	blocks := r.Message.is.Content
	switch {
	case blocks.has("tool_result"):
		return resultRow
	case r.IsCompactSummary:
		return summaryRow
	case r.IsMeta || is(r.PromptSource, "system"):
		return contextRow
	}
	r.text = blocks.text()
	switch {
	case strings.HasPrefix(r.text, "<command-message>"):
		r.text = commandLine(r.text)
		return promptRow
	case is(r.PromptSource, "typed") || is(r.PromptSource, "sdk"):
		return promptRow
	case hasPrefix(r.text, "<command-name>", "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<user-memory-input>"):
		return commandRow
	case strings.HasPrefix(r.text, "[Request interrupted by user"):
		return interruptRow
	case isNotification(r.text) || r.text == "" && !blocks.has("image") && !blocks.has("document"):
		return contextRow
	default:
		return promptRow
	}
}

func (r *record) classifyAttachment() rowKind {
	a := &r.Attachment.is
	if !is(a.Type, "queued_command") || isTrue(a.IsMeta) {
		return contextRow
	}
	if r.text = inputText(a.Prompt); isNotification(r.text) {
		return contextRow
	}
	return queuedRow
}

// inputText returns the text of queued input, which is a string or a list of blocks.
func inputText(value jsonl.Raw) string {
	if value.Kind() == '"' {
		return content{{Type: textType, Text: value}}.text()
	}
	var blocks content
	if len(value) == 0 || value.Decode(&blocks) != nil {
		return ""
	}
	return blocks.text()
}

// isNotification tells news of a background task or another agent from the user's input.
func isNotification(text string) bool {
	return hasPrefix(text, "<task-notification>", "<bash-notification>", "<agent-notification>", "<teammate-message")
}

// commandLine returns a slash command as the user typed it.
func commandLine(text string) string {
	name := element(text, "command-name")
	if name == "" {
		return text
	}
	return strings.TrimSpace(name + " " + element(text, "command-args"))
}

func element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
