package claude

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// compactions follows the boundaries of a thread, and what rewinds do to the last one.
type compactions struct {
	// all says when each happened.
	all  []moment
	last compaction

	// unreported is the marker of the first compaction that the conversation lags behind, if any.
	unreported conversation.Index
	// undone counts the rewinds behind compactions, and brought the items that they brought back.
	undone, brought int

	// cutAtSummary is set from a branch at a summary row to the next reply. Only the
	// request shows whether that cut off the preserved rows, and preservedCut then says so.
	cutAtSummary, preservedCut bool
}

// compaction is the latest boundary, as the running process applied it.
type compaction struct {
	id string
	// marker stands for what was left out until the summary is read. standIn is the later of the two.
	marker, standIn conversation.Index
	kept            []loader.RowIndex
	// keepsHead is true if the beginning was preserved, and the end summarised.
	keepsHead bool
	// base is the step that the preserved rows follow, or end in if they are the head.
	// end is the step in which the compaction left the process.
	base, end stepIndex
	// summarised are the prompts that the summary stands for.
	summarised []conversation.Index

	// undoneAt is the line of the rewind that went behind it, if one did. exited says that a
	// process has ended since, and reapplied that a resume has applied it in spite of that rewind.
	undoneAt          int
	exited, reapplied bool
}

// readBoundary takes the row that starts a compaction.
func (c *compactions) readBoundary(h *history, row loader.RowIndex, r *format.Record) {
	c.catchUp(h)
	b := h.log.BoundaryIn(row, r.Compaction)
	kept, _ := b.Preserved(&h.log.Rows)
	if tip := compactedTip(&h.log.Rows, &b, kept, r); tip != 0 && !h.steps.inStage(h.steps.of(tip)) && !h.writers.takeTurns(h, h.steps.of(tip), r) {
		h.branch(tip, false)
	}
	if h.writers.merged {
		h.settle()
	}
	marker := h.Items.Add(conversation.Item{Kind: conversation.Marker, Place: conversation.Place{Line: h.out.line}})
	c.all = append(c.all, h.out.moment)
	c.last = compaction{id: h.log.Rows.Name(row), marker: marker, kept: kept, keepsHead: b.Anchor == row, base: h.steps.after(h.steps.current)}

	base, keptItems := h.steps.at(c.last.base), h.log.Rows.ItemsOf(kept...)
	base.Context, base.stage = 0, stage{compactions: int32(len(c.all))}
	if c.last.keepsHead {
		base.Context = h.Contexts.Append(0, keptItems...)
	} else {
		base.Branch = without(&h.Contexts, base.Branch, keptItems)
	}
	h.out.emit(events.Event{Kind: events.ContextCompacted, ID: c.last.id, Reason: r.Compaction.Trigger})
	c.apply(h, marker, row)
	h.lastWorked = h.steps.now().stage
}

// awaitsSummary reports whether a summary that is read now is that of the last boundary.
func (c *compactions) awaitsSummary(h *history) bool {
	return c.last.marker != 0 && c.last.standIn == c.last.marker && h.steps.current == c.last.end
}

// readSummary puts a summary in the place of the marker, behind any context that came between the two.
func (c *compactions) readSummary(h *history, row loader.RowIndex, summary conversation.Index) {
	base := h.steps.at(c.last.base)
	_, base.Context = h.Contexts.Last(base.Context)
	for i := c.last.marker + 1; i < summary; i++ {
		if h.Items.Kind(i) == events.Instruction && h.Has(i) {
			h.extend(c.last.base, i)
		}
	}
	c.apply(h, summary, h.log.Boundary.Row, row)
}

// apply lays out the history after a compaction, and gives it to the rows of the compaction itself.
func (c *compactions) apply(h *history, standIn conversation.Index, rows ...loader.RowIndex) {
	h.extend(c.last.base, standIn)
	end := c.layOutKept(h)
	h.steps.current, c.last.end, c.last.standIn = end, end, standIn
	for _, row := range rows {
		h.steps.assign(row, end)
	}
	if c.unreported == 0 {
		c.unreported = c.last.marker
	}
	if c.undone <= undoneAllowance || c.brought <= broughtAllowance {
		c.report(h)
	}
}

