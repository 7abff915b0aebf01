package pi

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/paged"
	"github.com/reentry/reentry/events/internal/pi/format"
	"github.com/reentry/reentry/events/internal/pi/loader"
)

const reasonUndo = "undo"

// branches follows the running agent through the tree of rows.
type branches struct {
	out   *output
	talk  *conversation.Conversation
	tree  *loader.Tree
	turns *turns
	pairs *pairs

	// after holds the moment that follows each row of the tree.
	after paged.List[loader.Index, moment]
	// leaf is the row that the agent is at.
	leaf loader.Index
}

type moment struct {
	conversation.Point
	// row is the row itself, or the first of its id.
	row loader.Index
}

// add makes a row the leaf, once all that it does has been told to the conversation.
func (b *branches) add(row loader.Row) {
	b.leaf = b.tree.Add(row)
	b.after.Add(moment{b.talk.Now(), b.leaf})
}

// addRepeat stores a row that repeats the id of an earlier one. The agent stays where it is.
func (b *branches) addRepeat(row loader.Row, earlier loader.Index) {
	b.tree.Add(row)
	b.after.Add(*b.after.At(earlier))
}

// parentOf returns the row that a new one follows. A parent that the file lacks is damage
// and no move, so the agent is taken to have gone on from where it was.
func (b *branches) parentOf(row *loader.Row) loader.Index {
	parent := b.tree.Written(row.ParentID)
	if parent == 0 && row.NeedsParent() {
		return b.leaf
	}
	return b.after.At(parent).row
}

// goTo moves to the row that a new one follows, and says what that move was.
func (b *branches) goTo(row *loader.Row) {
	if row.Follows == b.leaf {
		return
	}
	target := b.after.At(row.Follows).Point
	abandoned, regained := b.talk.Contexts.Difference(b.talk.Now().Branch, target.Branch)
	cause := conversation.Cause{Reason: reasonUndo, Detail: fmt.Sprintf("the session went on from line %d", max(1, b.tree.At(row.Follows).Line))}
	prompts := b.talk.Items.Prompts(abandoned)
	switch {
	case len(prompts) == 0:
		b.talk.SetBranch(target.Branch)
		b.talk.Redo(regained)
		cause.Word = discardLosses
	case b.resumesTurn(row) && len(b.talk.Items.Prompts(regained)) > 0:
		b.reportSecondWriter(row)
		b.talk.SetBranch(target.Branch)
		b.talk.Redo(regained)
		cause = conversation.Cause{Reason: "second-writer", Detail: "another process went on with its own turn, from a copy that lacked it"}
	default:
		b.undo(row, target.Branch)
		if row.Kind == format.Answer {
			b.reportRetained(prompts[len(prompts)-1:], "process", "an answer that was under way was written after the move")
		}
	}
	b.talk.Move(target.Context, cause)
	if row.Kind != format.Result {
		b.pairs.checkEnd(conversation.Cause{Reason: reasonUndo, Detail: "the session went back to between the call and its result, so the model is told that it failed"})
	}
}

// discardLosses is for a side branch with no prompt, such as a message that a gateway wrote during a turn.
func discardLosses(change conversation.Change, _ conversation.Index, e *events.Event) {
	if change == conversation.Lost || change == conversation.Uncovered {
		e.Reason = events.ReasonDiscarded
	}
}

// undo goes to another branch as the user's wish. The row that shows the move also stores it.
func (b *branches) undo(row *loader.Row, branch conversation.Context) []conversation.Index {
	b.turns.end(false)
	undone := b.talk.Rewind(branch, events.Event{Ref: row.ID})
	b.out.send(events.Event{Kind: events.UndoStored, ID: row.ID})
	return undone
}

// resumesTurn reports whether a row is the next step of a turn that was waiting for it.
func (b *branches) resumesTurn(row *loader.Row) bool {
	parent := b.tree.At(row.Follows).Kind
	return row.Kind == format.Result || row.Kind == format.Answer && (parent == format.Prompt || parent == format.Result)
}

