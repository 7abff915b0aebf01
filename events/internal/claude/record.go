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
	kind         rowKind
	id, parent   uuid
	usualID      bool
	time         time.Time
	text         string
	print        fingerprint
	quotes, tail []uint64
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

// Prepare implements jsonl.Preparer.
func (r *record) Prepare() error {
	if r.Timestamp.Kind() == '"' {
		_ = r.time.UnmarshalJSON(r.Timestamp) // A row without a time is still a row.
	}
	switch {
	case is(r.Type, "queue-operation"):
		r.text = strings.TrimSpace(inputText(r.Content))
	case is(r.Type, "api-request"):
		r.tail = hashKeys(r.Tail)
	case is(r.Type, "api-request-blob") && is(r.Message.is.Role, "user"):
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
