package codex

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/wire"
)

type openTurn struct {
	index         turnIndex
	name, process string
	manual        bool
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
