package pi

import (
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// unseen lists what no row of a session shows. pi stores no start or exit of a process,
// and keeps a queue, and a move that no row has followed yet, in memory only.
var unseen = []events.Kind{
	events.ProcessExited, events.UndoAcknowledged, events.InputAccepted,
	events.ViewKept, events.ViewDropped, events.ActionCompleted, events.CursorChecked,
}

// output gives events their thread, and the place and time of the row being read.
type output struct {
	sink         logfile.Sink
	thread, file string
	line         int
	time         time.Time
}

func (o *output) emit(e *events.Event) {
	e.Thread, e.File, e.Time = o.thread, o.file, o.time
	if e.Line == 0 {
		e.Line = o.line
	}
	o.sink.Emit(e)
}

func (o *output) send(e events.Event) { o.emit(&e) }
