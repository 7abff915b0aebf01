package codex

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// lineage keeps the states that the files of a thread go back to.
type lineage struct {
	*library
	// wanted holds, for each rollout, the ordinals at which later ones cut it, in order.
	wanted map[string][]int
	saved  map[cut]*snapshot
	// needed holds the rollouts that the current one is built from.
	needed map[string]bool
	read   map[string]bool
}

func newLineage(l *library, parts []part) *lineage {
	g := &lineage{
		library: l, wanted: map[string][]int{}, saved: map[cut]*snapshot{},
		needed: map[string]bool{}, read: map[string]bool{},
	}
	for _, p := range parts {
		if base := p.meta.Base; base.Rollout != "" {
			g.wanted[base.Rollout] = append(g.wanted[base.Rollout], base.End)
		}
	}
	for _, ends := range g.wanted {
		slices.Sort(ends)
	}
	for h := parts[len(parts)-1].head; h != nil && !g.needed[h.id]; h = l.byID[h.meta.Base.Rollout] {
		g.needed[h.id] = true
	}
	return g
}

// readRollouts emits the events of a thread that has rollouts.
func (t *thread) readRollouts(l *library) error {
	parts := l.parts(t.id)
	g := newLineage(l, parts)
	first := l.threads[t.id][0]
	t.at = position{file: first.file.Path, line: 1, time: first.created}
	t.hasRollout, t.paginated, t.current = true, first.paginated, parts[len(parts)-1].id
	t.setVersion(version(first.meta.Version))
	t.start(first.meta.ForkedFrom)
	for _, h := range l.copies[t.id] {
		t.sink.Warn(h.file.Path, 0, "file skipped: it is another copy of "+l.byID[h.id].file.Path)
	}
	if current := parts[len(parts)-1]; t.options.Gate && current.paginated && current.file.Named {
		t.sink.Warn(current.file.Path, 0, "a revert starts a new file and leaves no mark in this one; name its sessions folder to see any later undo")
	}
	for _, p := range parts {
		t.inheriting = p.thread != t.id
		t.at = position{file: p.file.Path, line: 1, time: p.created}
		t.enterRollout(g, p.head)
		if err := t.readRollout(g, p); err != nil {
			return err
		}
		g.read[p.id] = true
	}
	t.inheriting = false
	return t.finish()
}

// enterRollout takes the thread to the state that a file starts from.
func (t *thread) enterRollout(g *lineage, h *head) {
	base := &snapshot{}
	if h.meta.Base.Rollout != "" {
		base = g.saved[h.meta.Base]
		t.emit(g.checkBase(h, base != nil))
	} else if source := h.meta.ForkedFrom; source != "" && !h.isRevert() && !g.has(source) && !t.inheriting {
		t.sink.Warn(h.file.Path, 0, "the source of this fork, "+source+", is not among the logs; the fork holds all that it needs")
	}
	if h.isRevert() {
		t.revert(h.id, base)
	}
	t.unrooted = base == nil || base.unrooted
}

func (g *lineage) checkBase(h *head, found bool) events.Event {
	base := h.meta.Base
	event := events.Event{Kind: events.ReferenceChecked, ID: base.Rollout, OK: found, Reason: "base"}
	if !g.needed[h.id] {
		event.Reason = "superseded"
	}
	switch target := g.byID[base.Rollout]; {
	case found:
	case target == nil:
		event.Detail = "no rollout with this id is among the logs"
	case g.read[target.id]:
		event.Detail = fmt.Sprintf("the history needs that rollout up to ordinal %d, and it ends sooner", base.End)
	default:
		event.Detail = "that rollout is not older than the one that builds on it"
	}
	return event
}

// saveUpTo keeps the thread's state for each cut of a rollout at or before an ordinal.
func (g *lineage) saveUpTo(rollout string, ordinal int, state func() *snapshot) {
	for ends := g.wanted[rollout]; len(ends) > 0 && ends[0] <= ordinal; ends = ends[1:] {
		g.saved[cut{rollout, ends[0]}] = state()
		g.wanted[rollout] = ends[1:]
	}
}
