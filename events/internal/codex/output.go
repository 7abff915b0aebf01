package codex

import (
	"slices"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// output stamps the events of one thread with their place, and sends them on in order.
type output struct {
	thread string
	sink   logfile.Sink
	at     position
	// inheriting is true while the records are those of a thread that this one was forked
	// from. Only what they do to the history is restated.
	inheriting bool

	event events.Event
	// Only its result shows that a call was refused, and so had no effect. Events wait in
	// held for as long as awaited has the index of such a call among them.
	held    []events.Event
	awaited []int
}

// position is where in the logs an event comes from.
type position struct {
	file string
	line int
	time time.Time
}

// maxHeld is how many events may wait for a result.
const maxHeld = 256

// send emits an event, which it may change. One that names a file keeps its place.
func (o *output) send(e *events.Event) {
	e.Thread, e.Time = o.thread, o.at.time
	if e.File == "" {
		e.File, e.Line = o.at.file, o.at.line
	}
	if len(o.held) == maxHeld {
		o.flush()
	}
	if e.Kind == events.ToolCall && e.Effect {
		o.awaited = append(o.awaited, len(o.held))
	}
	if len(o.awaited) == 0 {
		o.sink.Emit(e)
	} else {
		o.held = append(o.held, *e)
	}
}

func (o *output) emit(event events.Event) {
	o.event = event
	o.send(&o.event)
}

// emitOwn is for what a thread does, as opposed to what it inherits.
func (o *output) emitOwn(event events.Event) {
	if !o.inheriting {
		o.emit(event)
	}
}

// answer says that a call has returned, and whether it ran.
func (o *output) answer(call string, ran bool) {
	i := slices.IndexFunc(o.awaited, func(at int) bool { return o.held[at].ID == call })
	if i < 0 {
		return
	}
	o.held[o.awaited[i]].Effect = ran
	o.awaited = slices.Delete(o.awaited, i, i+1)
	if len(o.awaited) == 0 {
		o.flush()
	}
}

// flush waits for no more results.
func (o *output) flush() {
	for i := range o.held {
		o.sink.Emit(&o.held[i])
	}
	o.held, o.awaited = o.held[:0], o.awaited[:0]
}

// from gives the events of do another position than that of the current record.
func (o *output) from(at position, do func()) {
	at, o.at = o.at, at
	do()
	o.at = at
}

// warn tells the user something about the current file.
func (o *output) warn(message string) { o.sink.Warn(o.at.file, 0, message) }
