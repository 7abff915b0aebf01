package library

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

// A file that shows no sign of Codex within these limits is something else.
const (
	headRecords = 64
	headBytes   = 4 << 20
)

// sort is what a file holds.
type sort uint8

const (
	foreign sort = iota
	rollout
	traffic
)

// Head is what the name and the first records of a file say about it.
type Head struct {
	File *logfile.File
	// ID is the rollout id, by which other files name this one as their base.
	ID, Thread string
	Meta       format.Meta
	Paginated  bool
	Created    time.Time

	sort sort
	// named is false if the file's name gives no ids.
	named bool
}

// Recognize reports whether f is a rollout or an app-server log.
func Recognize(f *logfile.File) bool { return logfile.Remember(f, readHead).sort != foreign }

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
func readHeads(files []*logfile.File) []*Head {
	heads := make([]*Head, len(files))
	parallel.Each(len(files), func(i int) { heads[i] = new(logfile.Remember(files[i], readHead)) })
	return heads
}

func readHead(f *logfile.File) Head {
	h := Head{File: f}
	thread, revert := format.RolloutIDs(f.Path)
	records := 0
	if text, err := f.Open(); err == nil {
		defer text.Close()
		// A failure shows again, with its cause, when the file is read in full.
		_ = jsonl.Scan(io.LimitReader(text, headBytes), func(_ int, r *firstRecord) bool {
			records++
			h.take(r)
			return h.sort == foreign && records < headRecords && (thread != "" || !r.isForeign())
		}, func(int, error) {})
	}
	if thread != "" && records == 0 && (f.Size > 0 || revert != "") {
		// Passing over a rollout that cannot be read would make it, or its undo, look missing.
		h.sort = rollout
	}
	h.Thread = cmp.Or(h.Meta.ID, thread, filepath.Base(f.Path))
	h.ID, h.named = cmp.Or(revert, h.Thread), thread != ""
	return h
}

// isForeign reports a record that no Codex log has near its start.
func (r *firstRecord) isForeign() bool { return r.Type != nil && r.Payload == nil }

func (h *Head) take(r *firstRecord) {
	kind := r.Type.Text()
	switch {
	case r.Payload.Kind() == '{' && slices.Contains([]string{"session_meta", "response_item", "event_msg", "compacted", "turn_context"}, kind):
		h.sort, h.Created = rollout, format.Time(r.Timestamp)
		h.Paginated = r.Ordinal != nil
		if kind == "session_meta" {
			_ = r.Payload.Decode(&h.Meta) // The name of the file fills in for a damaged id.
			h.Paginated = h.Meta.Mode == "paginated"
		}
	case r.RecordType.Text() == "state":
		h.sort = rollout
	case r.Type == nil && r.Timestamp != nil && r.ID != nil:
		// The oldest rollouts start with a bare header.
		h.Meta.ID = r.ID.Text()
		if r.Instructions != nil {
			h.sort = rollout
		}
	case r.Message.Kind() == '{' && slices.Contains([]string{"c2s", "s2c", "meta"}, r.Dir.Text()):
		h.sort = traffic
	case r.Params.Kind() == '{' && (strings.HasPrefix(r.Method.Text(), "thread/") || strings.HasPrefix(r.Method.Text(), "turn/")):
		h.sort = traffic
	}
}

// IsRevert reports whether an undo started the file.
func (h *Head) IsRevert() bool { return h.ID != h.Thread }
