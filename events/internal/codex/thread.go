package codex

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/logfile"
)

// thread joins the parts that follow one thread. Its methods are the happenings that
// concern several parts, and that a rollout or the traffic may each tell of.
type thread struct {
	options logfile.Options
	out     *output

	history     *history
	turns       *turns
	undos       *undos
	compactions *compactions
	tools       *tools
	inputs      *inputs
	processes   *processes
	merge       *merge
	forecast    *forecast
}

func newThread(id string, seen *appserver.Thread, options logfile.Options, sink logfile.Sink) *thread {
	t := &thread{options: options, out: &output{thread: id, sink: sink}}
	t.history = newHistory(t.out, t.relay)
	t.history.talk.GivesExtras = options.Gate
	t.turns = newTurns(t.history.talk)
	t.undos = &undos{out: t.out, history: t.history, turns: t.turns}
	t.inputs = &inputs{out: t.out}
	t.processes = &processes{out: t.out, history: t.history, undos: t.undos, inputs: t.inputs, holding: map[string]int{}}
	t.merge = newMerge(seen, t.out, t.turns, t.inputs, t.takeStep)
	t.tools = newTools(t.out, t.history, t.turns, options.Text)
	t.compactions = newCompactions(t.out, t.history, t.turns, &t.tools.notes)
	t.forecast = newForecast(t)
	return t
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
		events.ItemRecorded, events.ItemUndone, events.ItemRedone, events.ItemEntered, events.ItemLeft, events.ItemStayed,
		events.LoadFailed, events.CompactionLifted,
	}
)

// start emits the thread's first event, which says what its logs cannot show.
func (t *thread) start(meta format.Meta) {
	t.history.setVersion(format.Version(meta.Version))
	hasRollout, hasTraffic, hasRequests := t.history.hasRollout, len(t.merge.steps) > 0, t.merge.hasRequests
	t.tools.goal.followed = hasRollout && !hasTraffic && !t.history.version.Before(format.FirstAttributed)
	unseen := slices.Clone(neverSeen)
	if !hasTraffic {
		unseen = append(unseen, onlyTraffic...)
	}
	if !hasRequests {
		unseen = append(unseen, onlyRequests...)
	}
	if !hasRequests && !t.tools.goal.followed {
		unseen = append(unseen, events.WorkScheduled)
	}
	if !hasRollout {
		unseen = append(unseen, onlyRollouts...)
	}
	if !hasRollout && !hasRequests {
		unseen = append(unseen, events.PromptUndone)
	}
	attrs := map[string]any{"host": "codex"}
	if meta.Version != "" {
		attrs["version"] = meta.Version
	}
	if meta.Parent != "" {
		attrs["parent"] = meta.Parent
	}
	t.out.emit(events.Event{Kind: events.ThreadStarted, Task: t.out.thread, Unseen: unseen, Attrs: attrs})
	if meta.ForkedFrom != "" {
		t.out.emit(events.Event{Kind: events.ThreadForked, Ref: meta.ForkedFrom})
	}
}

// relay passes on the events of the conversation, as far as the logs vouch for them.
func (t *thread) relay(e *events.Event) {
	switch e.Kind {
	case events.PromptRecorded:
		e.Process = t.turns.open.process
	case events.HistoryRestored:
		t.forecast.describe(e)
	case events.ContextReverted:
		t.tools.notes.reentering = t.tools.notes.reentering && t.forecast.running
	}
	ownOnly := e.Kind == events.ContextReverted || e.Kind == events.ToolUnpaired || e.Kind == events.CompactionLifted
	if ownOnly && t.out.inheriting || !t.history.hasRollout && slices.Contains(onlyRollouts, e.Kind) {
		return
	}
	t.out.send(e)
}

// startTurn opens a turn, which a goal may have started.
func (t *thread) startTurn(name, goal string) {
	t.out.flush()
	t.forecast.leaveTurn()
	t.turns.enter(name)
	open := &t.turns.open
	started := events.Event{Kind: events.TurnStarted, Turn: open.name}
	if goal != "" {
		started.Reason, started.Ref = appserver.ReasonGoal, goal
	}
	if step := t.merge.start(open.name); step != nil {
		open.process, open.manual = step.Process, step.Reason == appserver.ReasonManual
		started.Process = step.Process
		if step.Ref != "" {
			started.Reason, started.Ref = step.Reason, step.Ref
		}
	}
	t.out.emitOwn(started)
}

func (t *thread) endTurn(name string, ok bool) {
	name = cmp.Or(name, t.turns.open.name)
	t.out.emitOwn(events.Event{Kind: events.TurnEnded, Turn: name, OK: ok, Process: t.turns.open.process})
	if !ok {
		t.inputs.withdrawAllOf(name)
	}
	t.turns.open = openTurn{}
}

// recordPrompt gives user input its place in the open turn, and has record put it in the history.
func (t *thread) recordPrompt(prompt conversation.Item, record func(conversation.Item)) {
	open := &t.turns.open
	prompt.Kind, prompt.ID, prompt.Turn, prompt.Inherited = events.Prompt, t.turns.promptID(open.name), open.name, t.out.inheriting
	open.asked = true
	record(prompt)
	t.inputs.deliver(prompt.Digest, open.name, t.merge.start(open.name))
}
