package logs

import (
	"bufio"
	"cmp"
	"io"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// TraceOptions say what WriteTrace writes.
type TraceOptions struct {
	// Thread, if set, is the only thread to write: its id, or a start of it that no other shares.
	Thread string
	// Redact leaves out the conversation's text.
	Redact bool
	// Warn, if set, hears of each warning, which goes into the trace too.
	Warn func(file string, line int, message string)
}

// WriteTrace writes the events of the logs as one trace, and returns how many
// there were. It adds each log that cannot be read to Errors.
func (in *Inputs) WriteTrace(w io.Writer, options TraceOptions) (int, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	count, err := in.Trace(options, events.NewWriter(buffer).Write)
	return count, cmp.Or(err, buffer.Flush())
}

// Trace is WriteTrace for a caller that takes the lines as events, which it may keep.
// It ends at the first error of take.
func (in *Inputs) Trace(options TraceOptions, take func(*events.Event) error) (int, error) {
	units := in.Units()
	if options.Thread != "" {
		var err error
		if options.Thread, err = CompleteThread(units, options.Thread); err != nil {
			return 0, err
		}
	}
	sink := &traceSink{options: options, take: take}
	if options.Redact {
		sink.redactor = redactor{}
	}
	for _, unit := range units {
		if !unit.MayHold(options.Thread) {
			continue
		}
		// Units are judged apart, so a version line keeps them apart in the trace.
		sink.newPart = sink.events > 0
		if err := unit.Read(logfile.Options{Text: true}, sink); err != nil {
			in.Errors = append(in.Errors, err)
		}
		if sink.err != nil {
			break
		}
	}
	return sink.events, sink.err
}

type traceSink struct {
	logfile.Discard
	options  TraceOptions
	take     func(*events.Event) error
	redactor redactor
	newPart  bool
	events   int
	err      error
}

func (s *traceSink) Warn(file string, line int, message string) {
	if s.options.Warn != nil {
		s.options.Warn(file, line, message)
	}
	s.write(&events.Event{Kind: events.TraceWarning, Detail: message, File: file, Line: line})
}

func (s *traceSink) Emit(emitted *events.Event) {
	if emitted.Kind == events.NewTrace {
		s.newPart = s.events > 0
		return
	}
	if s.options.Thread != "" && emitted.Thread != s.options.Thread {
		return
	}
	if s.newPart {
		s.newPart = false
		s.write(&events.Event{Kind: events.NewTrace})
	}
	event := *emitted
	if event.Measure(); s.redactor != nil {
		s.redactor.redact(&event)
	}
	s.events++
	s.write(&event)
}

func (s *traceSink) write(event *events.Event) {
	if s.err == nil {
		s.err = s.take(event)
	}
}
