package codex

import (
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/codex/internal/appserver"
	"github.com/reentry/reentry/events/codex/internal/loader"
	"github.com/reentry/reentry/events/codex/internal/wire"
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

type openTurn struct {
	index         turnIndex
	name, process string
	manual        bool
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

// Kinds that one sort of log cannot show.
var (
	neverSeen   = []events.Kind{events.ActionCompleted}
	onlyTraffic = []events.Kind{events.ThreadLoaded, events.ProcessExited}
	// onlyRequests needs the client's side of the traffic.
	onlyRequests = []events.Kind{
		events.UndoAcknowledged, events.UndoRefused,
		events.InputAccepted, events.InputDelivered, events.InputWithdrawn, events.InputDropped,
	}
	onlyRollouts = []events.Kind{
		events.UndoStored, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed, events.HistoryRestored,
		events.SourceRetains, events.CheckpointSaved, events.CheckpointRestored, events.ContextSwitched,
		events.ContextReverted, events.ToolUnpaired, events.ReferenceChecked, events.LogAppended,
	}
)

func (t *thread) start(forkedFrom string) {
	unseen := append([]events.Kind(nil), neverSeen...)
	if len(t.traffic.steps) == 0 {
		unseen = append(unseen, onlyTraffic...)
	}
	if !t.traffic.hasRequests {
		unseen = append(unseen, onlyRequests...)
	}
	if !t.traffic.hasRequests && !t.rolloutShowsGoals() {
		unseen = append(unseen, events.WorkScheduled)
	}
	if !t.hasRollout {
		unseen = append(unseen, onlyRollouts...)
	}
	if !t.hasRollout && !t.traffic.hasRequests {
		unseen = append(unseen, events.PromptUndone)
	}
	attrs := map[string]any{"host": "codex"}
	if t.version != "" {
		attrs["version"] = string(t.version)
	}
	t.emit(events.Event{Kind: events.ThreadStarted, Task: t.id, Unseen: unseen, Attrs: attrs})
	if forkedFrom != "" {
		t.emit(events.Event{Kind: events.ThreadForked, Ref: forkedFrom})
	}
}

// startTurn opens a turn, which a goal may have started.
func (t *thread) startTurn(name, goal string) {
	if name == "" {
		name = numberedTurn(t.turns.Last() + 1)
		delete(t.promptCounts, numberedTurn(t.turns.Last()))
	}
	t.leaveTurn()
	t.enterTurn(name)
	started := events.Event{Kind: events.TurnStarted, Turn: name}
	if goal != "" {
		started.Reason, started.Ref = appserver.ReasonGoal, goal
	}
	if step := t.traffic.start(name); step != nil {
		t.open.process, t.open.manual = step.Process, step.Reason == appserver.ReasonManual
		started.Process = step.Process
		if step.Ref != "" {
			started.Reason, started.Ref = step.Reason, step.Ref
		}
	}
	t.emitOwn(started)
}

func (t *thread) enterTurn(name string) {
	t.open = openTurn{index: t.addTurn(name), name: name}
}

// leaveTurn is called when nothing more can belong to the last turn.
func (t *thread) leaveTurn() {
	if t.options.Thread == t.id && t.options.Cursor != "" && t.turnName(t.listed) == t.options.Cursor && t.atCursor == nil {
		t.atCursor = t.snapshot()
	}
}

func (t *thread) endTurn(name string, ok bool) {
	if name == "" {
		name = t.open.name
	}
	t.emitOwn(events.Event{Kind: events.TurnEnded, Turn: name, OK: ok, Process: t.open.process})
	if !ok {
		t.withdrawInput(name)
	}
	if _, unique := parseUUID(name); unique && t.traffic.start(name) == nil {
		delete(t.promptCounts, name)
	}
	t.open = openTurn{}
}

// newPrompt adds a prompt to the open turn.
func (t *thread) newPrompt(text wire.Print) promptIndex {
	t.promptCounts[t.open.name]++
	return t.addPrompt(prompt{print: text, turn: t.open.index, position: t.promptCounts[t.open.name]})
}

// recordPrompt puts user input at the end of the model's history.
func (t *thread) recordPrompt(text string, measured wire.Print) promptIndex {
	i := t.newPrompt(measured)
	t.prompts.At(i).place = inHistory
	t.live = t.store.Append(t.live, i)
	event := events.Event{
		Kind: events.PromptRecorded, Process: t.open.process,
		Text: text, Digest: measured.Digest(), Length: measured.Length(),
	}
	if t.inheriting {
		event.Reason = appserver.ReasonInherited
	}
	t.emitAbout(i, event)
	t.deliverInput(measured)
	return i
}
