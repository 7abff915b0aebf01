package claude

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// history follows what the process that writes a transcript gives the model, and keeps
// the conversation in step with that.
//
// The conversation may lag behind the current step, where reporting each change at once
// would cost the whole history again and again: while two writers take turns, and while
// compactions keep being undone. settle ends the lag.
type history struct {
	*conversation.Conversation
	out   *output
	log   *loader.Log
	steps steps

	compactions compactions
	writers     writers
	undos       undos

	// version is the release that wrote the latest row, and rules are that release's.
	version string
	rules   loader.Rules
	// lastWorked is the stage of the latest prompt, reply or boundary.
	lastWorked stage
	// rewritten has the rows that were written again.
	rewritten map[loader.RowIndex]bool
}

// place returns the step that a new row belongs to, once any change of history that the
// row gives away has been reported. If that is not the current step, the row is on a
// side of the tree that the model is not on, at least so far.
func (h *history) place(parent loader.RowIndex, r *format.Record, late bool) stepIndex {
	s, dangles := &h.steps, parent != 0 && h.log.Rows.Lacks(parent)
	continues := late || r.Kind == format.BoundaryRow || !dangles && s.inStage(s.of(parent))
	// The process knows a parent that the file lacks. A late row comes after its own children.
	if !late && !dangles && r.Kind != format.BoundaryRow {
		if side := h.follow(parent, r); side != s.current {
			return side
		}
	}
	h.writers.noteRow(h, r, continues)
	message := uint64(0)
	if r.Kind.IsModel() {
		message = format.Key(r.Message.ID)
	}
	begins := r.Kind.IsPrompt() || message != 0 && message != s.now().message || dangles
	if begins && !late || s.current == s.root {
		s.current = s.after(s.current)
		s.now().message = message
	}
	return s.current
}

// maxAdopted bounds the search for the rows that were written before an ancestor of theirs.
const maxAdopted = 64

// adopt gives the step of a late row to the rows that follow it, although they were written first.
func (h *history) adopt(late loader.RowIndex) {
	rows := &h.log.Rows
	for row := rows.Last(); row > max(0, rows.Last()-maxAdopted); row-- {
		ancestor := row
		for steps := maxAdopted; steps > 0 && ancestor != late && ancestor != 0; steps-- {
			ancestor = rows.At(ancestor).Parent
		}
		if ancestor == late && h.steps.inStage(h.steps.of(row)) {
			h.steps.assign(row, h.steps.current)
		}
	}
}

// record adds a new item to a step.
func (h *history) record(to stepIndex, item conversation.Item) conversation.Index {
	var i conversation.Index
	if to == h.steps.current {
		i = h.Record(item)
	} else {
		i = h.Items.Add(item)
	}
	h.extend(to, i)
	if to == h.steps.current && item.Kind != events.Instruction && !item.MadeUp {
		h.lastWorked = h.steps.now().stage
	}
	return i
}

func (h *history) extend(to stepIndex, items ...conversation.Index) {
	s := h.steps.at(to)
	for _, i := range items {
		s.Point = h.Extend(s.Point, i)
		if h.Items.Kind(i) == events.Prompt {
			s.prompt = i
		}
	}
}

// layOut gives some rows new steps that follow a given one, and returns the last.
func (h *history) layOut(after stepIndex, rows []loader.RowIndex) stepIndex {
	previous := stepIndex(-1)
	for _, row := range rows {
		if old := h.steps.of(row); old != previous {
			after, previous = h.steps.after(after), old
			h.steps.at(after).message = h.steps.at(old).message
		}
		h.extend(after, h.log.Rows.ItemsOf(row)...)
		h.steps.assign(row, after)
	}
	return after
}

// moveTo makes a step the current one, although the user did not ask for that.
func (h *history) moveTo(target stepIndex, why cause) {
	h.steps.current = target
	h.SetBranch(h.steps.now().Branch)
	h.Move(h.steps.now().Context, why.forItems())
}

// restartAt is moveTo for a restart in the middle of the file. No row marks one. It
// matters only if it changes the history, and then later rows give it away.
func (h *history) restartAt(target stepIndex, why cause) {
	h.settle()
	h.steps.current = target
	h.SetBranch(h.steps.now().Branch)
	h.Restart(h.version, h.steps.now().Context, why.forItems())
}

// settle brings a conversation that lags up to the current step.
func (h *history) settle() {
	h.compactions.report(h)
	if h.writers.merged {
		h.writers.merged = false
		h.moveTo(h.steps.current, byOtherWriter)
	}
}

func (h *history) load(rules loader.Rules) loader.Chain { return loader.Load(h.log, &h.Items, rules) }

// prompts returns those that the model has.
func (h *history) prompts() []conversation.Index {
	return h.Items.Prompts(h.Contexts.List(h.Now().Context))
}

// noteRewritten takes a row whose uuid is already in the file.
func (h *history) noteRewritten(row loader.RowIndex, r *format.Record) {
	if r.Kind == format.HookRow {
		h.steps.assign(row, h.steps.current) // Each start of a process writes one, under the same uuid.
	}
	if h.rewritten == nil {
		h.rewritten = map[loader.RowIndex]bool{}
	}
	h.rewritten[row] = true
}

func (h *history) hasMarker(items []conversation.Index) bool {
	return slices.ContainsFunc(items, func(i conversation.Index) bool { return h.Items.Kind(i) == conversation.Marker })
}

// isAnswered reports whether the result of a call was recorded before the next prompt.
func (h *history) isAnswered(call conversation.Index) bool {
	id := h.Items.Call(call)
	for i := call + 1; i <= h.Items.Last() && h.Items.Kind(i) != events.Prompt; i++ {
		if h.Items.Kind(i) == events.Result && h.Items.Call(i) == id {
			return true
		}
	}
	return false
}
