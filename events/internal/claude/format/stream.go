package format

import (
	"bytes"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// StreamRecord is one line of stream-json output.
type StreamRecord struct {
	Type            jsonl.Raw `json:"type"`
	Subtype         jsonl.Raw `json:"subtype"`
	SessionID       jsonl.Raw `json:"session_id"`
	UUID            jsonl.Raw `json:"uuid"`
	Timestamp       jsonl.Raw `json:"timestamp"`
	Version         jsonl.Raw `json:"claude_code_version"`
	ParentToolUseID jsonl.Raw `json:"parent_tool_use_id"`
	Message         Message   `json:"message"`
	IsError         jsonl.Raw `json:"is_error"`
	Errors          jsonl.Raw `json:"errors"`
	Command         jsonl.Raw `json:"command_uuid"`
	State           jsonl.Raw `json:"state"`
	// Lost, ErrorCode and LostSessions are those of session_writes_lost.
	Lost         jsonl.Raw `json:"lost"`
	ErrorCode    jsonl.Raw `json:"error_code"`
	LostSessions jsonl.Raw `json:"transcript_session_ids"`
	Compaction   Object[struct {
		Trigger string `json:"trigger"`
	}] `json:"compact_metadata"`
	Response Object[struct {
		RequestID string                 `json:"request_id"`
		Response  Object[rewindResponse] `json:"response"`
	}] `json:"response"`
}

type rewindResponse struct {
	Rewound jsonl.Raw `json:"rewound"`
	Target  string    `json:"targetMessageUuid"`
}

func isStreamType(name jsonl.Raw) bool {
	return isAny(name, "system", "assistant", "user", "result", "stream_event", "command_lifecycle", "rate_limit_event")
}

// IsKnown reports whether the record is of a known type.
func (r *StreamRecord) IsKnown() bool {
	return isStreamType(r.Type) || isAny(r.Type, "control_request", "control_response", "control_cancel_request", "keep_alive", "conversation_reset")
}

// Answer returns what a record tells the client that no transcript holds: the outcome
// of a rewind, a refusal to resume, or a failure to write. Otherwise the event has no kind.
func (r *StreamRecord) Answer() events.Event {
	switch response := r.Response.Is; {
	case IsTrue(response.Response.Is.Rewound):
		return events.Event{Kind: events.UndoAcknowledged, ID: response.Response.Is.Target}
	case len(response.Response.Is.Rewound) > 0:
		return events.Event{Kind: events.UndoRefused, ID: response.RequestID}
	case Is(r.Subtype, "session_writes_lost") && bytes.Contains(r.Lost, []byte(`"transcript"`)):
		return events.Event{Kind: events.WriteFailed, Reason: r.ErrorCode.Text(),
			Detail: "Claude Code said that it could not write some lines of the transcript; free up space, and do not rely on a resume"}
	}
	for _, failure := range appendTexts(nil, r.Errors, 1) {
		cursor, noCursor := strings.CutPrefix(failure, "No message found with message.uuid of: ")
		session, noSession := strings.CutPrefix(failure, "No conversation found with session ID: ")
		switch {
		case noCursor:
			return events.Event{Kind: events.CursorUsed, ID: strings.TrimSpace(cursor)}
		case noSession:
			return events.Event{Kind: events.ReferenceChecked, ID: strings.TrimSpace(session), Reason: "session",
				Detail: "Claude Code was asked to resume a session that it could not find"}
		case strings.HasPrefix(failure, "Resume rejected by --resume-drops-turn"):
			return events.Event{Kind: events.UndoRefused, ID: r.UUID.Text()}
		}
	}
	return events.Event{}
}

// About returns the sessions that a record is about, where it names others than its own.
func (r *StreamRecord) About() []string { return appendTexts(nil, r.LostSessions, 1) }
