package claude

import (
	"errors"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/logfile"
)

// scanStream visits each record with its session. Control messages name none,
// and belong to the one before, or else to the first.
func scanStream(f *logfile.File, sink logfile.Sink, visit func(session string, line int, r *format.StreamRecord)) error {
	session := readHead(f, true).Session
	taken := map[string]bool{}
	return logfile.Scan(f, sink, func(line int, r *format.StreamRecord) bool {
		if len(r.SessionID) > len(`""`) && r.SessionID.Kind() == '"' && !format.Is(r.SessionID, session) {
			session = r.SessionID.Text()
		}
		if command := r.Command.Text(); command != "" && format.Is(r.Type, "command_lifecycle") {
			if format.Is(r.State, "completed") && !taken[command] {
				sink.Warn(f.Path, line, "Claude Code skipped a prompt because the session already has its uuid; if it was an edit after a rewind, neither is stored")
			}
			delete(taken, command)
			if !format.Is(r.State, "completed") {
				taken[command] = true
			}
		}
		switch about := r.About(); {
		case !r.IsKnown():
			sink.Ignore("claude-stream/" + r.Type.Text())
		case len(about) > 0:
			for _, other := range about {
				visit(other, line, r)
			}
		case session != "":
			visit(session, line, r)
		}
		return true
	})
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
	start := func(name, file string, line int, version string) {
		t := &streamThread{output: output{sink: sink, thread: name}}
		order, threads[name] = append(order, t), t
		started := threadStarted(false, len(l.streams) > 0, true)
		started.File, started.Line = file, line
		if version != "" {
			started.Attrs["version"] = version
		}
		t.emit(started)
	}
	var errs []error
	for _, f := range l.streams {
		errs = append(errs, scanStream(f, sink, func(session string, line int, r *format.StreamRecord) {
			if l.sessions[session] != nil {
				return
			}
			if threads[session] == nil {
				start(session, f.Path, line, r.Version.Text())
			}
			t := threads[session]
			t.file, t.moment = f.Path, moment{line, format.TimeOf(r.Timestamp)}
			t.read(r, options.Text)
		}))
	}
	for _, name := range named {
		if first := l.cursors[name][0]; threads[name] == nil {
			start(name, first.File, first.Line, "")
		}
	}
	for _, t := range order {
		t.flush()
		cursors := resolver{library: l, options: options, out: &t.output}
		errs = append(errs, cursors.checkSaved(&t.client))
	}
	return errors.Join(errs...)
}

func (t *streamThread) read(r *format.StreamRecord, withText bool) {
	if e := r.Answer(); e.Kind != "" {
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
	case format.Is(r.Subtype, "init") && !t.inTurn:
		t.inTurn = true
		t.emit(events.Event{Kind: events.TurnStarted})
	case format.Is(r.Subtype, "compact_boundary"):
		t.emit(events.Event{Kind: events.ContextCompacted, ID: r.UUID.Text(), Reason: r.Compaction.Is.Trigger})
	case format.Is(r.Type, "result") && t.inTurn:
		t.inTurn = false
		t.emit(events.Event{Kind: events.TurnEnded, OK: format.Is(r.Subtype, "success") && !format.IsTrue(r.IsError)})
	case format.Is(r.Type, "assistant") && !r.Message.IsSynthetic(), format.Is(r.Type, "user"):
		for _, b := range r.Message.Content {
			t.readBlock(&b, format.Is(r.Type, "assistant"), withText)
		}
	}
}

func (t *streamThread) readBlock(b *format.Block, fromModel, withText bool) {
	e := b.Event(fromModel)
	if withText {
		e.Text = b.Words()
	}
	if e.Kind == events.ToolResult {
		t.emitResult(e, b, nil)
	} else if e.Kind != "" {
		t.emit(e)
	}
}
