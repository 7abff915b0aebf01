package claude

import "github.com/reentry/reentry/events"

// A transcript does not mark a resume. One matters only if it changes the
// history, and then the rows after it, or a logged request, give it away.

func (t *thread) restarted(version string) {
	e := events.Event{Kind: events.HistoryRestored}
	if version != "" {
		e.Attrs = map[string]any{"version": version}
	}
	t.emit(e)
}

// resume reports a restart that went on from an earlier history.
func (t *thread) resume(target stepIndex, why cause) {
	t.restarted(t.version)
	why.line = 0
	t.move(target, why)
}

// compactionMayReturn holds from a rewind behind the last boundary to the next resume.
func (t *thread) compactionMayReturn() bool {
	b := &t.storage.boundary
	return b.undoneAt != 0 && !b.reapplied && b.anchor != 0
}

// catchUp applies a resume that no request has shown, before a compaction or a
// rewind builds on it.
func (t *thread) catchUp() {
	if !t.storage.exited || !t.compactionMayReturn() {
		return
	}
	t.storage.exited = false
	if c := t.load(t.rules); c.relinked {
		why := t.explain(c, t.rules)
		why.line = 0
		t.reload(c, why)
	}
}

// reload reports a restart that put rows together anew, and gives them the
// histories that they now have.
func (t *thread) reload(c chain, why cause) {
	t.restarted(t.version)
	t.change(t.histories.visible(t.top), t.promptsIn(c.rows), why)
	b := &t.storage.boundary
	t.top, b.reapplied, t.requests.preservedCut = b.wall, true, false
	for _, i := range c.rows {
		if p := t.promptAt(i); p != 0 {
			t.top = t.histories.push(t.top, p)
		}
		t.rows.At(i).step = t.top
	}
}
