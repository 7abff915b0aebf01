package claude

import (
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// maxHeld bounds the events that wait for a reply to show whose they are.
const maxHeld = 256

// output sends one thread's events to the sink.
type output struct {
	sink logfile.Sink
	name string
	// file, line and time are those of the record being read.
	file string
	line int
	time time.Time

	// A copy made by --fork-session says so only in its replies. Events are held
	// until the next reply, up to the first one that is the thread's own.
	holding bool
	held    []events.Event
	// opening holds the events that go in front of all others.
	opening []events.Event
	scratch events.Event
}

// emit sends e, placed at the current record unless it has a place of its own.
func (o *output) emit(e events.Event) {
	e.Thread = o.name
	if e.File == "" {
		e.File = o.file
	}
	if e.Line == 0 {
		e.Line, e.Time = o.line, o.time
	}
	if !o.holding {
		o.scratch = e
		o.sink.Emit(&o.scratch)
	} else if o.held = append(o.held, e); len(o.held) == maxHeld {
		o.release()
	}
}

// release sends the events that were held.
func (o *output) release() {
	holding := o.holding
	o.holding = false
	for _, e := range append(o.opening, o.held...) {
		o.emit(e)
	}
	o.holding, o.opening, o.held = holding, nil, nil
}

func (o *output) stopHolding() {
	o.release()
	o.holding = false
}
