package claude

import (
	"fmt"
	"time"

	"github.com/reentry/reentry/events"
)

// fork is what a thread knows of the session that it was copied from, and what
// copies of this thread need to know of it.
type fork struct {
	source string
	// copying holds while rows carry forkedFrom. lastCopied is the latest one's uuid
	// in the source, and the last row of a copy is stamped with the time of the fork.
	copying    bool
	lastCopied uuid
	time       time.Time
	line       int
	// copies finds the copied prompts by their uuids in the source.
	copies map[uuid]promptIndex
	err    error

	rewinds []storedRewind
	clock   processClock
}

// storedRewind is a rewind that only a last-prompt row records, until the next
// prompt does. The SDK's fork does not copy that row.
type storedRewind struct {
	name    string
	line    int
	last    uuid
	prompts []uuid
	// The row has no time. It was written by doneBy, and the conversation went on
	// at continued. Either is zero if the file does not say.
	doneBy, continued time.Time
}

// noteOrigin finds out whether a new row is a copy, and of which session.
func (t *thread) noteOrigin(r *record) {
	f := &t.fork
	switch {
	case r.ForkedFrom != nil && (f.copying || f.source == ""):
		if !f.copying {
			f.copying = true
			t.forkedFrom(r.ForkedFrom.SessionID.Text())
			t.stopHolding()
			t.checkSource()
		}
		f.lastCopied, _ = rawUUID(r.ForkedFrom.MessageUUID)
		f.time, f.line = r.time, t.line
	case f.copying:
		f.err = t.endCopy()
	case t.holding && (r.kind == replyRow || r.kind == callRow):
		t.noteReplyOrigin(r)
	}
}

// noteReplyOrigin recognises the copies that --fork-session makes: they keep
// their uuids, and the replies among them name the session that asked for them.
func (t *thread) noteReplyOrigin(r *record) {
	origin := r.RequestSessionID.Text()
	if origin == "" {
		origin = r.SessionID.Text()
	}
	if origin == "" || r.IsSidechain || origin == sessionOf(t.name) {
		t.stopHolding()
		return
	}
	t.forkedFrom(origin)
	for i := range t.held {
		if t.held[i].Kind == events.PromptRecorded {
			t.held[i].Reason = reasonInherited
		}
	}
	t.release()
}

func (t *thread) forkedFrom(source string) {
	if t.fork.source != "" {
		return
	}
	t.fork.source = source
	if e := (events.Event{Kind: events.ThreadForked, Ref: source}); len(t.opening) > 0 {
		t.opening = append(t.opening, e)
	} else {
		t.emit(e)
	}
}

func (t *thread) checkSource() {
	e := events.Event{Kind: events.ReferenceChecked, ID: t.fork.source, Reason: "source", OK: t.library.sessions[t.fork.source] != nil}
	if !e.OK {
		e.Detail = "the fork holds its own copy, but only the source's transcript shows what was undone before the fork, and serves older cursors"
	}
	t.emit(e)
}

// endCopy restates the rewinds of the source that a full copy leaves behind.
func (t *thread) endCopy() error {
	f := &t.fork
	if !f.copying {
		return f.err
	}
	copies := f.copies
	f.copying, f.copies = false, map[uuid]promptIndex{}
	source := t.library.sessions[f.source]
	if source == nil || source.name == t.name {
		return nil
	}
	rewinds, err := source.storedRewinds()
	for _, rewind := range rewinds[f.lastCopied] {
		switch {
		case !rewind.continued.IsZero() && rewind.continued.Before(f.time):
			// The source had gone on, so the fork was aimed at this row.
		case rewind.doneBy.IsZero() || rewind.doneBy.After(f.time):
			t.sink.Warn(t.file, f.line, fmt.Sprintf("this fork holds prompts that the rewind at %s:%d undid; the logs do not show that the rewind came first", source.file.Path, rewind.line))
		default:
			t.inherit(rewind, source.file.Path, copies)
		}
	}
	return err
}

func (t *thread) inherit(rewind storedRewind, path string, copies map[uuid]promptIndex) {
	visible := setOf(t.histories.visible(t.top))
	var stayed []promptIndex
	for _, id := range rewind.prompts {
		if p := copies[id]; p != 0 {
			t.undo(p, events.Event{Ref: rewind.name, File: path, Line: rewind.line, Detail: "a rewind in the source, before the fork"}, true)
			if visible[p] {
				stayed = append(stayed, p)
			}
		}
	}
	for _, p := range stayed {
		t.emit(events.Event{Kind: events.HistoryStayed, ID: t.promptID(p), Line: t.promptLine(p), Reason: "fork",
			Detail: fmt.Sprintf("the fork copied every row of session %s, but not the marker of the rewind, so it goes on from the undone turn", t.fork.source)})
	}
}

func (t *thread) noteStoredRewind(name string, cut []promptIndex) {
	rewind := storedRewind{name: name, line: t.line, last: t.rows.At(t.storage.last).id}
	for _, p := range cut {
		rewind.prompts = append(rewind.prompts, t.rows.At(t.prompts.At(p).row).id)
	}
	t.fork.rewinds = append(t.fork.rewinds, rewind)
}

// noteTime dates the stored rewinds by a record that follows them.
func (f *fork) noteTime(r *record) {
	at := f.clock.read(r)
	for i := len(f.rewinds) - 1; i >= 0 && !at.IsZero() && f.rewinds[i].doneBy.IsZero(); i-- {
		f.rewinds[i].doneBy = at
	}
	for i := len(f.rewinds) - 1; i >= 0 && r.kind != absentRow && !at.IsZero() && f.rewinds[i].continued.IsZero(); i-- {
		f.rewinds[i].continued = at
	}
}

// processClock dates the cost-state row that a process writes as it exits. That
// row has no timestamp, but the session's start and its running time so far.
type processClock struct {
	// first is the first timestamp since the last exit, when elapsed had been spent.
	first   time.Time
	elapsed time.Duration
}

// read returns a time by which a record had been written, or zero.
func (c *processClock) read(r *record) time.Time {
	if len(r.TotalDuration) == 0 {
		if c.first.IsZero() {
			c.first = r.time
		}
		return r.time
	}
	start, total := c.first, time.Duration(integer(r.TotalDuration))*time.Millisecond
	if c.elapsed == 0 && len(r.StartTime) > 0 {
		start = time.UnixMilli(integer(r.StartTime))
	}
	spent := total - c.elapsed
	c.first, c.elapsed = time.Time{}, total
	if start.IsZero() || spent < 0 {
		return time.Time{}
	}
	return start.Add(spent)
}
