package claude

import (
	"path/filepath"
	"strings"

	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// maxHeadRecords bounds the look at the beginning of a file. Transcripts can open
// with many titles and snapshots, which do not count.
const maxHeadRecords = 32

// modelCalls is the agent in whose name the call that summarises a compaction is stored.
// That file holds no conversation.
const modelCalls = "model-calls"

type format int

const (
	otherFormat format = iota
	transcriptFormat
	streamFormat
)

// head is what the first records of a file say about it.
type head struct {
	format         format
	session, agent string
}

type headRecord struct {
	Type            jsonl.Raw `json:"type"`
	UUID            jsonl.Raw `json:"uuid"`
	ParentUUID      jsonl.Raw `json:"parentUuid"`
	LeafUUID        jsonl.Raw `json:"leafUuid"`
	Snapshot        jsonl.Raw `json:"snapshot"`
	IsSidechain     jsonl.Raw `json:"isSidechain"`
	AgentID         jsonl.Raw `json:"agentId"`
	SessionID       jsonl.Raw `json:"sessionId"`
	StreamSessionID jsonl.Raw `json:"session_id"`
	Response        jsonl.Raw `json:"response"`
}

var (
	streamTypes = setOf([]string{"system", "assistant", "user", "result", "stream_event", "command_lifecycle", "rate_limit_event"})
	// sessionTypes are the other rows that give a transcript away.
	sessionTypes = setOf([]string{"last-prompt", "queue-operation", "api-request-route", "permission-mode", "custom-title", "ai-title"})
)

// readHead finds the format of a file and, if asked, whose rows it holds.
func readHead(f *logfile.File, withOwner bool) head {
	var h head
	text, err := f.Open()
	if err != nil {
		return h
	}
	defer text.Close()
	looked := 0
	// A file that fails later is reported by whoever reads it.
	_ = jsonl.Scan(text, func(_ int, r *headRecord) bool {
		name := r.Type.Text()
		isRow := name != "" && r.UUID.Kind() == '"' && len(r.ParentUUID) > 0
		switch {
		case isRow && h.format == otherFormat && is(r.AgentID, modelCalls):
			return false
		case isRow, sessionTypes[name] && len(r.SessionID) > 0,
			name == "summary" && len(r.LeafUUID) > 0, name == "file-history-snapshot" && len(r.Snapshot) > 0:
			h.format = transcriptFormat
		case h.format == transcriptFormat:
		case streamTypes[name] && len(r.StreamSessionID) > 0, name == "control_response" && len(r.Response) > 0:
			h.format, h.session = streamFormat, r.StreamSessionID.Text()
			return withOwner && h.session == ""
		default:
			looked++
		}
		if h.session == "" {
			h.session = r.SessionID.Text()
		}
		if isRow && isTrue(r.IsSidechain) {
			h.agent = r.AgentID.Text()
		}
		return looked < maxHeadRecords && !isRow && (withOwner || h.format == otherFormat)
	}, func(int, error) {})
	return h
}

// identify names the thread in a file. The file's name comes first, since rows
// that a fork copied can carry the source's session id.
func identify(f *logfile.File) (name string, h head) {
	stem, _, _ := strings.Cut(filepath.Base(f.Path), ".")
	id, usual := parseUUID([]byte(stem))
	named := usual && !id.isZero()
	h = readHead(f, !named)
	switch {
	case named:
		h.agent = ""
		return stem, h
	case h.session == "":
		return stem, h
	case h.agent != "":
		return subagentName(h.session, h.agent), h
	default:
		return h.session, h
	}
}
