package logs

import (
	"cmp"
	"hash/maphash"
	"path/filepath"
	"regexp"

	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// Logs that were joined, as by cat, are refused and not split: the hosts put ids in the
// names of their files, and nothing marks where a Claude Code transcript begins.

// hostName matches the names that hosts give their files.
var hostName = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|^agent-`)

func namedByHost(f *logfile.File) bool { return hostName.MatchString(filepath.Base(f.Path)) }

// secondLog returns the first line that shows f to hold a second log, or 0. Traces, app-server
// logs and SDK streams name the thread in each record, and may be joined with their like.
func secondLog(f *logfile.File) int {
	var s seams
	// The reader of the file reports what cannot be read.
	_ = logfile.Scan(f, logfile.Discard{}, func(line int, r *anyRecord) bool {
		s.take(line, r)
		return s.line == 0
	})
	return cmp.Or(s.line, s.transcript.suspect)
}

// anyRecord has the fields by which a record of any format shows whose it is.
type anyRecord struct {
	Type      string    `json:"type"`
	ID        jsonl.Raw `json:"id"`
	Timestamp jsonl.Raw `json:"timestamp"`
	Ordinal   jsonl.Raw `json:"ordinal"`
	Payload   jsonl.Raw `json:"payload"`
	Kind      jsonl.Raw `json:"kind"`
	Dir       jsonl.Raw `json:"dir"`
	Method    jsonl.Raw `json:"method"`

	UUID          jsonl.Raw `json:"uuid"`
	Parent        jsonl.Raw `json:"parentUuid"`
	LogicalParent jsonl.Raw `json:"logicalParentUuid"`
	Session       string    `json:"sessionId"`
	StreamSession jsonl.Raw `json:"session_id"`
	Agent         string    `json:"agentId"`
	Sidechain     bool      `json:"isSidechain"`
}

type format int

const (
	anyFormat format = iota
	rolloutFormat
	// bareFormat is that of the oldest rollouts, whose header has no type.
	bareFormat
	transcriptFormat
	piFormat
	trafficFormat
	streamFormat
	traceFormat
)

func (r *anyRecord) format() format {
	switch {
	case r.Type == "session_meta":
		return rolloutFormat
	case r.Type == "session" && r.ID != nil:
		return piFormat
	case r.UUID != nil && r.Parent != nil:
		return transcriptFormat
	case r.Type != "" && r.StreamSession != nil && r.Session == "":
		return streamFormat
	case r.Type != "":
		return anyFormat
	case r.Kind != nil:
		return traceFormat
	case r.Dir != nil || r.Method != nil:
		return trafficFormat
	case r.ID != nil && r.Timestamp != nil:
		return bareFormat
	}
	return anyFormat
}

// seams follows a file until a record cannot belong to the log that it began with.
type seams struct {
	line       int
	format     format
	rollout    rolloutSeams
	transcript transcriptSeams
	// header is the id in the header of a format that has only one, though pi may write it twice in a row.
	header  string
	hasBody bool
}

func (s *seams) take(line int, r *anyRecord) {
	format := r.format()
	s.format = cmp.Or(s.format, format)
	isHeader := format == piFormat || format == bareFormat
	switch {
	case format != anyFormat && format != s.format,
		s.header != "" && isHeader && (string(r.ID) != s.header || s.hasBody),
		s.format == rolloutFormat && s.rollout.startsAnother(r):
		s.line = line
	case format == transcriptFormat:
		s.line = s.transcript.seamAt(line, r)
	case isHeader:
		s.header = string(r.ID)
	}
	s.hasBody = s.header != "" && !isHeader
}

// rolloutSeams tells the header of another rollout from those that one rollout may hold:
// its own once more, and copies of its ancestors'.
type rolloutSeams struct {
	own     rolloutHeader
	lineage map[string]bool
	// latest is the time of the last record. Codex writes times that sort as text.
	latest []byte
}

type rolloutHeader struct {
	ID         string `json:"id"`
	ForkedFrom string `json:"forked_from_id"`
	Base       struct {
		Rollout string `json:"thread_id"`
		End     int    `json:"end_ordinal_exclusive"`
	} `json:"history_base"`
}

func (s *rolloutSeams) startsAnother(r *anyRecord) bool {
	older := string(r.Timestamp) < string(s.latest)
	s.latest = append(s.latest[:0], r.Timestamp...)
	if r.Type != "session_meta" {
		return false
	}
	var header rolloutHeader
	_ = r.Payload.Decode(&header) // The fields that fit are enough.
	first := s.lineage == nil
	if first {
		s.own, s.lineage = header, map[string]bool{header.ID: true}
	}
	related := s.lineage[header.ID]
	s.lineage[header.ForkedFrom] = true
	return !related || older || !first && string(r.Ordinal) == "0" || header.ID == s.own.ID && header != s.own
}

// transcriptSeams tells another transcript from the rows of another session that one may
// hold: a fork's copies, which its own rows go on from, and strays, after which it goes on.
type transcriptSeams struct {
	owner  owner
	rows   map[uint64]bool
	strays map[owner]bool
	// suspect is the line of the first stray since the owner last went on.
	suspect int
	// restart is the line at which a first row came again, as it does where a fork follows its source.
	restart int
}

type owner struct{ session, agent string }

var rowSeed = maphash.MakeSeed()

func rowKey(id jsonl.Raw) uint64 { return maphash.Bytes(rowSeed, id) }

// seamAt takes a row, and returns the line of a seam that it proves, or 0.
func (s *transcriptSeams) seamAt(line int, r *anyRecord) int {
	by := owner{session: r.Session}
	if r.Sidechain {
		by.agent = r.Agent
	}
	if s.rows == nil {
		s.owner, s.rows, s.strays = by, map[uint64]bool{}, map[owner]bool{}
	}
	repeated, linked := s.rows[rowKey(r.UUID)], s.rows[rowKey(r.Parent)] || s.rows[rowKey(r.LogicalParent)]
	isRoot := r.Parent.Kind() == 'n' && !linked
	s.rows[rowKey(r.UUID)] = true
	if repeated && isRoot && s.restart == 0 {
		s.restart = line
	}
	switch {
	case by == s.owner && linked && !repeated:
		s.suspect = 0
	case by == s.owner || by.session == "":
	case s.restart != 0 || isRoot && !r.Sidechain:
		return cmp.Or(s.restart, line)
	case s.strays[by]:
	case linked && !repeated:
		s.owner = by
	default:
		s.strays[by], s.suspect = true, cmp.Or(s.suspect, line)
	}
	return 0
}
