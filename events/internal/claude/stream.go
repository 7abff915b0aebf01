package claude

import (
	"errors"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// streamRecord is one line of stream-json output.
type streamRecord struct {
	Type            jsonl.Raw       `json:"type"`
	Subtype         jsonl.Raw       `json:"subtype"`
	SessionID       jsonl.Raw       `json:"session_id"`
	UUID            jsonl.Raw       `json:"uuid"`
	Timestamp       jsonl.Raw       `json:"timestamp"`
	Version         jsonl.Raw       `json:"claude_code_version"`
	ParentToolUseID jsonl.Raw       `json:"parent_tool_use_id"`
	Message         object[message] `json:"message"`
	IsError         jsonl.Raw       `json:"is_error"`
	Errors          jsonl.Raw       `json:"errors"`
	Command         jsonl.Raw       `json:"command_uuid"`
	State           jsonl.Raw       `json:"state"`
	CompactMetadata object[struct {
		Trigger string `json:"trigger"`
	}] `json:"compact_metadata"`
	Response object[struct {
		RequestID string                 `json:"request_id"`
		Response  object[rewindResponse] `json:"response"`
	}] `json:"response"`
}

type rewindResponse struct {
	Rewound jsonl.Raw `json:"rewound"`
	Target  string    `json:"targetMessageUuid"`
}

var inertStreamTypes = setOf([]string{"control_request", "control_response", "control_cancel_request", "keep_alive", "conversation_reset"})

// scanStream visits each record with its session. Control messages name none,
// and belong to the one before, or else to the first.
func scanStream(f *logfile.File, sink logfile.Sink, visit func(session string, line int, r *streamRecord)) error {
	session := readHead(f, true).session
	taken := map[string]bool{}
	return logfile.Scan(f, sink, func(line int, r *streamRecord) bool {
		if len(r.SessionID) > len(`""`) && r.SessionID.Kind() == '"' && !is(r.SessionID, session) {
			session = r.SessionID.Text()
		}
		if command := r.Command.Text(); command != "" && is(r.Type, "command_lifecycle") {
			if is(r.State, "completed") && !taken[command] {
				sink.Warn(f.Path, line, "Claude Code skipped a prompt because the session already has its uuid; if it was an edit after a rewind, neither is stored")
			}
			if delete(taken, command); !is(r.State, "completed") {
				taken[command] = true
			}
		}
		if name := r.Type.Text(); !streamTypes[name] && !inertStreamTypes[name] {
			sink.Ignore("claude-stream/" + name)
		} else if session != "" {
			visit(session, line, r)
		}
		return true
	})
}

// answer returns what a record tells the client that no transcript holds: the
// outcome of a rewind, or a refusal to resume.
func (r *streamRecord) answer() (e events.Event, ok bool) {
	if response := r.Response.is; len(response.Response.is.Rewound) > 0 {
		if isTrue(response.Response.is.Rewound) {
			return events.Event{Kind: events.UndoAcknowledged, ID: response.Response.is.Target}, true
		}
		return events.Event{Kind: events.UndoRefused, ID: response.RequestID}, true
	}
	var failures []string
	if len(r.Errors) == 0 || r.Errors.Decode(&failures) != nil {
		return e, false
	}
	for _, failure := range failures {
		if cursor, found := strings.CutPrefix(failure, "No message found with message.uuid of: "); found {
			return events.Event{Kind: events.CursorUsed, ID: strings.TrimSpace(cursor)}, true
		}
		if session, found := strings.CutPrefix(failure, "No conversation found with session ID: "); found {
			return events.Event{Kind: events.ReferenceChecked, ID: strings.TrimSpace(session), Reason: "session",
				Detail: "Claude Code was asked to resume a session that it could not find"}, true
		}
		if strings.HasPrefix(failure, "Resume rejected by --resume-drops-turn") {
			return events.Event{Kind: events.UndoRefused, ID: r.UUID.Text()}, true
		}
	}
	return e, false
}

// streamThread is a session of which only the stream is known.
type streamThread struct {
	output
	client clientView
	inTurn bool
}

// readWithoutTranscripts reads the sessions that only streams or cursors name.
// The others are reported with their transcripts, so that nothing counts twice.
func (l *library) readWithoutTranscripts(named []string, options logfile.Options, sink logfile.Sink) error {
	var order []*streamThread
	threads := map[string]*streamThread{}
	start := func(name string, at events.Event, version string) {
		t := &streamThread{output: output{sink: sink, name: name}}
		order, threads[name] = append(order, t), t
		at.Kind, at.Unseen, at.Attrs = events.ThreadStarted, unseenIn(false, len(l.streams) > 0, true), map[string]any{"host": host}
		if version != "" {
			at.Attrs["version"] = version
		}
		t.emit(at)
	}
	var errs []error
	for _, f := range l.streams {
		errs = append(errs, scanStream(f, sink, func(session string, line int, r *streamRecord) {
			if l.sessions[session] != nil {
				return
			}
			if threads[session] == nil {
				start(session, events.Event{File: f.Path, Line: line}, r.Version.Text())
			}
			t := threads[session]
			t.file, t.line, t.time = f.Path, line, time.Time{}
			_ = t.time.UnmarshalJSON(r.Timestamp) // Most records have no time.
			t.read(r, options.Text)
		}))
	}
	for _, name := range named {
		if first := l.cursors[name][0]; threads[name] == nil {
			start(name, events.Event{File: first.File, Line: first.Line}, "")
		}
	}
	for _, t := range order {
		cursors := resolver{library: l, options: options, out: &t.output}
		errs = append(errs, cursors.checkSaved(&t.client))
	}
	return errors.Join(errs...)
}

func (t *streamThread) read(r *streamRecord, withText bool) {
	if e, ok := r.answer(); ok {
		e.File, e.Line = t.file, t.line
		if e.Kind == events.CursorUsed {
			t.client.add(e)
		} else {
			t.emit(e)
		}
		return
	}
	switch {
	case r.ParentToolUseID.Kind() == '"': // A subagent's.
	case is(r.Subtype, "init") && !t.inTurn:
		t.inTurn = true
		t.emit(events.Event{Kind: events.TurnStarted})
	case is(r.Subtype, "compact_boundary"):
		t.emit(events.Event{Kind: events.ContextCompacted, ID: r.UUID.Text(), Reason: r.CompactMetadata.is.Trigger})
	case is(r.Type, "result") && t.inTurn:
		t.inTurn = false
		t.emit(events.Event{Kind: events.TurnEnded, OK: is(r.Subtype, "success") && !isTrue(r.IsError)})
	case is(r.Type, "assistant") && !is(r.Message.is.Model, "<synthetic>"), is(r.Type, "user"):
		for _, b := range r.Message.is.Content {
			if e, ok := b.event(is(r.Type, "assistant"), withText); ok {
				t.emit(e)
			}
		}
	}
}
