package format

import (
	"strings"

	"github.com/reentry/reentry/events/jsonl"
)

// Kind is the part that a row plays in the conversation.
type Kind uint8

// The kinds of row.
const (
	NoRow        Kind = iota // bookkeeping, or a row that others name but the file lacks
	PromptRow                // the user's input, starting a turn
	QueuedRow                // the user's input, handed over in the middle of a turn
	CommandRow               // a local command, shell input or the output of either
	InterruptRow             // the mark that the user or a hook stopped a turn
	ReplyRow                 // the model's text or thinking
	CallRow
	ResultRow
	FillerRow   // a reply that Claude Code made up, or the report of a failed request
	BoundaryRow // the start of a compaction
	SummaryRow
	ContextRow  // anything else that Claude Code adds
	HookRow     // saved_hook_context, which only some releases load
	ProgressRow // news for the screen; never sent, but other rows name it as their parent
)

// IsPrompt reports whether a row holds the user's words to the model.
func (k Kind) IsPrompt() bool { return k == PromptRow || k == QueuedRow }

// IsModel reports whether the model wrote a row.
func (k Kind) IsModel() bool { return k == ReplyRow || k == CallRow }

func (r *Record) classify() Kind {
	switch {
	case Is(r.Type, "progress"):
		return ProgressRow
	case Is(r.Type, "assistant"):
		return r.classifyReply()
	case Is(r.Type, "user"):
		return r.classifyInput()
	case Is(r.Type, "attachment"):
		return r.classifyAttachment()
	case Is(r.Type, "saved_hook_context"):
		return HookRow
	case !Is(r.Type, "system"):
		return NoRow
	case Is(r.Subtype, "compact_boundary"):
		return BoundaryRow
	case Is(r.Subtype, "local_command"):
		r.Text = r.Content.Text()
		return CommandRow
	default:
		return ContextRow
	}
}

func (r *Record) classifyReply() Kind {
	switch {
	case r.IsAPIError || r.Message.IsSynthetic():
		return FillerRow
	case r.Message.Content.Has("tool_use"):
		return CallRow
	default:
		return ReplyRow
	}
}

func (r *Record) classifyInput() Kind {
	blocks := r.Message.Content
	switch {
	case blocks.Has("tool_result"):
		return ResultRow
	case r.IsCompactSummary:
		return SummaryRow
	case r.IsMeta || Is(r.PromptSource, "system"):
		return ContextRow
	}
	r.Text = strings.Join(blocks.Typed(), "\n")
	switch {
	case strings.HasPrefix(r.Text, "<command-message>"):
		r.Text = commandLine(r.Text)
		return PromptRow
	case isAny(r.PromptSource, "typed", "sdk"):
		return PromptRow
	case hasPrefix(r.Text, "<command-name>", "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<user-memory-input>"):
		return CommandRow
	case hasPrefix(r.Text, "[Request interrupted", "[This turn ended before it finished.]", "Operation stopped by hook"):
		return InterruptRow
	case IsNotification(r.Text) || hasPrefix(r.Text, "Stop hook feedback:", "Unknown slash command: ", "Unknown skill: "):
		return ContextRow
	case r.Text == "" && !blocks.Has("image") && !blocks.Has("document"):
		return ContextRow
	default:
		return PromptRow
	}
}

func (r *Record) classifyAttachment() Kind {
	a := &r.Attachment.Is
	if !Is(a.Type, "queued_command") || IsTrue(a.IsMeta) {
		return ContextRow
	}
	r.Text = inputText(a.Prompt)
	if IsNotification(r.Text) {
		return ContextRow
	}
	return QueuedRow
}

// inputText returns the text of queued input, which is a string or a list of blocks.
func inputText(value jsonl.Raw) string {
	var blocks Content
	if len(value) == 0 || value.Decode(&blocks) != nil {
		return ""
	}
	return strings.Join(blocks.Typed(), "\n")
}

// IsNotification tells news of a background task or another agent from the user's input.
func IsNotification(text string) bool {
	return hasPrefix(text, "<task-notification>", "<bash-notification>", "<agent-notification>", "<teammate-message")
}

// AwaitsReply reports whether a resume makes up a reply if this is the last message.
// It does after any of the user's, but for a slash command that ran locally.
func (r *Record) AwaitsReply() bool {
	return Is(r.Type, "user") && (r.Kind != CommandRow || strings.HasPrefix(r.Text, "<bash-"))
}

// Command returns what the user typed to get a CommandRow, or "" for a command's output.
func (r *Record) Command() string {
	if strings.HasPrefix(r.Text, "<command-name>") {
		return commandLine(r.Text)
	}
	return element(r.Text, "bash-input")
}

// BlockedPrompt reports whether a row says that a hook refused a prompt, and
// returns the prompt if the row repeats it.
func (r *Record) BlockedPrompt() (prompt string, blocked bool) {
	if r.Kind != ContextRow || !StartsWith(r.Content, "UserPromptSubmit operation blocked by hook", "UserPromptExpansion operation blocked by hook") {
		return "", false
	}
	_, prompt, _ = strings.Cut(r.Content.Text(), "\n\nOriginal prompt: ")
	return strings.TrimSpace(afterInjected(prompt)), true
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
