package claude

import (
	"cmp"
	"fmt"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// fork is what a thread knows of the session that it was copied from, and what
// copies of this thread need to know of it.
type fork struct {
	source string
	// copying holds while rows carry forkedFrom. lastCopied is the latest one's uuid
	// in the source, and the last row of a copy is stamped with the time of the fork.
	copying    bool
	lastCopied format.ID
	madeAt     moment
	// copies finds the copied prompts by their uuids in the source.
	copies map[format.ID]conversation.Index
	err    error

	rewinds []storedRewind
	clock   processClock
}

// storedRewind is a rewind that only a last-prompt row records, until the next
// prompt does. The SDK's fork does not copy that row.
type storedRewind struct {
	name    string
	line    int
	last    format.ID
	prompts []format.ID
	// The row has no time. It was written by doneBy, and the conversation went on
	// at continued. Either is zero if the file does not say.
	doneBy, continued time.Time
}

// noteOrigin finds out whether a new row is a copy, and of which session.
func (f *fork) noteOrigin(t *thread, r *format.Record) {
	switch {
	case r.ForkedFrom != nil && (f.copying || f.source == ""):
		if !f.copying {
			f.beginCopy(t, r.ForkedFrom.SessionID.Text())
		}
		f.lastCopied, f.madeAt = format.RawID(r.ForkedFrom.MessageUUID), t.out.moment
	case f.copying:
		f.err = f.endCopy(t)
	case t.out.awaitsOrigin && r.Kind.IsModel():
		// The copies that --fork-session makes keep their uuids, and the replies among
		// them name the session that asked for them.
		origin := cmp.Or(r.RequestSessionID.Text(), r.SessionID.Text())
		if origin == "" || r.IsSidechain || origin == sessionOf(t.out.thread) {
			t.out.knowOrigin()
			return
		}
		f.setSource(&t.out, origin)
		t.out.markInherited()
	}
}

func (f *fork) setSource(out *output, source string) {
	if f.source == "" {
		f.source = source
		out.open(events.Event{Kind: events.ThreadForked, Ref: source})
	}
}

func (f *fork) beginCopy(t *thread, source string) {
	f.copying, f.copies = true, map[format.ID]conversation.Index{}
	f.setSource(&t.out, source)
	t.out.knowOrigin()
	e := events.Event{Kind: events.ReferenceChecked, ID: source, Reason: "source", OK: t.library.sessions[source] != nil}
	if !e.OK {
		e.Detail = "the fork holds its own copy, but only the source's transcript shows what was undone before the fork, and serves older cursors"
	}
	t.out.emit(e)
}

// noteCopy takes the prompt in the row that was just copied.
func (f *fork) noteCopy(prompt conversation.Index) {
	if f.copying {
		f.copies[f.lastCopied] = prompt
	}
}

// endCopy restates the rewinds of the source that a full copy leaves behind.
func (f *fork) endCopy(t *thread) error {
	source, wasCopying := t.library.sessions[f.source], f.copying
	f.copying = false
	if !wasCopying || source == nil || source.name == t.out.thread {
		return f.err
	}
	rewinds, err := source.storedRewinds()
	for _, rewind := range rewinds[f.lastCopied] {
		switch {
		case !rewind.continued.IsZero() && rewind.continued.Before(f.madeAt.time):
			// The source had gone on, so the fork was aimed at this row.
		case rewind.doneBy.IsZero() || rewind.doneBy.After(f.madeAt.time):
			t.sink.Warn(t.out.file, f.madeAt.line, fmt.Sprintf("this fork holds prompts that the rewind at %s:%d undid; the logs do not show that the rewind came first", source.file.Path, rewind.line))
		default:
			f.restate(&t.history, rewind, source.file.Path)
		}
	}
	return err
}

func (f *fork) restate(h *history, rewind storedRewind, path string) {
	var prompts []conversation.Index
	for _, id := range rewind.prompts {
		if f.copies[id] != 0 {
			prompts = append(prompts, f.copies[id])
		}
	}
	h.undoInVain(prompts, events.Event{Ref: rewind.name, File: path, Line: rewind.line, Detail: "a rewind in the source, before the fork"}, "fork",
		fmt.Sprintf("the fork copied every row of session %s, but not the marker of the rewind, so it goes on from the undone turn", f.source))
}

// inheritFromSession gives a fork subagent what its session had at a row. Its own file only points there.
func (f *fork) inheritFromSession(t *thread, row format.ID) {
	h, name := &t.history, sessionOf(t.out.thread)
	session := t.library.sessions[name]
	if h.Items.Last() != 0 || !t.session.subagent {
		return
	}
	f.setSource(&t.out, name)
	if session == nil {
		t.sink.Warn(t.out.file, t.out.line, "this subagent began with the conversation of its session, whose transcript is not among the inputs")
		return
	}
	contexts, err := session.forkContexts()
	inherited, found := contexts[row]
	f.err = err
	if !found && err == nil {
		t.out.emit(events.Event{Kind: events.ReferenceChecked, ID: row.String(), Reason: "base",
			Detail: "this subagent began with the conversation of its session up to that row, and the session's transcript lacks it"})
	}
	h.steps.root = h.steps.after(h.steps.root)
	h.steps.current = h.steps.root
	for _, item := range inherited {
		item.Inherited = true
		if item.Kind == events.Prompt {
			item.Text = item.Place.String()
		}
		t.log.Inherited = append(t.log.Inherited, h.record(h.steps.root, item))
	}
}

func (f *fork) noteStoredRewind(h *history, name string, abandoned []conversation.Index) {
	rewind := storedRewind{name: name, line: h.out.line, last: h.log.Rows.At(h.log.Last).ID}
	for _, p := range h.Items.Prompts(abandoned) {
		rewind.prompts = append(rewind.prompts, format.IDOf(h.Items.ID(p)))
	}
	f.rewinds = append(f.rewinds, rewind)
}

// noteTime dates the stored rewinds by a record that follows them.
func (f *fork) noteTime(r *format.Record) {
	at := f.clock.read(r)
	for i := len(f.rewinds) - 1; i >= 0 && !at.IsZero() && f.rewinds[i].doneBy.IsZero(); i-- {
		f.rewinds[i].doneBy = at
	}
	for i := len(f.rewinds) - 1; i >= 0 && r.Kind != format.NoRow && !at.IsZero() && f.rewinds[i].continued.IsZero(); i-- {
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
func (c *processClock) read(r *format.Record) time.Time {
	if len(r.TotalDuration) == 0 {
		if c.first.IsZero() {
			c.first = r.Time
		}
		return r.Time
	}
	start, total := c.first, time.Duration(format.Integer(r.TotalDuration))*time.Millisecond
	if c.elapsed == 0 && len(r.StartTime) > 0 {
		start = time.UnixMilli(format.Integer(r.StartTime))
	}
	spent := total - c.elapsed
	c.first, c.elapsed = time.Time{}, total
	if start.IsZero() || spent < 0 {
		return time.Time{}
	}
	return start.Add(spent)
}
