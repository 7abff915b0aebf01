package codex

import (
	"slices"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// compactions applies the compactions of a thread, and its switches to a new context window.
type compactions struct {
	out      *output
	history  *history
	turns    *turns
	notes    *notes
	retained *retained

	count int
	// at finds the line of a compaction by the history that it left.
	at map[conversation.Context]position
	// unshown is true from a compaction's record until the client is shown it, and shownAt the newest item at that time.
	unshown bool
	shownAt conversation.Index
}

func newCompactions(out *output, history *history, turns *turns, notes *notes) *compactions {
	return &compactions{
		out: out, history: history, turns: turns, notes: notes, retained: newRetained(history, turns),
		at: map[conversation.Context]position{},
	}
}

// take takes a compacted record. With migrated, it is what a migration left of an undone turn.
func (c *compactions) take(l *line, migrated bool) {
	p, talk := &l.Payload, c.history.talk
	why := words{
		reason:   reasonCompaction,
		returned: "this compaction holds it, and replaces the history before it",
		lost:     "this compaction left an empty history, with no summary",
	}
	left, told := c.retained.match(l), loader.Told(0)
	if p.Replacement == nil {
		told = loader.Untold
	}
	compaction := conversation.Compaction{StandIn: left.summary, Switch: p.StartsWindow()}
	switch {
	case len(left.items) == 0 && l.flaw == "":
	case left.summary == 0 && (format.IsBlankSummary(p.Message.Text()) || l.flaw != ""):
		// A switch has no summary, and some services write none. In front, no undo reaches the marker.
		compaction.StandIn = c.history.add(entry{})
		left.items = slices.Insert(left.items, 0, compaction.StandIn)
	case left.summary == 0:
		why.lost = "the summary of this compaction is missing from its replacement_history"
	case left.blank:
		compaction.StandIn, why.lost = 0, "the summary of this compaction is blank"
	}
	if migrated {
		why.returned = "migrating the rollout kept a compaction that was undone, and that holds the prompt"
		why.lost = "migrating the rollout kept a compaction that was undone, and emptied its history"
		if len(left.items) > 0 {
			why.lost = "migrating the rollout kept a compaction that was undone, and dropped its summary"
		}
	}
	why.uncovered = why.lost
	compaction.Next = talk.Contexts.Append(0, left.items...)
	c.at[compaction.Next], c.unshown = c.out.at, true
	if l.flaw == "" {
		c.history.store.Compact(compaction.Next, told)
		c.history.damage.drift = ""
	}
	if !c.history.beyondCut {
		c.apply(compaction, left.items, why)
		talk.Reword(left.reworded, conversation.Cause{Reason: reasonCompaction})
	}
}

// show takes the client's notice of a compaction. If no record came before it, the running
// process had the compaction, and a restart will not. It then calls settle first.
func (c *compactions) show(settle func()) {
	talk := c.history.talk
	if !c.unshown && c.shownAt != talk.Items.Last() && !c.out.inheriting {
		settle()
		marker := c.history.add(entry{})
		items := append(c.retained.newestPrompts(), marker)
		c.history.damage.drift = "the client was shown a compaction on line " + strconv.Itoa(c.out.at.line) + ", but the rollout has no compacted record for it"
		c.apply(conversation.Compaction{Next: talk.Contexts.Append(0, items...), StandIn: marker}, items, words{reason: reasonCompaction})
	}
	c.unshown, c.shownAt = false, talk.Items.Last()
}

func (c *compactions) apply(compaction conversation.Compaction, items []conversation.Index, why words) {
	open, talk := c.turns.open, c.history.talk
	compaction.ID = "compaction-" + strconv.Itoa(c.count+1)
	if len(items) > 0 {
		c.count++
	}
	event := events.Event{Kind: events.ContextCompacted, ID: compaction.ID, Turn: open.name, Process: open.process, Reason: open.compactionReason()}
	if compaction.Switch {
		event.Kind, event.Task, event.Detail = events.ContextSwitched, c.out.thread, c.notes.enterWindow()
	}
	c.notes.switching = false
	c.out.emitOwn(event)
	talk.ReportUnpaired(items, conversation.Cause{Detail: "the history that a compaction left holds only one of the two"})
	talk.Compact(compaction, c.history.cause(why))
}

// compactionReason says who wanted a compaction in the turn, or "" if the logs do not show that.
func (t openTurn) compactionReason() string {
	switch {
	case t.manual:
		return "manual"
	case t.process != "" || t.asked:
		return "auto"
	}
	return ""
}
