// Package format has the records that Claude Code writes, typed: the lines of a
// transcript ([Record]) and of stream-json output ([StreamRecord]). It keeps no
// state, so whatever it says of a record holds for that record alone.
package format

import (
	"strings"
	"time"

	"github.com/reentry/reentry/events/jsonl"
)

// Record is one line of a transcript. A record with a uuid and a parent is a row
// of the conversation; the others are bookkeeping.
type Record struct {
	jsonl.Location
	Type      jsonl.Raw `json:"type"`
	Subtype   jsonl.Raw `json:"subtype"`
	Timestamp jsonl.Raw `json:"timestamp"`
	SessionID jsonl.Raw `json:"sessionId"`
	Version   jsonl.Raw `json:"version"`
	Content   jsonl.Raw `json:"content"`

	rowFields
	hintFields
	requestFields

	// queue-operation
	Operation jsonl.Raw `json:"operation"`
	Reason    jsonl.Raw `json:"reason"`

	// cost-state, which a process writes as it exits
	StartTime     jsonl.Raw `json:"startTime"`
	TotalDuration jsonl.Raw `json:"totalDuration"`

	// fork-context-ref, which opens the file of a fork subagent
	ParentLastUUID jsonl.Raw `json:"parentLastUuid"`

	// Prepare works out the rest.
	Kind       Kind `json:"-"`
	ID, Parent ID   `json:"-"`
	// IsUUID is false if the row's name cannot be had back from its ID.
	IsUUID bool      `json:"-"`
	Time   time.Time `json:"-"`
	// Text is that of a prompt, a command or queued input.
	Text string `json:"-"`
}

type rowFields struct {
	UUID              jsonl.Raw          `json:"uuid"`
	ParentUUID        jsonl.Raw          `json:"parentUuid"`
	LogicalParentUUID jsonl.Raw          `json:"logicalParentUuid"`
	IsSidechain       bool               `json:"isSidechain"`
	IsMeta            bool               `json:"isMeta"`
	IsCompactSummary  bool               `json:"isCompactSummary"`
	IsAPIError        bool               `json:"isApiErrorMessage"`
	AgentID           jsonl.Raw          `json:"agentId"`
	PromptSource      jsonl.Raw          `json:"promptSource"`
	DenialKind        jsonl.Raw          `json:"toolDenialKind"`
	RequestRef        jsonl.Raw          `json:"requestRef"`
	RequestSessionID  jsonl.Raw          `json:"requestSessionId"`
	Message           Message            `json:"message"`
	Attachment        Object[attachment] `json:"attachment"`
	Compaction        *Compaction        `json:"compactMetadata"`
	ForkedFrom        *ForkedFrom        `json:"forkedFrom"`
}

// hintFields are those of last-prompt, which names the row that a resume should start from.
type hintFields struct {
	LeafUUID jsonl.Raw `json:"leafUuid"`
	CutUUID  jsonl.Raw `json:"cutUuid"`
	Explicit bool      `json:"explicit"`
}

// requestFields are those of api-request and api-request-blob. A request's messages are
// the first Keep of the request Base, and then Tail. A blob spells out one of those hashes.
type requestFields struct {
	RequestID   jsonl.Raw `json:"id"`
	QuerySource jsonl.Raw `json:"querySource"`
	Base        jsonl.Raw `json:"base"`
	Keep        jsonl.Raw `json:"keep"`
	Tail        jsonl.Raw `json:"tail"`
	Hash        jsonl.Raw `json:"hash"`
}

// attachment is context that Claude Code adds. Each type keeps its text in another field.
type attachment struct {
	Type    jsonl.Raw `json:"type"`
	IsMeta  jsonl.Raw `json:"isMeta"`
	Prompt  jsonl.Raw `json:"prompt"`
	Text    jsonl.Raw `json:"text"`
	Content jsonl.Raw `json:"content"`
	Files   jsonl.Raw `json:"files"`
	Snippet jsonl.Raw `json:"snippet"`
}

// ForkedFrom names the row that a fork copied a row from.
type ForkedFrom struct {
	SessionID   jsonl.Raw `json:"sessionId"`
	MessageUUID jsonl.Raw `json:"messageUuid"`
}

// Compaction is what a boundary row says. Earlier releases name only the two ends of
// what is preserved, and later ones list each row as well.
type Compaction struct {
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
func (r *Record) Prepare() error {
	r.Time = TimeOf(r.Timestamp)
	if Is(r.Type, "queue-operation") {
		r.Text = strings.TrimSpace(inputText(r.Content))
	}
	r.ID, r.IsUUID = ParseID(unquoted(r.UUID))
	r.Parent = RawID(r.ParentUUID)
	if !r.ID.IsZero() {
		r.Kind = r.classify()
	}
	if r.Kind == BoundaryRow && r.Compaction == nil {
		r.Compaction = &Compaction{}
	}
	return nil
}

// IsMessage reports whether a row is the user's or the model's, as the Messages API divides them.
func (r *Record) IsMessage() bool { return isAny(r.Type, "user", "assistant") }

// IsInert reports whether a type of record is known to have no effect on the conversation.
func (r *Record) IsInert() bool {
	return isAny(r.Type, "agent-name", "ai-title", "api-request-route", "api-request-shape", "atis-latch", "custom-title",
		"file-history-snapshot", "mode", "permission-mode", "pr-link", "summary", "tools-used")
}
