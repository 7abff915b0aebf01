package codex

import (
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/library"
)

// lineage walks the rollouts that a thread's past runs through, and takes the thread to
// the moment that each of them starts from.
type lineage struct {
	library *library.Library
	thread  *thread
	parts   []library.Part
	bases   map[format.Cut]*base
	// cuts holds the bases that lie in each rollout.
	cuts map[string][]*base
	// needed holds the rollouts that the current one is built from, and done those that have been read.
	needed, done map[string]bool
}

func newLineage(l *library.Library, t *thread) *lineage {
	g := &lineage{
		library: l, thread: t, parts: l.Parts(t.out.thread),
		bases: map[format.Cut]*base{}, cuts: map[string][]*base{}, needed: map[string]bool{}, done: map[string]bool{},
	}
	for _, p := range g.parts {
		if cut := p.Meta.Base; cut.Rollout != "" && g.bases[cut] == nil {
			g.bases[cut] = &base{Cut: cut, ofRevert: p.IsRevert()}
			g.cuts[cut.Rollout] = append(g.cuts[cut.Rollout], g.bases[cut])
		}
	}
	for h := g.current(); h != nil && !g.needed[h.ID]; h = l.ByID[h.Meta.Base.Rollout] {
		g.needed[h.ID] = true
	}
	return g
}

// current returns the rollout that a restart reads.
func (g *lineage) current() *library.Head { return g.parts[len(g.parts)-1].Head }

// read emits the events of the thread.
func (g *lineage) read() error {
	t := g.thread
	defer t.out.flush()
	first, current := g.library.First(t.out.thread), g.current()
	t.out.at = position{file: first.File.Path, line: 1, time: first.Created}
	t.history.hasRollout, t.history.paginated, t.undos.current = true, first.Paginated, current.ID
	t.start(first.Meta)
	for _, h := range g.library.Copies[t.out.thread] {
		t.out.sink.Warn(h.File.Path, 0, "file skipped: it is another copy of "+g.library.ByID[h.ID].File.Path)
	}
	if t.options.Gate && current.Paginated && current.File.Named {
		t.out.sink.Warn(current.File.Path, 0, "a revert starts a new file and leaves no mark in this one; name its sessions folder to see any later undo")
	}
	for _, p := range g.parts {
		t.out.inheriting = p.Thread != t.out.thread
		t.out.at = position{file: p.File.Path, line: 1, time: p.Created}
		g.enter(p.Head)
		if err := newRollout(t, p, g.cuts[p.ID]).read(); err != nil {
			return err
		}
		g.done[p.ID] = true
	}
	t.out.inheriting = false
	t.merge.catchUpToClose()
	return t.forecast.run()
}

// enter takes the thread to the moment that a file starts from.
func (g *lineage) enter(h *library.Head) {
	t, from := g.thread, &moment{}
	if h.Meta.Base.Rollout != "" {
		from = g.bases[h.Meta.Base].moment()
		t.out.emit(g.checkBase(h, from != nil))
	} else if source := h.Meta.ForkedFrom; source != "" && !h.IsRevert() && !g.library.Has(source) && !t.out.inheriting {
		t.out.warn("the source of this fork, " + source + ", is not among the logs; the fork holds all that it needs")
	}
	if h.IsRevert() {
		t.forecast.leaveTurn()
		t.undos.revert(from, t.merge.catchUpToRevert(h.ID))
	} else if from != nil {
		t.turns.listed = from.listed
	}
	if from == nil {
		t.history.damage = damage{unrooted: true}
	} else {
		t.history.store.Restore(from.stored)
		t.history.damage = from.damage
	}
	if h.Meta.Base.Rollout != "" {
		g.noteDamage(h)
	}
}

func (g *lineage) checkBase(h *library.Head, found bool) events.Event {
	base := h.Meta.Base
	event := events.Event{Kind: events.ReferenceChecked, ID: base.Rollout, OK: found, Reason: "base"}
	if !g.needed[h.ID] {
		event.Reason = "superseded"
	}
	switch {
	case found:
	case g.library.ByID[base.Rollout] == nil:
		event.Detail = "no rollout with this id is among the logs"
	case g.done[base.Rollout]:
		event.Detail = fmt.Sprintf("the history needs that rollout up to ordinal %d, and it ends sooner", base.Ordinal)
	default:
		event.Detail = "that rollout is not older than the one that builds on it"
	}
	return event
}

// noteDamage says what becomes of a file whose base is not as it was left.
func (g *lineage) noteDamage(h *library.Head) {
	b, damage := g.bases[h.Meta.Base], &g.thread.history.damage
	refusal := conversation.Cause{Reason: "base", File: h.File.Path, Line: 1}
	switch {
	// Of a file that the user has picked out, the base may well exist elsewhere.
	case g.library.ByID[b.Rollout] == nil && !h.File.Named && !h.HomeHas(b.Rollout):
		refusal.Detail = "its history starts in the rollout " + b.Rollout + ", which is not among the logs"
		damage.refusal = refusal
	case b.tooShort:
		refusal.Detail = b.misfit("is shorter than")
		damage.refusal = refusal
	case b.isShifted():
		damage.drift = b.misfit("is cut at the wrong line by")
		if g.needed[h.ID] && !g.thread.out.inheriting {
			g.thread.out.sink.Warn(h.File.Path, 1, damage.drift)
		}
	}
}