// layOutKept returns a new step that ends in the preserved rows. A head keeps the steps
// that it has, since to go back into it is to go behind the compaction.
func (c *compactions) layOutKept(h *history) stepIndex {
	start := h.steps.after(c.last.base)
	if c.last.keepsHead {
		return start
	}
	return h.layOut(start, c.last.kept)
}

// Each rewind behind a compaction brings the whole history back, and the next compaction
// takes it out again. Past this many such rewinds and items, a compaction is reported only
// once it has outlasted a rewind, or the file.
const (
	undoneAllowance  = 16
	broughtAllowance = 4096
)

// report tells the conversation of the compactions that it lags behind.
func (c *compactions) report(h *history) {
	if c.unreported == 0 {
		return
	}
	c.unreported = 0
	why := bySummary.forItems()
	why.Word = func(change conversation.Change, i conversation.Index, _ *events.Event) {
		if change == conversation.Covered && h.Items.Kind(i) == events.Prompt {
			c.last.summarised = append(c.last.summarised, i)
		}
	}
	h.SetBranch(h.steps.now().Branch)
	h.Compact(conversation.Compaction{ID: c.last.id, Next: h.steps.now().Context, StandIn: c.last.standIn}, why)
}

// beforeRewind reports the compactions that a rewind leaves standing, and forgets the others.
func (c *compactions) beforeRewind(h *history, abandoned []conversation.Index) {
	if slices.Contains(abandoned, c.unreported) {
		c.unreported = 0
	}
	c.report(h)
}

// noteUndone takes a rewind to a step behind the last boundary.
func (c *compactions) noteUndone(h *history, target stepIndex) {
	_, brought := h.Contexts.Part(h.Now().Context, h.steps.at(target).Context)
	c.undone, c.brought = c.undone+1, c.brought+len(brought)
	c.last.undoneAt, c.last.exited, c.last.reapplied = h.out.line, false, false
}

// mayReturn holds from a rewind behind the last boundary to the next resume.
func (c *compactions) mayReturn(h *history) bool {
	return c.last.undoneAt != 0 && !c.last.reapplied && h.log.Boundary.Anchor != 0
}

// catchUp applies a resume that no request has shown, before a compaction or a rewind builds on it.
func (c *compactions) catchUp(h *history) {
	if !c.last.exited || !c.mayReturn(h) {
		return
	}
	c.last.exited = false
	if chain := h.load(h.rules); chain.Relinked {
		c.reapply(h, chain, h.explain(chain, h.rules).here())
	}
}

// reapply reports a restart that put the rows below the last boundary under its preserved rows.
func (c *compactions) reapply(h *history, chain loader.Chain, why cause) {
	b := &h.log.Boundary
	own := cmp.Or(b.Summary, b.Row)
	below := slices.DeleteFunc(slices.Clone(chain.Rows), func(row loader.RowIndex) bool {
		return !h.log.Rows.Above(own, row) || slices.Contains(c.last.kept, row)
	})
	c.last.reapplied, c.preservedCut = true, false
	h.restartAt(h.layOut(c.layOutKept(h), below), why)
}

// compactedTip returns the end of the conversation that was compacted, which is not the
// latest row if a rewind came just before. It returns 0 if the boundary does not say.
func compactedTip(rows *loader.Tree, b *loader.Boundary, kept []loader.RowIndex, r *format.Record) loader.RowIndex {
	switch {
	case b.Anchor == b.Row:
		return 0
	case len(kept) > 0 && len(kept) >= len(b.Listed):
		return kept[len(kept)-1]
	case b.Anchor != 0:
		return 0
	}
	return rows.Find(format.RawID(r.LogicalParentUUID))
}

// without returns a context less some items near its end.
func without(contexts *conversation.Contexts, c conversation.Context, items []conversation.Index) conversation.Context {
	if len(items) == 0 {
		return c
	}
	oldest := slices.Min(items)
	var end []conversation.Index
	for i, before := range contexts.Backward(c) {
		if i < oldest {
			break
		}
		end, c = append(end, i), before
	}
	slices.Reverse(end)
	return contexts.Append(c, conversation.Without(end, items)...)
}
