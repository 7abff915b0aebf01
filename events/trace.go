package events

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/events/jsonl"
)

// TraceVersion is the version of the trace format that this release writes.
const TraceVersion = 1

// NewTrace is the kind of a trace's version line. Among events, it says that
// those after it are judged apart from those before.
const NewTrace Kind = "trace"

var traceOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// Writer writes a trace. It does no buffering of its own.
type Writer struct {
	encoder *jsontext.Encoder
	started bool
}

// NewWriter returns a Writer that puts a version line before the first event.
func NewWriter(w io.Writer) *Writer {
	return &Writer{encoder: jsontext.NewEncoder(w, traceOptions)}
}

// Write writes one event as one line.
func (w *Writer) Write(event *Event) error {
	if !w.started || event.Kind == NewTrace {
		w.started = true
		err := w.encoder.WriteValue(fmt.Appendf(nil, `{"kind":%q,"version":%d}`, NewTrace, TraceVersion))
		if err != nil || event.Kind == NewTrace {
			return err
		}
	}
	return json.MarshalEncode(w.encoder, event)
}

// ReadTrace reads a whole trace, and stops at the first line that is no event.
// An event that gives no position gets its own, under the given file name.
func ReadTrace(name string, r io.Reader) ([]Event, error) {
	type row struct {
		Event
		Version jsonl.Raw `json:"version"`
	}
	var trace []Event
	var failure error
	fail := func(line int, cause error) { failure = cmp.Or(failure, fmt.Errorf("%s:%d: %w", name, line, cause)) }
	err := jsonl.Scan(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), func(line int, r *row) bool {
		switch {
		case r.Kind == "":
			fail(line, errors.New(`the event has no "kind"`))
		case r.Kind == NewTrace && r.Version != nil && string(r.Version) != fmt.Sprint(TraceVersion):
			fail(line, fmt.Errorf("this release reads trace version %d, not %s", TraceVersion, r.Version))
		case r.Kind != NewTrace || len(trace) > 0:
			if r.File == "" {
				r.File, r.Line = name, line
			}
			trace = append(trace, r.Event)
		}
		return failure == nil
	}, fail)
	return trace, cmp.Or(failure, err)
}
