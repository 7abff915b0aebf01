package claude

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// close ends the thread with what a restart would do now.
func (t *thread) close() error {
	t.time = t.storage.newestTime
	if err := t.endCopy(); err != nil {
		return err
	}
	t.stopHolding()
	t.followLastRow()
	if t.turn.answered {
		t.endTurn(true)
	}
	t.closeQueue()
	t.reportClientRewinds()

	version := t.loaderVersion()
	restored := t.load(rulesOf(version))
	t.reportReferences(restored)
	cursors := resolver{library: t.library, options: t.options, out: &t.output, thread: t, chain: restored}
	if err := cursors.checkSaved(t.client); err != nil {
		return err
	}
	t.restore(restored, version)
	return cursors.cut()
}

func (t *thread) loaderVersion() string {
	if t.options.Version != "" {
		return t.options.Version
	}
	return t.version
}

// followLastRow catches a rewind after which only context was written.
func (t *thread) followLastRow() {
	last := t.rows.At(t.storage.last)
	if last.kind == contextRow && last.step != t.top && !t.storage.pinned && last.step != t.storage.lastWorked {
		t.branch(last.step, t.storage.last)
	}
}

// restore reports what a restart with a given release would change.
func (t *thread) restore(c chain, version string) {
	t.restarted(version)
	before, after := t.histories.visible(t.top), t.promptsIn(c.rows)
	if t.displacedBy != nil {
		t.displace(before)
		return
	}
	b := &t.storage.boundary
	hasSummary := b.summary != 0 && slices.Contains(c.rows, b.summary)
	if b.undoneAt == 0 && !hasSummary && (c.broken != 0 || b.lacksSummary()) {
		// What the summary stood for is lost with it.
		before = append(without(b.summarised, slices.Concat(before, after)), before...)
	}
	if !slices.Equal(before, after) {
		t.change(before, after, t.explain(c, rulesOf(version)))
	}
	t.reportEdits(after)
	if hasSummary {
		t.reportSummarisedUndone()
	}
	if rulesOf(version).byTime {
		t.reportUnpaired(c.rows, "Claude Code "+version+" resumes along one line of parents, which has")
	}
}

func (t *thread) displace(history []promptIndex) {
	subagent := t.displacedBy
	why := restartAt(subagent.rows.line(subagent.storage.newest),
		"this release resumes from the row with the newest timestamp, and the one at line %d is a subagent's"+unlessRunning)
	t.change(history, nil, why)
	if e := subagent.task; e != nil {
		e.Reason, e.Detail, e.Line = why.reason, why.detail, why.line
		t.emit(*e)
	}
}

func (t *thread) reportEdits(history []promptIndex) {
	for i, p := range history {
		if edit, ok := t.edits[p]; ok {
			e := events.Event{Kind: events.HistoryEntered, ID: t.promptID(p), Text: edit.text, Line: edit.line,
				Reason: reasonRewritten, Detail: "a later row has the same uuid, and on resume its text wins"}
			if i+1 < len(history) {
				e.Ref = t.promptID(history[i+1])
			}
			t.emit(e)
		}
	}
}

// reportSummarisedUndone finds the prompts that were undone after they had gone
// into the summary which a resume sends.
func (t *thread) reportSummarisedUndone() {
	b := &t.storage.boundary
	for _, p := range b.summarised {
		if b.undoneAt != 0 && t.prompts.At(p).undone {
			t.emit(events.Event{Kind: events.SourceRetains, ID: t.promptID(p), Reason: "compacted-history", Line: t.rows.line(b.summary),
				Detail: "this summary was made before the rewind and covers the prompt, and a resume gives it to the model"})
		}
	}
}

func (t *thread) promptsIn(rows []rowIndex) []promptIndex {
	prompts := make([]promptIndex, 0, min(len(rows), int(t.prompts.Last())))
	for _, i := range rows {
		if p := t.promptAt(i); p != 0 {
			prompts = append(prompts, p)
		}
	}
	return prompts
}

// reportReferences reports the rows that a loader looks for in vain.
func (t *thread) reportReferences(c chain) {
	if b := &t.storage.boundary; c.unpreserved {
		e := events.Event{Kind: events.ReferenceChecked, ID: t.rows.name(b.tail), Reason: "preserved", Line: t.rows.line(b.row),
			Detail: "this compaction keeps some rows word for word, but the file lacks one of them, so a resume keeps none"}
		named := slices.Concat(b.listed, []rowIndex{b.head})
		if i := slices.IndexFunc(named, t.rows.lacks); i >= 0 {
			e.ID = t.rows.name(named[i])
		}
		t.emit(e)
	}
	if c.circular {
		t.emit(events.Event{Kind: events.ReferenceChecked, ID: t.rows.name(c.broken), Reason: "cycle", Line: t.rows.line(c.broken),
			Detail: "a resume follows parents, so it cannot get past this row"})
	}
}