// reportSecondWriter gives lines as ordinals: the last one written, and the one that the
// writer of a row took itself to be writing.
func (b *branches) reportSecondWriter(row *loader.Row) {
	last := b.tree.At(b.leaf).Line
	b.out.send(events.Event{Kind: events.LogAppended, ID: b.out.thread, Ordinal: last, Line: last})
	b.out.send(events.Event{
		Kind: events.LogAppended, ID: b.out.thread, Ordinal: b.tree.At(row.Follows).Line + 1,
		Detail: "the row answers a prompt on another branch, so two turns ran at once",
	})
}

func (b *branches) reportRetained(prompts []conversation.Index, source, detail string) {
	for _, i := range prompts {
		b.out.send(events.Event{Kind: events.SourceRetains, ID: b.talk.Items.ID(i), Reason: source, Detail: detail})
	}
}

// edit applies a row that leaves another out. One that rewords it shows only in the forecast.
func (b *branches) edit(row *loader.Row) {
	if row.Replacement == nil {
		b.talk.Omit(b.tree.At(b.tree.Written(row.Target)).Items, row.ID, conversation.Cause{Reason: "edit", Detail: "an edit of the context leaves it out"})
	}
}

// compact applies a compaction, whose one item is its summary.
func (b *branches) compact(row *loader.Row, record *format.Row) {
	kept, found := b.keptBy(row, row.Follows)
	if !found && row.Follows != b.leaf {
		if keptOfOld, found := b.keptBy(row, b.leaf); found {
			b.replace(row, record, keptOfOld)
			b.carryOver(row, kept)
			return
		}
	}
	b.goTo(row)
	if !found {
		b.out.send(events.Event{
			Kind: events.ReferenceChecked, ID: row.Target, Reason: "row",
			Detail: "the compaction keeps the rows from this one on, and it is not above the compaction, so none is kept",
		})
	}
	b.replace(row, record, kept)
}

// keptBy returns the context that a compaction leaves if it follows a row, and whether its first kept row is there.
func (b *branches) keptBy(compaction *loader.Row, parent loader.Index) ([]conversation.Index, bool) {
	loaded, found := loader.Rebuild(func(yield func(*loader.Row) bool) {
		if yield(compaction) {
			b.tree.Running(parent)(yield)
		}
	}, "")
	return loaded.Items(), found
}

func (b *branches) replace(row *loader.Row, record *format.Row, next []conversation.Index) {
	compaction := conversation.Compaction{ID: row.ID, Next: b.talk.Contexts.Append(0, next...), StandIn: row.Items[0]}
	cause := conversation.Cause{Reason: "compaction"}
	switch history, anything := record.Summarises(); {
	case !anything:
		compaction.StandIn, cause.Detail = 0, "the summary that replaced it is empty"
	case !history:
		compaction.Except = b.nearest(func(above *loader.Row) bool { return above.Kind == format.Compaction }).Items
		cause.Detail = "a compaction that split a turn dropped the summary of all that came before"
	}
	compacted := events.Event{Kind: events.ContextCompacted, ID: row.ID}
	if b.nearest(func(above *loader.Row) bool { return above.Kind != format.Setting }).Kind == format.Compaction {
		compacted.Reason = "manual" // pi compacts by itself only after an answer.
	}
	b.out.emit(&compacted)
	b.talk.Compact(compaction, cause)
	b.pairs.check(next, conversation.Cause{Reason: "compaction", Detail: "the compaction cut between them"})
}

// nearest returns the first row from the leaf upwards that matches, or an empty one.
func (b *branches) nearest(matches func(*loader.Row) bool) *loader.Row {
	for row := range b.tree.Running(b.leaf) {
		if matches(row) {
			return row
		}
	}
	return &loader.Row{}
}

// carryOver is for a compaction that was made on one branch and written on another, because
// the user moved while it ran. Its summary then holds what the move undid.
func (b *branches) carryOver(row *loader.Row, next []conversation.Index) {
	undone := b.undo(row, b.talk.Contexts.Append(b.after.At(row.Follows).Branch, row.Items...))
	summarised := slices.DeleteFunc(b.talk.Items.Prompts(undone), func(i conversation.Index) bool { return !b.talk.Covered(i) })
	cause := conversation.Cause{Reason: reasonUndo, Detail: "the session moved while it was being compacted, and the summary is of the branch that it left"}
	b.talk.Move(b.talk.Contexts.Append(0, next...), cause)
	b.talk.ReportStayed(undone, row.ID, cause)
	b.reportRetained(summarised, "compacted-history", cause.Detail)
}
