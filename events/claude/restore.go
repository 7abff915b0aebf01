package claude

import (
	"fmt"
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
	if compareReleases(version, newestRelease) > 0 {
		t.sink.Warn(t.file, 0, fmt.Sprintf("Claude Code %s is newer than any release known here, so the rules of %s are used", version, newestRelease))
	}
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
	last := t.rows.at(t.storage.last)
	if last.kind == contextRow && last.step != t.top && !t.storage.pinned && last.step != t.storage.lastWorked {
		t.branch(last.step, t.storage.last)
	}
}

func (t *thread) restore(c chain, version string) {
	e := events.Event{Kind: events.HistoryRestored}
	if version != "" {
		e.Attrs = map[string]any{"version": version}
	}
	t.emit(e)
	before, after := t.histories.visible(t.top), t.promptsIn(c.rows)
	why := t.explain(c, rulesOf(version))
	if b := &t.storage.boundary; c.broken != 0 && !b.undone && !t.holdsSummary(c) {
		before = append(without(b.summarised, append(before, after...)), before...)
	}
	if !slices.Equal(before, after) {
		t.change(before, after, why)
	}
	for i, p := range after {
		if edit, ok := t.edits[p]; ok {
			e := events.Event{Kind: events.HistoryEntered, ID: t.promptID(p), Text: edit.text, Line: edit.line,
				Reason: reasonRewritten, Detail: "a later row has the same uuid, and on resume its text wins"}
			if i+1 < len(after) {
				e.Ref = t.promptID(after[i+1])
			}
			t.emit(e)
		}
	}
	if rulesOf(version).byTime {
		t.reportUnpaired(c.rows, "on resume, Claude Code "+version+" follows one line of parents, which", 0)
	}
}

func (t *thread) promptsIn(rows []rowIndex) []promptIndex {
	var prompts []promptIndex
	for _, i := range rows {
		if p := t.promptAt(i); p != 0 {
			prompts = append(prompts, p)
		}
	}
	return prompts
}

func (t *thread) holdsSummary(c chain) bool {
	return slices.ContainsFunc(c.rows, func(i rowIndex) bool { return t.rows.at(i).kind == summaryRow })
}

// explain says why a restored chain would differ from the running history.
func (t *thread) explain(c chain, with rules) cause {
	b := &t.storage.boundary
	boundaryLine := t.rows.line(b.row)
	because := func(line int, format string) cause { return cause{reasonRestart, fmt.Sprintf(format, line), line} }
	switch {
	case c.circular:
		return because(t.rows.line(c.broken), "the parents of the row at line %d lead in a circle, so a resume cannot reach what came before")
	case c.broken != 0:
		return because(t.rows.line(c.broken), "the row at line %d names a parent that is not in the file, so on resume Claude Code drops everything before it")
	case c.relinked && b.undone:
		return t.compactedAgain()
	case c.byHint:
		return because(t.storage.hintLine, "on resume, Claude Code goes back to the row that line %d names as the last one")
	case c.unpreserved:
		return because(boundaryLine, "the compaction at line %d preserves a row that is not in the file, so on resume Claude Code keeps none of them")
	case with.byTime && t.storage.newest != t.storage.last:
		return t.newestWins()
	case with.byTime && b.anchor != 0:
		return because(boundaryLine, "this release does not know that the compaction at line %d preserves rows")
	case c.relinked && t.requests.preservedCut:
		return t.preservedAgain()
	default:
		return because(t.rows.line(t.storage.last), "on resume, Claude Code goes on from the last row, at line %d, and the rows that lead to it")
	}
}

func (t *thread) newestWins() cause {
	line := t.rows.line(t.storage.newest)
	return cause{reasonRestart, fmt.Sprintf("on resume, this release goes on from the row with the newest timestamp, at line %d, though later rows follow it", line), line}
}

// reportReferences reports the rows that a loader looks for in vain.
func (t *thread) reportReferences(c chain) {
	if b := &t.storage.boundary; c.unpreserved {
		t.emit(events.Event{Kind: events.ReferenceChecked, ID: t.rows.name(b.row), Reason: "preserved", Line: t.rows.line(b.row),
			Detail: "the compaction preserves a row that is not in the file"})
	}
	if c.circular {
		t.emit(events.Event{Kind: events.ReferenceChecked, ID: t.rows.name(c.broken), Reason: "cycle", Line: t.rows.line(c.broken),
			Detail: "the parents of this row lead in a circle"})
	}
}
