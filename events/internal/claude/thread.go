package claude

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// thread is fed the records of one conversation, and hands each to the parts that it concerns.
type thread struct {
	*transcript
	out      output
	log      loader.Log
	history  history
	turns    turns
	queue    queue
	requests requests
	fork     fork
	edits    edits
	// client is what a stream says about this session, if any does.
	client *clientView
	// parts is space for those of the current row.
	parts []format.Part
}

// edits holds the later text of items whose rows were written again.
type edits map[conversation.Index]conversation.Item

func newThread(f *transcript, name string, client *clientView) *thread {
	t := &thread{transcript: f, client: client, edits: edits{}}
	t.out = output{sink: f.sink, thread: name, file: f.session.file.Path, awaitsOrigin: true}
	t.log.Large = f.session.file.LongerThan(loader.LargeFile)
	t.history = history{Conversation: conversation.New(t.fromConversation), out: &t.out, log: &t.log, rules: loader.RulesOf("")}
	t.history.GivesExtras = f.options.Gate
	t.history.writers.own = sessionOf(name)
	t.turns = turns{out: &t.out, talk: t.history.Conversation, withText: f.options.Text, cutShort: map[conversation.Index]bool{}}
	t.queue.out = &t.out

	started := threadStarted(true, client != nil, len(f.library.cursors[name]) > 0 || f.options.Thread == name && f.options.Cursor != "")
	started.Thread, started.File = name, t.out.file
	t.out.opening = []events.Event{started}
	return t
}

// fromConversation passes on an event about an item.
func (t *thread) fromConversation(e *events.Event) {
	switch e.Kind {
	case events.PromptUndone:
		if e.Turn == t.turns.name {
			t.turns.leave()
		}
	case events.PromptRedone, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed:
		e.Turn = "" // Stored baselines know these by their kind and id alone.
	case events.HistoryRestored:
		if e.Attrs == nil {
			e.Attrs = map[string]any{}
		}
		e.Attrs["resends_instructions"] = true
	}
	t.out.send(e)
}

// feed takes the next record.
func (t *thread) feed(line int, r *format.Record) {
	if t.out.line == 0 {
		t.out.opening[0].Line, t.out.opening[0].Time = line, r.Time
	}
	t.out.moment = moment{line, r.Time}
	t.fork.noteTime(r)
	switch {
	case r.Kind != format.NoRow:
		t.readRow(r)
	case format.Is(r.Type, "last-prompt"):
		t.readHint(r)
	case format.Is(r.Type, "queue-operation"):
		t.queue.read(r, t.history.rules, t.log.Last)
	case format.Is(r.Type, "api-request"):
		if format.StartsWith(r.QuerySource, "sdk", "repl_main_thread") || t.isSubagent() && format.StartsWith(r.QuerySource, "agent") {
			t.requests.read(&t.history, r)
		}
	case format.Is(r.Type, "api-request-blob"):
		t.requests.readBlob(r)
	case format.Is(r.Type, "cost-state"):
		t.history.compactions.last.exited = true
	case format.Is(r.Type, "fork-context-ref"):
		t.fork.inheritFromSession(t, format.RawID(r.ParentLastUUID))
	case !r.IsInert():
		t.sink.Ignore("claude/" + r.Type.Text())
	}
}

func (t *thread) isSubagent() bool { return t.session.subagent || t != t.main }

func (t *thread) readRow(r *format.Record) {
	h, rows := &t.history, &t.log.Rows
	t.noteVersion(r)
	parent := rows.Mention(r.Parent)
	row := rows.Mention(r.ID)
	if !rows.Lacks(row) {
		t.readAgain(row, parent, r)
		return
	}
	t.fork.noteOrigin(t, r)
	late := rows.At(row).Awaited
	at := h.place(parent, r, late)
	rows.Put(row, parent, r, t.out.line)
	h.steps.assign(row, at)
	if late {
		h.adopt(row)
	}

	switch r.Kind {
	case format.PromptRow:
		t.turns.start(rows.Name(row))
		t.queue.deliver(r.Text)
	case format.QueuedRow:
		t.queue.deliver(r.Text)
	case format.ReplyRow, format.CallRow:
		t.queue.settle()
		t.requests.compare(h, r, t.edits)
		t.turns.readReply(r, !t.fork.copying && !t.out.awaitsOrigin)
		at = h.steps.current
	case format.ResultRow:
		t.turns.readResults(r, t.placeOf(r, 0), t.reasonOfResult(parent))
	case format.BoundaryRow:
		t.turns.reportUsage()
		h.compactions.readBoundary(h, row, r)
		t.reportSplitPairs(h.compactions.last.kept, fmt.Sprintf("the compaction at line %d keeps", t.out.line))
	default:
		t.queue.noteOther(r)
		t.turns.noteOther(r)
	}
	t.recordParts(row, at, r)
	if r.Kind.IsModel() {
		t.turns.afterReply(r)
	}
	t.log.Append(row, r)
}

