package claude

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// forecast is one restart of a thread that has not happened.
type forecast struct {
	*history
	thread  *thread
	version string
	rules   loader.Rules
	chain   loader.Chain
}

// forecast reports what a restart would do now, and whether the cursors into the thread
// would resolve. Afterwards the thread is as it was, and can be fed further.
func (t *thread) forecast() (err error) {
	f := forecast{history: &t.history, thread: t, version: t.loaderVersion()}
	f.rules = loader.RulesOf(f.version)
	f.chain = f.load(f.rules)
	f.reportReferences()
	cursors := newResolver(t, f.chain)
	if err := cursors.checkSaved(t.client); err != nil {
		return err
	}
	// An undo at a cursor would end the turn, and a compaction that lags is caught up with.
	turns, compactions := t.turns, f.compactions
	f.Forecast(func() {
		f.compactions.report(f.history)
		f.restart()
		err = f.cutAtCursor(cursors)
	})
	t.turns, f.compactions = turns, compactions
	return err
}

func (t *thread) loaderVersion() string {
	if t.options.Version != "" {
		return t.options.Version
	}
	return t.history.version
}

// unread marks the prompts in the part of a large file that a resume skips, which are all lost for one cause.
var unread = map[string]any{"unread": true}

func (f *forecast) restart() {
	if subagent := f.thread.displacer(f.rules); subagent != nil {
		f.resumeSubagent(subagent)
		return
	}
	request := loader.Assemble(f.log, &f.Items, f.chain.Rows, f.rules)
	why := f.explain(f.chain, f.rules)
	explained := why.forItems()
	explained.Word = func(change conversation.Change, i conversation.Index, e *events.Event) {
		why.word(change, i, e)
		if f.chain.Skipped && e.Kind == events.HistoryLeft {
			e.Attrs = unread
		}
		if change == conversation.Lost {
			f.wordLoss(request.Dropped[i], i, e)
		}
	}
	f.Restart(f.version, f.contextOf(request), explained)
	f.reportRefusal()
	f.reportEdits()
	f.reportSummarisedUndone()
	if !f.rules.KeepsParallel {
		f.thread.reportSplitPairs(f.chain.Rows, "Claude Code "+f.version+" resumes along one line of parents, which has")
	}
}

func (f *forecast) contextOf(request loader.Request) (c conversation.Context) {
	for _, i := range request.Items {
		if i == 0 {
			i, request.MadeUp = f.Items.Add(request.MadeUp[0]), request.MadeUp[1:]
		}
		c = f.Contexts.Append(c, i)
	}
	return c
}

// wordLoss gives an item that is lost a closer cause than that of the whole chain, where it has one.
func (f *forecast) wordLoss(drop loader.Drop, i conversation.Index, e *events.Event) {
	open, _ := f.Calls.Open(e.Call)
	isTool, isWhole := e.Item == events.Call || e.Item == events.Result, f.chain.Broken == 0 && !f.chain.ByHint
	switch {
	case e.Item == events.Call && (open == i || f.thread.turns.cutShort[i]) && (drop == loader.Unanswered || isWhole) && !f.isAnswered(i):
		e.Reason, e.Detail = events.ReasonDiscarded, "its turn was stopped before it had a result"
	case isTool && !f.rules.KeepsParallel && isWhole && (drop == "" || f.isAnswered(i)):
		e.Line, e.Detail = f.Items.Line(i), "this release resumes along one line of parents, so it loses the parallel calls whose results lie beside that"
	case drop != "":
		e.Line, e.Detail = f.Items.Line(i), string(drop)
	}
}

func (f *forecast) reportRefusal() {
	switch options := f.thread.options; {
	case f.chain.Circular && f.rules.HangsOnCycle:
		f.Refuse(conversation.Cause{Reason: "cycle", Line: f.log.Rows.Line(f.chain.Broken),
			Detail: "the parents of this row lead in a circle, and Claude Code " + f.version + " follows them for ever; a later release loads the session"})
	case f.log.Last == 0 && (f.log.Hint.Leaf != 0 || options.Gate && options.Thread == f.out.thread):
		// Healthy folders have files with only titles. One is a fault if it names a conversation, or was asked for.
		f.Refuse(conversation.Cause{Reason: "empty", Line: f.log.Hint.Line,
			Detail: `the file has no row of a conversation, so a resume fails with "No conversation found"`})
	}
}

