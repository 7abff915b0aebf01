package claude

import (
	"cmp"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// maxHeld bounds the events that wait for a later row.
const maxHeld = 256

// reasonDenied is the reason of a result whose call never ran.
const reasonDenied = "denied"

// moment is a place in the transcript, and its time.
type moment struct {
	line int
	time time.Time
}

// output sends one thread's events to the sink, in order. It holds them back while a
// later row can still change one.
type output struct {
	sink         logfile.Sink
	thread, file string
	// moment is that of the record being read.
	moment

	// awaitsOrigin lasts until the thread's first reply of its own: a copy made by
	// --fork-session says so only in its replies.
	awaitsOrigin bool
	// awaitedCalls counts the calls with an effect whose results may yet say that they never ran.
	awaitedCalls int
	// opening goes in front of all other events.
	opening, held []events.Event
	scratch       events.Event
}

func (o *output) emit(e events.Event) { o.scratch = e; o.send(&o.scratch) }

// send places an event at the current record, unless it has a place of its own, and passes it on.
func (o *output) send(e *events.Event) {
	e.Thread = o.thread
	if e.File == "" {
		e.File = o.file
	}
	if e.Line == 0 {
		e.Line, e.Time = o.line, o.time
	}
	if e.Kind == events.ToolCall && e.Effect {
		o.awaitedCalls++
	}
	if !o.awaitsOrigin && o.awaitedCalls == 0 {
		o.sink.Emit(e)
		return
	}
	o.held = append(o.held, *e)
	if len(o.held) == maxHeld {
		o.flush()
	}
}

// flush sends all that was held.
func (o *output) flush() {
	for _, list := range [][]events.Event{o.opening, o.held} {
		for i := range list {
			o.sink.Emit(&list[i])
		}
	}
	o.opening, o.held, o.awaitedCalls = nil, o.held[:0], 0
}

// open adds an event to the opening, or sends it if that has gone.
func (o *output) open(e events.Event) {
	if len(o.opening) == 0 {
		o.emit(e)
		return
	}
	e.Thread, e.File, e.Line, e.Time = o.thread, o.file, o.line, o.time
	o.opening = append(o.opening, e)
}

// markInherited says that what is held was copied from another session.
func (o *output) markInherited() {
	for i := range o.held {
		if e := &o.held[i]; e.Kind == events.PromptRecorded || e.Kind == events.ItemRecorded {
			e.Reason = reasonInherited
		}
	}
	o.flush()
}

// knowOrigin ends the wait for a sign that the thread is a copy.
func (o *output) knowOrigin() {
	o.awaitsOrigin = false
	o.flush()
}

// emitResult sends the event of a result's block. If that says that the call was denied,
// the call had no effect. denialKind is the toolDenialKind of its row, if any.
func (o *output) emitResult(e events.Event, block *format.Block, denialKind jsonl.Raw) {
	call := &events.Event{}
	for i := range o.held {
		if o.held[i].Kind == events.ToolCall && o.held[i].ID == e.ID {
			call = &o.held[i]
		}
	}
	awaited := call.Effect
	if block.Denies(call.Name, denialKind) {
		call.Effect, e.Reason = false, cmp.Or(e.Reason, reasonDenied)
	}
	if awaited {
		o.awaitedCalls--
	}
	if awaited && o.awaitedCalls <= 0 {
		o.giveUpCalls()
	}
	o.emit(e)
}

// giveUpCalls ends the wait for results.
func (o *output) giveUpCalls() {
	if !o.awaitsOrigin {
		o.flush()
	}
}