func (t *thread) noteVersion(r *format.Record) {
	if h := &t.history; r.Version.Kind() == '"' && !format.Is(r.Version, h.version) {
		h.version = r.Version.Text()
		h.rules = loader.RulesOf(h.version)
		if len(t.out.opening) > 0 {
			t.out.opening[0].Attrs["version"] = h.version
		}
	}
}

// reasonOfResult returns the reason that a result has, given the row of its call.
func (t *thread) reasonOfResult(call loader.RowIndex) string {
	if t.log.Rows.At(call).Kind == format.CallRow && t.log.Rows.Above(call, t.log.Boundary.Row) && slices.Contains(t.history.compactions.last.kept, call) {
		return "preserved"
	}
	return ""
}

func (t *thread) placeOf(r *format.Record, block int) conversation.Place {
	return conversation.Place{Source: t.texts, Line: t.out.line, Span: r.Span(), Part: block}
}

// itemOf returns the nth part of a row as an item. The first is named after the row.
func (t *thread) itemOf(row loader.RowIndex, n int, r *format.Record) conversation.Item {
	part := &t.parts[n]
	item := conversation.Item{
		Kind: part.Kind, ID: t.log.Rows.Name(row), Turn: t.turns.name, Call: part.Call, Name: part.Name, Place: t.placeOf(r, part.Block),
		Inherited: r.ForkedFrom != nil, MadeUp: part.MadeUp,
		// Claude Code adds its instructions again whenever they are missing.
		Fleeting: part.Kind == events.Instruction,
	}
	if n > 0 {
		item.ID += "#" + strconv.Itoa(n)
	}
	if part.Kind == events.Prompt {
		item.Text = r.Text
	}
	return item
}

// recordParts makes items of the parts of a new row, in the step that it belongs to.
func (t *thread) recordParts(row loader.RowIndex, at stepIndex, r *format.Record) {
	h := &t.history
	t.parts = r.AppendParts(t.parts[:0])
	if len(t.parts) == 0 {
		return
	}
	if at != h.steps.current {
		at = h.steps.after(at)
	}
	h.steps.assign(row, at)
	stored := t.log.Rows.At(row)
	stored.First, stored.End = h.Items.Last()+1, h.Items.Last()+1+conversation.Index(len(t.parts))
	for n := range t.parts {
		item := t.itemOf(row, n, r)
		if item.Kind == events.Summary && h.compactions.awaitsSummary(h) {
			h.compactions.readSummary(h, row, h.Items.Add(item))
			continue
		}
		call, _ := h.Calls.Open(item.Call)
		i := h.record(at, item)
		switch {
		case item.Kind == events.Result && call == 0 && t.log.Last != 0:
			t.turns.halves = append(t.turns.halves, i) // A file may begin in the middle of a pair.
		case item.Kind == events.Prompt && item.Inherited:
			t.fork.noteCopy(i)
		}
	}
}

// readAgain takes a row whose uuid is already in the file. It is no new event, but a
// loader takes its parent and its content from the later line.
func (t *thread) readAgain(row, parent loader.RowIndex, r *format.Record) {
	h := &t.history
	if h.rules.FollowsHints && r.Kind != format.ProgressRow {
		t.log.Repeat(row)
	}
	t.log.Rows.Put(row, parent, r, t.out.line)
	h.noteRewritten(row, r)
	t.parts = r.AppendParts(t.parts[:0])
	for n, i := range t.log.Rows.ItemsOf(row) {
		if n < len(t.parts) && t.parts[n].Kind == h.Items.Kind(i) {
			t.edits[i] = t.itemOf(row, n, r)
		}
	}
}

// readHint takes a row that names the end of the conversation. An explicit one is a stored rewind.
func (t *thread) readHint(r *format.Record) {
	h, toStart := &t.history, r.LeafUUID.Kind() == 'n'
	if len(r.LeafUUID) == 0 || toStart && !r.Explicit {
		return
	}
	leaf := t.log.Rows.Mention(format.RawID(r.LeafUUID))
	if r.Explicit {
		h.compactions.catchUp(h)
	}
	t.log.SetHint(loader.Hint{Leaf: leaf, Line: t.out.line, Pinned: r.Explicit && (toStart || leaf != 0)})
	target := h.steps.of(leaf)
	if !r.Explicit || !toStart && t.log.Rows.Lacks(leaf) || target == h.steps.current {
		return
	}
	way := h.routeTo(target)
	if h.steps.inStage(target) {
		h.rewind(way, "")
		return
	}
	name := r.CutUUID.Text()
	if name == "" {
		name = fmt.Sprintf("rewind at line %d", t.out.line)
	}
	h.Redo(way.regained)
	t.fork.noteStoredRewind(h, name, way.abandoned)
	h.rewind(way, name)
	t.client.acknowledge(&t.out, name)
}

// finish reports what only the end of the file decides.
func (t *thread) finish() error {
	t.out.time = t.log.NewestTime
	if err := t.fork.endCopy(t); err != nil {
		return err
	}
	t.out.knowOrigin()
	t.history.followLastRow()
	t.history.compactions.report(&t.history)
	t.turns.reportUsage()
	if t.turns.answered {
		t.turns.end(true)
	}
	t.turns.reportHalves()
	t.queue.finish()
	t.client.reportRest(t)
	return nil
}
