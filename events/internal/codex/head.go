package codex

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

// A file that shows no sign of Codex within these limits is something else.
const (
	headRecords = 64
	headBytes   = 4 << 20
)

type format int

const (
	unknownFormat format = iota
	rolloutFormat
	trafficFormat
)

// head is what the name and the first records of a file say about it.
type head struct {
	file   *logfile.File
	format format
	// id is the rollout id, by which other files name this one as their base.
	id, thread string
	meta       sessionMeta
	// named is false if the file's name gives no ids.
	named     bool
	paginated bool
	created   time.Time
}

type sessionMeta struct {
	ID         string `json:"id"`
	Version    string `json:"cli_version"`
	Mode       string `json:"history_mode"`
	ForkedFrom string `json:"forked_from_id"`
	Base       cut    `json:"history_base"`
}

// cut names the records of a rollout that come before an ordinal.
type cut struct {
	Rollout string `json:"thread_id"`
	End     int    `json:"end_ordinal_exclusive"`
}

// firstRecord has the fields that tell the formats apart.
type firstRecord struct {
	Timestamp    jsonl.Raw `json:"timestamp"`
	Ordinal      jsonl.Raw `json:"ordinal"`
	Type         jsonl.Raw `json:"type"`
	Payload      jsonl.Raw `json:"payload"`
	ID           jsonl.Raw `json:"id"`
	Instructions jsonl.Raw `json:"instructions"`
	RecordType   jsonl.Raw `json:"record_type"`
	Dir          jsonl.Raw `json:"dir"`
	Message      jsonl.Raw `json:"msg"`
	Method       jsonl.Raw `json:"method"`
	Params       jsonl.Raw `json:"params"`
}

// readHeads uses all cores, since no thread can be read until it is done.
func readHeads(files []*logfile.File) []*head {
	heads := make([]*head, len(files))
	parallel.Each(len(files), func(i int) { heads[i] = readHead(files[i]) })
	return heads
}

func readHead(f *logfile.File) *head {
	h := &head{file: f}
	thread, revert := wire.RolloutIDs(f.Path)
	records := 0
	if text, err := f.Open(); err == nil {
		defer text.Close()
		// A failure shows again, with its cause, when the file is read in full.
		_ = jsonl.Scan(io.LimitReader(text, headBytes), func(_ int, r *firstRecord) bool {
			records++
			h.take(r)
			return h.format == unknownFormat && records < headRecords && (thread != "" || !r.isForeign())
		}, func(int, error) {})
	}
	if thread != "" && records == 0 && (f.Size > 0 || revert != "") {
		// Passing over a rollout that cannot be read would make it, or its undo, look missing.
		h.format = rolloutFormat
	}
	h.thread = cmp.Or(h.meta.ID, thread, filepath.Base(f.Path))
	h.id, h.named = cmp.Or(revert, h.thread), thread != ""
	return h
}

// isForeign reports a record that no Codex log has near its start.
func (r *firstRecord) isForeign() bool { return r.Type != nil && r.Payload == nil }

func (h *head) take(r *firstRecord) {
	kind := r.Type.Text()
	switch {
	case r.Payload.Kind() == '{' && slices.Contains([]string{"session_meta", "response_item", "event_msg", "compacted", "turn_context"}, kind):
		h.format, h.created = rolloutFormat, wire.Time(r.Timestamp)
		if h.paginated = r.Ordinal != nil; kind == "session_meta" {
			_ = r.Payload.Decode(&h.meta) // The name of the file fills in for a damaged id.
			h.paginated = h.meta.Mode == "paginated"
		}
	case r.RecordType.Text() == "state":
		h.format = rolloutFormat
	case r.Type == nil && r.Timestamp != nil && r.ID != nil:
		// The oldest rollouts start with a bare header.
		h.meta.ID = r.ID.Text()
		if r.Instructions != nil {
			h.format = rolloutFormat
		}
	case r.Message.Kind() == '{' && slices.Contains([]string{"c2s", "s2c", "meta"}, r.Dir.Text()):
		h.format = trafficFormat
	case r.Params.Kind() == '{' && (strings.HasPrefix(r.Method.Text(), "thread/") || strings.HasPrefix(r.Method.Text(), "turn/")):
		h.format = trafficFormat
	}
}

// isRevert reports whether an undo started the file.
func (h *head) isRevert() bool { return h.id != h.thread }
