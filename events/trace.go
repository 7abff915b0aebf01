package events

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// TraceVersion is the version of the trace format that this release writes.
const TraceVersion = 1

// NewTrace is the kind of a trace's version line. Among events, it says that
// those after it are judged apart from those before.
const NewTrace Kind = "trace"

// TraceWarning is the kind of a line that carries a reader's warning about its log, such
// as of a line that it skipped, in Detail. It is a warning to a check, and no rule sees it.
const TraceWarning Kind = "trace.warning"

var traceOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// Writer writes a trace. It does no buffering of its own.
type Writer struct {
	out     io.Writer
	started bool
}

// NewWriter returns a Writer that puts a version line before the first event.
func NewWriter(w io.Writer) *Writer {
	return &Writer{out: w}
}

// Write writes one event as one line.
func (w *Writer) Write(event *Event) error {
	if !w.started || event.Kind == NewTrace {
		w.started = true
		_, err := fmt.Fprintf(w.out, `{"kind":%q,"version":%d}`+"\n", NewTrace, TraceVersion)
		if err != nil || event.Kind == NewTrace {
			return err
		}
	}
	line, err := json.Marshal(event, traceOptions)
	if err == nil {
		_, err = w.out.Write(append(jsonl.Defuse(line), '\n'))
	}
	return err
}
