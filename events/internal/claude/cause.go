package claude

import (
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/loader"
	"github.com/reentry/reentry/events/logfile"
)

// Why a history changes, besides the reasons that all hosts share.
const (
	reasonUndo        = "undo"
	reasonRestart     = "restart"
	reasonOtherWriter = "other-writer"
	reasonMisplaced   = "misplaced"
	reasonRewritten   = "rewritten"
	reasonInherited   = "inherited"
)

// cause says why a history changes, in words for someone who has not opened the file.
type cause struct {
	reason, detail string
	// ifLeft and ifEntered finish the detail for an item that goes, or comes.
	ifLeft, ifEntered string
	// line is where the transcript shows it; 0 is the current record.
	line int
	// quiet has the prompts that are not said to leave, because a compaction took them out before.
	quiet map[conversation.Index]bool
}

var (
	bySummary     = cause{reason: events.ReasonSummarised, detail: "a compaction replaced it with a summary"}
	byRewind      = cause{reason: reasonUndo, detail: "the conversation was rewound"}
	byOtherWriter = cause{reason: reasonOtherWriter, detail: "two processes had the session open, and the one that wrote last went on from its own history"}
	byRewrite     = cause{reason: reasonRewritten, detail: "Claude Code wrote the conversation out again from a reply, without the prompts before it"}
)

func (c cause) forItems() conversation.Cause {
	return conversation.Cause{Reason: c.reason, Detail: c.detail, Line: c.line, Word: c.word}
}

func (c cause) word(change conversation.Change, i conversation.Index, e *events.Event) {
	switch {
	case c.quiet[i] && change == conversation.Removed:
		e.Kind = ""
	case e.MadeUp && e.Kind == events.ItemEntered:
		e.Detail = "Claude Code makes it up as it loads the session"
	case change == conversation.Moved && e.Kind == events.ItemEntered:
		e.Detail = "Claude Code sends it in another place than it has in the file"
	case e.Detail != c.detail:
	case e.Kind == events.HistoryLeft || e.Kind == events.ItemLeft:
		e.Detail += c.ifLeft
	default:
		e.Detail += c.ifEntered
	}
}

// here places a cause at the current record.
func (c cause) here() cause {
	c.line = 0
	return c
}

// confirmedAt adds the evidence of a logged request to a cause.
func (c cause) confirmedAt(line int) cause {
	proof := fmt.Sprintf("; the request to the model at line %d confirms it", line)
	c.ifLeft, c.ifEntered, c.line = c.ifLeft+proof, c.ifEntered+proof, line
	return c
}

// causeAt is a restart whose cause lies in one line, which the detail names.
func causeAt(line int, detail string) cause {
	return cause{reason: reasonRestart, detail: fmt.Sprintf(detail, line), line: line}
}

const unlessRunning = " " + logfile.Unfinished

// explain says why a loaded chain would differ from the running history.
func (h *history) explain(c loader.Chain, with loader.Rules) cause {
	log, b := h.log, &h.log.Boundary
	at := func(row loader.RowIndex, detail string) cause { return causeAt(log.Rows.Line(row), detail) }
	switch {
	case h.writers.merged:
		return byOtherWriter
	case c.Circular:
		return at(c.Broken, "the parents of the row at line %d lead in a circle, so a resume cannot reach what came before")
	case c.Skipped:
		return at(log.Skippable, "the conversation was rewound to before the compaction at line %d, but a resume reads a transcript over 5 MiB only from there on")
	case c.Broken != 0:
		return at(c.Broken, "the row at line %d names a parent that is not in the file, so a resume drops everything before it")
	case c.Relinked && h.compactions.last.undoneAt != 0:
		return h.compactedAgain()
	case c.ByHint:
		return causeAt(log.Hint.Line, "a resume follows the last-prompt row at line %d, which names the end of another branch than the one written last"+unlessRunning)
	case c.Unpreserved:
		return at(b.Row, "the compaction at line %d lists a row to keep that is not in the file, so a resume keeps none of those that it lists")
	case b.Row != 0 && b.Summary == 0:
		return at(b.Row, "the compaction at line %d has no summary after it, so a resume has nothing in place of what it removed"+unlessRunning)
	case b.Row != 0 && len(log.Rows.ItemsOf(b.Summary)) == 0:
		return at(b.Summary, "the summary at line %d is blank, so a resume has nothing in place of what the compaction removed")
	case with.ByTime && log.Newest != log.Last:
		return h.newestWins()
	case !with.FollowsHints && log.Hint.Pinned:
		return causeAt(log.Hint.Line, "this release does not read the marker of the rewind at line %d")
	case !with.KeepsPreserved && b.Anchor != 0:
		return at(b.Row, "this release does not know that the compaction at line %d keeps some rows word for word")
	case c.Relinked && h.compactions.preservedCut:
		return at(b.Row, "the rewind to the summary cut off what the compaction at line %d keeps word for word, but a resume puts that back")
	default:
		return at(log.Last, "a resume loads only the last row, at line %d, and the rows that lead to it")
	}
}

// compactedAgain explains what a loader does after a rewind behind the last boundary.
func (h *history) compactedAgain() cause {
	line := h.log.Rows.Line(h.log.Boundary.Row)
	return cause{
		reason: reasonRestart, line: line,
		detail:    fmt.Sprintf("the rewind at line %d went back to before the compaction at line %d, but a resume still applies that compaction", h.compactions.last.undoneAt, line),
		ifLeft:    ", and gives the model its summary in place of the prompt",
		ifEntered: ", which kept the prompt word for word",
	}
}

func (h *history) newestWins() cause {
	return causeAt(h.log.Rows.Line(h.log.Newest), "this release resumes from the row with the newest timestamp, at line %d, although later rows follow it")
}

// resumedElsewhere explains rows that go on from a branch which a rewind had left.
func (h *history) resumedElsewhere() cause {
	if h.compactions.last.undoneAt != 0 {
		return h.compactedAgain()
	}
	return cause{reason: reasonRestart, detail: "Claude Code resumed on the branch that the rewind had left"}
}
