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
	// Thread, if set, is the only thread to write.
	Thread string
	// Redact leaves out the conversation's text.
	Redact bool
	Warn   func(file string, line int, message string)
}

// WriteTrace writes the events of the logs as one trace, and returns how many
// there were. It adds each log that cannot be read to Errors.
func (in *Inputs) WriteTrace(w io.Writer, options TraceOptions) (int, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	sink := &traceSink{options: options, writer: events.NewWriter(buffer), writtenBy: map[string]int{}}
	if options.Redact {
		sink.redactor = redactor{}
	}
	for _, unit := range in.Units() {
		sink.unit++
		// Threads are known only by name, so a trace may share one with an earlier unit.
		if unit.Threads == nil && sink.events > 0 {
			sink.write(&events.Event{Kind: events.NewTrace})
		}
		if err := unit.Read(logfile.Options{Text: true}, sink); err != nil {
			in.Errors = append(in.Errors, err)
		}
		if sink.err != nil {
			break
		}
	}
	return sink.events, cmp.Or(sink.err, buffer.Flush())
}

type traceSink struct {
	logfile.Discard
	options      TraceOptions
	writer       *events.Writer
	redactor     redactor
	writtenBy    map[string]int
	unit, events int
	err          error
}

func (s *traceSink) Warn(file string, line int, message string) { s.options.Warn(file, line, message) }

func (s *traceSink) Emit(emitted *events.Event) {
	if s.options.Thread != "" && emitted.Thread != s.options.Thread && emitted.Kind != events.NewTrace {
		return
	}
	event := *emitted
	if event.Kind == events.ThreadStarted {
		if earlier := s.writtenBy[event.Thread]; earlier != 0 && earlier != s.unit {
			s.write(&events.Event{Kind: events.NewTrace})
		}
		s.writtenBy[event.Thread] = s.unit
	}
	if event.Measure(); s.redactor != nil {
		s.redactor.redact(&event)
	}
	s.events++
	s.write(&event)
}

func (s *traceSink) write(event *events.Event) {
	if s.err == nil {
		s.err = s.writer.Write(event)
	}
}
