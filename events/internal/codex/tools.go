package codex

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// tools takes calls and results, and passes on those that carry work past a turn or a context.
type tools struct {
	out     *output
	history *history
	turns   *turns
	// wantsText is true if the caller reads the text of calls and results.
	wantsText bool

	notes     notes
	goal      goal
	subagents subagents
	// arguments holds those of the open calls that have a purpose.
	arguments map[string]string
}

func newTools(out *output, history *history, turns *turns, wantsText bool) *tools {
	return &tools{
		out: out, history: history, turns: turns, wantsText: wantsText, arguments: map[string]string{},
		notes: notes{out: out, saved: map[string]bool{}}, goal: goal{out: out}, subagents: subagents{out: out, work: map[string]string{}},
	}
}

func (t *tools) call(l *line) {
	item := &l.Payload.Item
	e, purpose := l.entry(item, 0, 0), format.PurposeOf(item.Tool)
	if t.wantsText {
		e.Text = item.Text(0)
	}
	if purpose != format.NoPurpose {
		t.arguments[item.CallID] = item.Text(0)
		t.notes.switching = t.notes.switching || purpose == format.SwitchesContext
	}
	t.history.record(e)
	t.out.emitOwn(events.Event{
		Kind: events.ToolCall, ID: e.Call, Turn: l.turn, Process: t.turns.open.process, Name: e.Name, Effect: item.Effect, Text: e.Text,
	})
}

// result takes the output of a call. The first item of a file may answer a call that a revert or a fork left behind.
func (t *tools) result(l *line, firstInFile bool) {
	item, talk := &l.Payload.Item, t.history.talk
	e := l.entry(item, 0, 0)
	if e.Call == "" {
		t.history.record(e)
		return
	}
	_, e.Name = talk.Calls.Open(e.Call)
	isOrphan := e.Name == "" && !talk.HasCalled(e.Call)
	e.Fleeting = isOrphan && firstInFile
	event := events.Event{
		Kind: events.ToolResult, ID: e.Call, Turn: l.turn, Process: t.turns.open.process, Name: e.Name, OK: item.Outcome == format.Succeeded,
	}
	if t.wantsText {
		e.Text = item.Text(0)
		event.Text = e.Text
	} else {
		event.Unread = e.Place
	}
	if talk.Preserved(e.Call) {
		event.Reason = "preserved"
	} else if item.Outcome == format.Refused {
		event.Reason = appserver.ReasonDenied
	}
	t.out.answer(e.Call, item.Outcome != format.Refused)
	t.out.emitOwn(event)
	i := t.history.record(e)
	if isOrphan && !firstInFile {
		talk.ReportUnpaired([]conversation.Index{i}, missing("the rollout has this result, and no call for it"))
	}
	if arguments, found := t.arguments[e.Call]; found {
		delete(t.arguments, e.Call)
		t.fulfil(&event, arguments, item)
	}
}

// fulfil acts on the result of a call that has a purpose.
func (t *tools) fulfil(result *events.Event, arguments string, output *format.Item) {
	switch purpose := format.PurposeOf(result.Name); purpose {
	case format.SavesNote:
		t.notes.save(format.NotePath(arguments), result)
	case format.ReadsNote:
		t.notes.read(format.NotePath(arguments), result)
	case format.SwitchesContext:
		t.notes.switching = t.notes.switching && result.OK
	case format.CreatesGoal, format.UpdatesGoal:
		t.goal.answer(result, purpose == format.CreatesGoal, output.Text(0))
	case format.TasksAgent:
		t.subagents.task(result, format.AgentIn(output.Text(0)), format.AgentIn(arguments))
	}
}

func (t *tools) startTurn() {
	t.endTurn(false)
	t.notes.switching = false
}

// endTurn waits for no more results. Codex completes a turn only when it has them all.
func (t *tools) endTurn(completed bool) {
	talk := t.history.talk
	unanswered := talk.Calls.GiveUp()
	clear(t.arguments)
	if completed {
		talk.ReportUnpaired(slices.DeleteFunc(unanswered, talk.Undone), missing("its turn was completed, yet the rollout has no result for it"))
	}
}

// missing is the cause for half a pair whose other half the log never had.
func missing(detail string) conversation.Cause {
	return conversation.Cause{Reason: "missing", Detail: detail}
}
