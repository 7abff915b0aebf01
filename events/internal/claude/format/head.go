package format

import (
	"io"

	"github.com/reentry/reentry/events/jsonl"
)

// maxHeadRecords bounds the look at the beginning of a file. Transcripts can open
// with many titles and snapshots, which do not count.
const maxHeadRecords = 32

// modelCalls is the agent in whose name the call that summarises a compaction is stored.
// That file holds no conversation.
const modelCalls = "model-calls"

// Head is what the first records of a file say about it.
type Head struct {
	// At most one of these is true.
	IsTranscript, IsStream bool
	Session, Agent         string
	// ForkPoint is the last row of its session that a fork subagent inherits.
	ForkPoint ID
}

type headRecord struct {
	Type            jsonl.Raw `json:"type"`
	UUID            jsonl.Raw `json:"uuid"`
	ParentUUID      jsonl.Raw `json:"parentUuid"`
	ParentLastUUID  jsonl.Raw `json:"parentLastUuid"`
	LeafUUID        jsonl.Raw `json:"leafUuid"`
	Snapshot        jsonl.Raw `json:"snapshot"`
	IsSidechain     jsonl.Raw `json:"isSidechain"`
	AgentID         jsonl.Raw `json:"agentId"`
	SessionID       jsonl.Raw `json:"sessionId"`
	StreamSessionID jsonl.Raw `json:"session_id"`
	Response        jsonl.Raw `json:"response"`
}

// givesAwayTranscript reports whether bookkeeping is such as only a transcript has.
func (r *headRecord) givesAwayTranscript() bool {
	return len(r.SessionID) > 0 && isAny(r.Type, "last-prompt", "queue-operation", "api-request-route", "permission-mode", "custom-title", "ai-title") ||
		len(r.LeafUUID) > 0 && Is(r.Type, "summary") || len(r.Snapshot) > 0 && Is(r.Type, "file-history-snapshot")
}

// ReadHead finds what sort of log a text is and, if asked, whose rows it holds.
func ReadHead(text io.Reader, withOwner bool) (h Head) {
	looked := 0
	// A file that fails later is reported by whoever reads it.
	_ = jsonl.Scan(text, func(_ int, r *headRecord) bool {
		isRow := r.Type.Text() != "" && r.UUID.Kind() == '"' && len(r.ParentUUID) > 0
		switch {
		case isRow && !h.IsTranscript && Is(r.AgentID, modelCalls):
			return false
		case isRow || r.givesAwayTranscript():
			h.IsTranscript = true
		case Is(r.Type, "fork-context-ref"):
			h.ForkPoint = RawID(r.ParentLastUUID)
		case h.IsTranscript:
		case isStreamType(r.Type) && len(r.StreamSessionID) > 0, Is(r.Type, "control_response") && len(r.Response) > 0:
			h.IsStream, h.Session = true, r.StreamSessionID.Text()
			return withOwner && h.Session == ""
		default:
			looked++
		}
		if h.Session == "" {
			h.Session = r.SessionID.Text()
		}
		if isRow && IsTrue(r.IsSidechain) {
			h.Agent = r.AgentID.Text()
		}
		return looked < maxHeadRecords && !isRow && (withOwner || !h.IsTranscript && !h.IsStream)
	}, func(int, error) {})
	h.IsStream = h.IsStream && !h.IsTranscript
	return h
}
