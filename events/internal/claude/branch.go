package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// route is the way from the current step to another.
type route struct {
	target              stepIndex
	abandoned, regained []conversation.Index
}

func (h *history) routeTo(target stepIndex) route {
	abandoned, regained := h.Contexts.Difference(h.steps.now().Branch, h.steps.at(target).Branch)
	return route{target, abandoned, regained}
}

// follow works out what it means that a new row has this parent, and returns the step
// that the row continues. Most rewinds leave no other trace than a parent in an earlier step.
func (h *history) follow(parent loader.RowIndex, r *format.Record) stepIndex {
	s, parentKind := &h.steps, h.log.Rows.At(parent).Kind
	if parentKind == format.SummaryRow && parent != h.log.Last && r.Kind != format.ProgressRow {
		h.compactions.cutAtSummary = true
	}
	byUser := r.Kind.IsPrompt() || r.Kind == format.CommandRow
	switch target := s.of(parent); {
	case target == s.current:
	case h.rewritten[parent] && s.at(target).compactions < s.now().compactions:
		// Some releases write summarised rows out again, and then go on from that copy.
	case s.inStage(target) && (r.Kind.IsModel() || r.Kind == format.ResultRow):
	case s.inStage(target) && byUser:
		if r.Kind == format.PromptRow && parentKind != format.ProgressRow && parent != 0 {
			h.rewind(h.routeTo(target), "")
		}
	case r.Kind == format.ProgressRow || r.Kind == format.ResultRow:
		return target
	case h.writers.takeTurns(h, target, r):
	default:
		h.compactions.catchUp(h)
		return h.followElsewhere(parent, r, byUser)
	}
	return s.current
}

// followElsewhere is follow for a parent in another stage.
func (h *history) followElsewhere(parent loader.RowIndex, r *format.Record, byUser bool) stepIndex {
	switch target := h.steps.of(parent); {
	case !byUser && !r.Kind.IsModel() && (h.steps.inStage(target) || !h.resumesByTime(parent)):
		return target // Context alone does not show that the process went there.
	case h.steps.inStage(target):
	case parent == 0 && r.Kind.IsModel():
		h.settle()
		h.moveTo(target, byRewrite)
	case h.resumesByTime(parent):
		h.restartAt(target, h.newestWins().here())
	default:
		h.branch(parent, byUser)
	}
	return h.steps.current
}

func (h *history) resumesByTime(leaf loader.RowIndex) bool {
	return h.rules.ByTime && leaf == h.log.Newest && leaf != h.log.Last
}

// branch goes on from a row in another stage, which the process took for the end of the conversation.
func (h *history) branch(tip loader.RowIndex, byUser bool) {
	way := h.routeTo(h.steps.of(tip))
	returns := slices.ContainsFunc(h.Items.Prompts(way.regained), func(p conversation.Index) bool { return !h.Has(p) })
	switch {
	case returns && h.isResumePoint(way.target):
		h.restartAt(way.target, h.resumedElsewhere().here())
		h.compactions.last.reapplied = h.compactions.last.undoneAt != 0
	case returns:
		// No loader goes back to an abandoned branch, so it never was abandoned.
		h.settle()
		h.Redo(h.undos.inferred(way.regained))
		h.writers.leave(h.steps.now().stage)
		h.moveTo(way.target, byOtherWriter)
	case h.log.Rows.At(tip).Kind == format.ProgressRow && h.cutsATurn(way):
		h.settle()
		h.moveTo(way.target, cause{reason: reasonMisplaced, detail: fmt.Sprintf(
			"the row at line %d hangs under a progress row from the middle of an earlier turn, line %d, where no rewind leads", h.out.line, h.log.Rows.Line(tip))})
	case len(h.Items.Prompts(way.abandoned)) > 0, byUser && h.log.Boundary.Anchor == 0:
		h.rewind(way, "")
	}
}

// cutsATurn reports whether a route ends before the end of a turn. A user goes back to before a prompt.
func (h *history) cutsATurn(way route) bool {
	first := slices.IndexFunc(way.abandoned, func(i conversation.Index) bool { return h.Items.Kind(i) != events.Instruction })
	return first >= 0 && slices.Contains([]events.ItemKind{events.Reply, events.Reasoning, events.Call}, h.Items.Kind(way.abandoned[first]))
}

