package claude

import (
	"strings"
	"time"

	"github.com/reentry/reentry/events/jsonl"
)

// record is one line of a transcript, of any type.
type record struct {
	Type      jsonl.Raw `json:"type"`
	Subtype   jsonl.Raw `json:"subtype"`
	Timestamp jsonl.Raw `json:"timestamp"`
	SessionID jsonl.Raw `json:"sessionId"`
	Version   jsonl.Raw `json:"version"`

	// Rows of the conversation.
	UUID              jsonl.Raw          `json:"uuid"`
	ParentUUID        jsonl.Raw          `json:"parentUuid"`
	LogicalParentUUID jsonl.Raw          `json:"logicalParentUuid"`
	IsSidechain       bool               `json:"isSidechain"`
	IsMeta            bool               `json:"isMeta"`
	IsCompactSummary  bool               `json:"isCompactSummary"`
	IsAPIError        bool               `json:"isApiErrorMessage"`
	AgentID           jsonl.Raw          `json:"agentId"`
	PromptSource      jsonl.Raw          `json:"promptSource"`
	RequestRef        jsonl.Raw          `json:"requestRef"`
	RequestSessionID  jsonl.Raw          `json:"requestSessionId"`
	Message           object[message]    `json:"message"`
	Attachment        object[attachment] `json:"attachment"`
	CompactMetadata   *compactMetadata   `json:"compactMetadata"`
	ForkedFrom        *forkedFrom        `json:"forkedFrom"`

	// last-prompt
	LeafUUID jsonl.Raw `json:"leafUuid"`
	CutUUID  jsonl.Raw `json:"cutUuid"`
	Explicit bool      `json:"explicit"`

	// queue-operation
	Operation jsonl.Raw `json:"operation"`
	Reason    jsonl.Raw `json:"reason"`
	Content   jsonl.Raw `json:"content"`

	// api-request and api-request-blob
	ID          jsonl.Raw `json:"id"`
	QuerySource jsonl.Raw `json:"querySource"`
	Base        jsonl.Raw `json:"base"`
	Keep        jsonl.Raw `json:"keep"`
	Tail        jsonl.Raw `json:"tail"`
	Hash        jsonl.Raw `json:"hash"`

	// cost-state
	StartTime     jsonl.Raw `json:"startTime"`
	TotalDuration jsonl.Raw `json:"totalDuration"`

	// Prepare works out the rest.
	kind       rowKind
	id, parent uuid
	usualID    bool
	time       time.Time
	text       string
	print      fingerprint
	quotes     []uint64
}

type attachment struct {
	Type   jsonl.Raw `json:"type"`
	Prompt jsonl.Raw `json:"prompt"`
	IsMeta jsonl.Raw `json:"isMeta"`
}

type forkedFrom struct {
	SessionID   jsonl.Raw `json:"sessionId"`
	MessageUUID jsonl.Raw `json:"messageUuid"`
}

type compactMetadata struct {
	Trigger string `json:"trigger"`
	Segment struct {
		Head   string `json:"headUuid"`
		Anchor string `json:"anchorUuid"`
		Tail   string `json:"tailUuid"`
	} `json:"preservedSegment"`
	Messages struct {
		Anchor string   `json:"anchorUuid"`
		UUIDs  []string `json:"uuids"`
	} `json:"preservedMessages"`
}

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

// Prepare implements jsonl.Preparer.
func (r *record) Prepare() error {
	if r.Timestamp.Kind() == '"' {
		_ = r.time.UnmarshalJSON(r.Timestamp) // A row without a time is still a row.
	}
	if is(r.Type, "api-request-blob") && is(r.Message.is.Role, "user") {
		for _, text := range r.Message.is.Content.texts() {
			r.quotes = append(r.quotes, fingerprintOf(text).digest)
		}
	}
	if r.id, r.usualID = rawUUID(r.UUID); r.id.isZero() {
		return nil
	}
	r.parent, _ = rawUUID(r.ParentUUID)
	if r.kind = r.classify(); r.kind.isPrompt() {
		r.print = fingerprintOf(r.text)
	}
	return nil
}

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