// resumeSubagent reports a restart that loads a subagent's rows in place of the session's.
func (f *forecast) resumeSubagent(subagent *thread) {
	var next conversation.Context
	theirs := &subagent.history
	for _, i := range theirs.Contexts.List(theirs.Now().Context) {
		item := theirs.Items.At(i)
		item.Fleeting = true
		next = f.Contexts.Append(next, f.Items.Add(item))
	}
	f.Restart(f.version, next, causeAt(subagent.log.Rows.Line(subagent.log.Newest),
		"this release resumes from the row with the newest timestamp, and the one at line %d is a subagent's"+unlessRunning).forItems())
}

// reportEdits reports the items that a resume sends in the words of a later copy of their row.
func (f *forecast) reportEdits() {
	changed := edits{}
	for i, later := range f.thread.edits {
		if f.Has(i) && strings.TrimSpace(later.Place.String()) != strings.TrimSpace(f.Items.At(i).Place.String()) {
			changed[i] = later
		}
	}
	f.Reword(changed, conversation.Cause{Reason: reasonRewritten, Detail: "a later row has the same uuid, and on resume its text wins",
		Word: func(_ conversation.Change, i conversation.Index, e *events.Event) { e.Line = changed[i].Place.Line }})
}

// reportSummarisedUndone finds the prompts that were undone after they had gone into the summary which a resume sends.
func (f *forecast) reportSummarisedUndone() {
	last := &f.compactions.last
	for _, p := range last.summarised {
		if last.undoneAt != 0 && f.Undone(p) && f.Has(last.standIn) {
			f.out.emit(events.Event{Kind: events.SourceRetains, ID: f.Items.ID(p), Reason: "compacted-history", Line: f.Items.Line(last.standIn),
				Detail: "this summary was made before the rewind and covers the prompt, and a resume gives it to the model"})
		}
	}
}

// reportReferences reports the rows that a loader looks for in vain.
func (f *forecast) reportReferences() {
	rows, b := &f.log.Rows, &f.log.Boundary
	if f.chain.Unpreserved {
		missing, named := b.Tail, slices.Concat(b.Listed, []loader.RowIndex{b.Head})
		if i := slices.IndexFunc(named, rows.Lacks); i >= 0 {
			missing = named[i]
		}
		f.out.emit(events.Event{Kind: events.ReferenceChecked, ID: rows.Name(missing), Reason: "preserved", Line: rows.Line(b.Row),
			Detail: "this compaction keeps some rows word for word, but the file lacks one of them, so a resume keeps none"})
	}
	if f.chain.Circular {
		f.out.emit(events.Event{Kind: events.ReferenceChecked, ID: rows.Name(f.chain.Broken), Reason: "cycle", Line: rows.Line(f.chain.Broken),
			Detail: "a resume follows parents, so it cannot get past this row"})
	}
}

// cutAtCursor ends the restart at the cursor that the caller asked for.
func (f *forecast) cutAtCursor(cursors *resolver) error {
	options := f.thread.options
	if options.Cursor == "" || options.Thread != f.out.thread {
		return nil
	}
	used := events.Event{Kind: events.CursorUsed, ID: options.Cursor, Line: f.log.Rows.Line(f.log.Rows.Find(format.IDOf(options.Cursor)))}
	checked, err := cursors.check(used)
	if err != nil {
		return err
	}
	f.out.emit(used)
	f.out.emit(checked)
	kept := cursors.place(used.ID)
	if kept == 0 || kept == len(f.chain.Rows) {
		return nil
	}
	f.Undo(f.log.Rows.ItemsOf(f.chain.Rows[kept:]...), events.Event{Ref: used.ID, Line: used.Line})
	request := loader.Assemble(f.log, &f.Items, f.chain.Rows[:kept], f.rules)
	f.Move(f.contextOf(request), cause{reason: reasonUndo, detail: "it comes after the cursor", line: used.Line}.forItems())
	return nil
}

// reportSplitPairs reports the calls and results that lose their other half when only
// some rows are kept. Each is named after the row of the call, which is its result's parent.
func (t *thread) reportSplitPairs(kept []loader.RowIndex, keeps string) {
	h, rows := &t.history, &t.log.Rows
	h.ReportUnpaired(rows.ItemsOf(kept...), conversation.Cause{Word: func(_ conversation.Change, i conversation.Index, e *events.Event) {
		name, _, _ := strings.Cut(h.Items.ID(i), "#")
		row := rows.Find(format.IDOf(name))
		e.Line, e.Name, e.Detail = rows.Line(row), "", keeps+" this call without its result"
		if h.Items.Kind(i) == events.Result {
			row, e.Detail = rows.At(row).Parent, keeps+" this result without its call"
		}
		e.ID = rows.Name(row)
		if rows.At(row).Kind != format.CallRow || !h.isAnswered(i) && h.Items.Kind(i) == events.Call {
			e.Kind = "" // The file never had the other half.
		}
	}})
}