// isResumePoint reports whether a loader may start in the stage of a step.
func (h *history) isResumePoint(i stepIndex) bool {
	at, hint := h.steps.at(i).stage, h.log.Hint.Leaf
	return at == h.lastWorked || hint != 0 && at == h.steps.at(h.steps.of(hint)).stage
}

// rewind goes back because the user asked for it. stored names the undo if the host recorded one.
func (h *history) rewind(way route, stored string) {
	behind := h.hasMarker(way.abandoned)
	h.compactions.beforeRewind(h, way.abandoned)
	if h.writers.merged {
		h.settle()
	}
	undo := events.Event{Ref: stored, Detail: fmt.Sprintf("the row at line %d goes on from before it", h.out.line)}
	cut := h.Items.Prompts(way.abandoned)
	if len(cut) > 0 {
		undo.Detail = fmt.Sprintf("the conversation was rewound to before the prompt at line %d", h.Items.Line(cut[0]))
	}
	if stored == "" && len(cut) > 0 {
		undo.Ref, h.writers.givenUp = h.Items.ID(cut[0]), way.abandoned
	}
	h.SetBranch(h.steps.now().Branch)
	h.undos.note(h, h.Rewind(h.steps.at(way.target).Branch, undo), stored != "")
	if behind {
		h.compactions.noteUndone(h, way.target)
	}
	why := byRewind
	why.quiet = map[conversation.Index]bool{}
	for _, p := range cut {
		why.quiet[p] = h.Covered(p)
	}
	h.moveTo(way.target, why)
	if undo.Ref != "" {
		h.out.emit(events.Event{Kind: events.UndoStored, ID: undo.Ref})
	}
}

// undo reports items as undone on the host's own word, wherever the process is.
func (h *history) undo(items []conversation.Index, event events.Event) {
	h.undos.note(h, h.Undo(items, event), true)
}

// undoInVain reports prompts, and what the model has of their answers, as undone by a
// rewind that the transcript does not carry out.
func (h *history) undoInVain(prompts []conversation.Index, event events.Event, reason, detail string) {
	var items []conversation.Index
	for _, p := range prompts {
		items = append(items, p)
		for i := p + 1; i <= h.Items.Last() && h.Items.Kind(i) != events.Prompt; i++ {
			if h.Has(i) && h.Items.Kind(i) != events.Summary && h.Items.Kind(i) != events.Instruction {
				items = append(items, i)
			}
		}
	}
	h.undo(items, event)
	h.ReportStayed(items, "", conversation.Cause{Reason: reason, Detail: detail,
		Word: func(_ conversation.Change, i conversation.Index, e *events.Event) { e.Line = h.Items.Line(i) }})
}

// followLastRow catches a rewind after which only context was written.
func (h *history) followLastRow() {
	last := h.log.Last
	at := h.steps.of(last)
	if h.log.Rows.At(last).Kind == format.ContextRow && !h.steps.inStage(at) && !h.log.Hint.Pinned && h.steps.at(at).stage != h.lastWorked {
		h.branch(last, false)
	}
}

// undos remembers how items came to be undone.
type undos struct {
	of map[conversation.Index]undo
	// byDigest finds the latest undone prompt with a given text.
	byDigest map[string]conversation.Index
}

type undo struct {
	moment
	// stated is true if the host recorded the undo. Otherwise only the shape of the tree shows it.
	stated bool
}

func (u *undos) note(h *history, items []conversation.Index, stated bool) {
	if u.of == nil {
		u.of, u.byDigest = map[conversation.Index]undo{}, map[string]conversation.Index{}
	}
	for _, i := range items {
		u.of[i] = undo{h.out.moment, stated}
		if h.Items.Kind(i) == events.Prompt {
			u.byDigest[h.Items.At(i).Digest] = i
		}
	}
}

// inferred returns the items that the host never said were undone.
func (u *undos) inferred(items []conversation.Index) []conversation.Index {
	return slices.DeleteFunc(slices.Clone(items), func(i conversation.Index) bool { return u.of[i].stated })
}
