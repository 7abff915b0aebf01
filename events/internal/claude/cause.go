package claude

import (
	"fmt"

	"github.com/reentry/reentry/events"
)

// Why a history changes, besides the reasons that all hosts share.
const (
	reasonUndo        = "undo"
	reasonRestart     = "restart"
	reasonOtherWriter = "other-writer"
	reasonRewritten   = "rewritten"
	reasonInherited   = "inherited"
)

// cause says why a history changes, in words for someone who has not opened the file.
type cause struct {
	reason, detail string
	// ifLeft and ifEntered finish the detail for a prompt that goes, or comes.
	ifLeft, ifEntered string
	// line is where the transcript shows it; 0 is the current record.
	line int
}

var (
	bySummary     = cause{reason: events.ReasonSummarised, detail: "a compaction replaced it with a summary"}
	byRewind      = cause{reason: reasonUndo, detail: "the conversation was rewound"}
	byOtherWriter = cause{reason: reasonOtherWriter, detail: "two processes had the session open, and the one that wrote last went on from its own history"}
	byRewrite     = cause{reason: reasonRewritten, detail: "Claude Code wrote the conversation out again from a reply, without the prompts before it"}
)

// restartAt is a cause that lies in one line, which the detail names.
func restartAt(line int, detail string) cause {
	return cause{reason: reasonRestart, detail: fmt.Sprintf(detail, line), line: line}
}

// explain says why a restored chain would differ from the running history.
func (t *thread) explain(c chain, with rules) cause {
	s, b := &t.storage, &t.storage.boundary
	boundaryLine := t.rows.line(b.row)
	switch {
	case c.circular:
		return restartAt(t.rows.line(c.broken), "the parents of the row at line %d lead in a circle, so a resume cannot reach what came before")
	case c.skipped:
		return restartAt(t.rows.line(s.skippable), "the conversation was rewound to before the compaction at line %d, but a resume reads a transcript over 5 MiB only from there on")
	case c.broken != 0:
		return restartAt(t.rows.line(c.broken), "the row at line %d names a parent that is not in the file, so a resume drops everything before it")
	case c.relinked && b.undoneAt != 0:
		return t.compactedAgain()
	case c.byHint:
		return t.staleHint()
	case c.unpreserved:
		return restartAt(boundaryLine, "the compaction at line %d lists a row to keep that is not in the file, so a resume keeps none of those that it lists")
	case b.lacksSummary():
		return restartAt(boundaryLine, "the compaction at line %d has no summary after it, so a resume has nothing in place of what it removed"+unlessRunning)
	case with.byTime && s.newest != s.last:
		return t.newestWins()
	case with.byTime && s.pinned:
		return restartAt(s.hintLine, "this release does not read the marker of the rewind at line %d")
	case with.byTime && b.anchor != 0:
		return restartAt(boundaryLine, "this release does not know that the compaction at line %d keeps some rows word for word")
	case c.relinked && t.requests.preservedCut:
		return t.preservedAgain()
	default:
		return restartAt(t.rows.line(s.last), "a resume loads only the last row, at line %d, and the rows that lead to it")
	}
}

const unlessRunning = " (if the session is still being written, check again)"

// compactedAgain explains what a loader does after a rewind behind the last boundary.
func (t *thread) compactedAgain() cause {
	b := &t.storage.boundary
	line := t.rows.line(b.row)
	return cause{
		reason: reasonRestart, line: line,
		detail:    fmt.Sprintf("the rewind at line %d went back to before the compaction at line %d, but a resume still applies that compaction", b.undoneAt, line),
		ifLeft:    ", and gives the model its summary in place of the prompt",
		ifEntered: ", which kept the prompt word for word",
	}
}

// preservedAgain explains what a loader does after a rewind to the summary.
func (t *thread) preservedAgain() cause {
	return restartAt(t.rows.line(t.storage.boundary.row),
		"the rewind to the summary cut off what the compaction at line %d keeps word for word, but a resume puts that back")
}

func (t *thread) staleHint() cause {
	return restartAt(t.storage.hintLine,
		"a resume follows the last-prompt row at line %d, which names the end of another branch than the one written last"+unlessRunning)
}

func (t *thread) newestWins() cause {
	return restartAt(t.rows.line(t.storage.newest), "this release resumes from the row with the newest timestamp, at line %d, although later rows follow it")
}

// resumedElsewhere explains rows that go on from a branch which a rewind had left.
func (t *thread) resumedElsewhere() cause {
	if t.storage.boundary.undoneAt != 0 {
		return t.compactedAgain()
	}
	return cause{reason: reasonRestart, detail: "Claude Code resumed on the branch that the rewind had left"}
}

// confirmedAt adds the evidence of a logged request to a cause.
func (c cause) confirmedAt(line int) cause {
	proof := fmt.Sprintf("; the request to the model at line %d confirms it", line)
	c.ifLeft, c.ifEntered, c.line = c.ifLeft+proof, c.ifEntered+proof, line
	return c
}
