package codex

import (
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/logfile"
)

// thread turns what the logs say about one thread into events.
type thread struct {
	id      string
	options logfile.Options
	sink    logfile.Sink
	at      position
	event   events.Event
	// inheriting is true while the records are those of a thread that this one was forked
	// from. Only what they do to the history is restated.
	inheriting bool

	ledger
	open openTurn
	// promptCounts holds the last position used in each turn whose id may come again.
	promptCounts map[string]int32

	// store follows what is on disk, and live is what the model has.
	store loader.Loader
	live  loader.History
	// hasRollout is false for a thread that only an app-server log shows.
	hasRollout, paginated bool
	// current is the id of the rollout that a restart reads.
	current string
	// unrooted is true while a base that the history needs is missing.
	unrooted bool

	version         version
	rules           loader.Rules
	warnedOfVersion bool

	compactions compactions
	undone      []undonePrompt
	undos       int
	tools       tools
	traffic     traffic
	// atCursor is the state at the end of the turn that the caller asked about.
	atCursor *snapshot
}

// position is where in the logs an event comes from.
type position struct {
	file string
	line int
	time time.Time
}

// snapshot is a thread's state at a point that it may be taken back to.
type snapshot struct {
	store    loader.State
	kept     promptIndex
	listed   turnIndex
	unrooted bool
}

func newThread(id string, seen *appserver.Thread, options logfile.Options, sink logfile.Sink) *thread {
	return &thread{
		id: id, options: options, sink: sink,
		ledger:       ledger{oddNames: map[turnIndex]string{}},
		promptCounts: map[string]int32{},
		rules:        loader.Current,
		compactions: compactions{
			injected: map[wire.Print]bool{}, absent: map[wire.Print]promptIndex{}, at: map[loader.History]position{},
		},
		tools:   tools{open: map[string]call{}, notes: map[string]bool{}},
		traffic: newTraffic(seen),
	}
}

func (t *thread) snapshot() *snapshot {
	return &snapshot{store: t.store.State, kept: t.kept, listed: t.listed, unrooted: t.unrooted}
}

func (t *thread) emit(event events.Event) {
	t.event = event
	t.event.Thread, t.event.File, t.event.Line, t.event.Time = t.id, t.at.file, t.at.line, t.at.time
	t.sink.Emit(&t.event)
}

// emitOwn is for what a thread does, as opposed to what it inherits.
func (t *thread) emitOwn(event events.Event) {
	if !t.inheriting {
		t.emit(event)
	}
}

// emitAbout emits an event whose subject is a prompt.
func (t *thread) emitAbout(i promptIndex, event events.Event) {
	if p := t.prompts.At(i); !p.unsent {
		event.ID, event.Turn = t.promptID(i), t.turnName(p.turn)
		t.emit(event)
	}
}
