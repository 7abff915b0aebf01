package claude

import (
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/loader"
	"github.com/reentry/reentry/events/internal/paged"
)

// A step is a run of rows that a resume loads together: a prompt, or one reply with
// its results, and the context that Claude Code adds after either. To go back to any
// of those rows is to go back to the end of the step.
type step struct {
	conversation.Point
	stage
	// message is the key of the step's reply, or 0.
	message uint64
}

// A stage is the steps from one prompt or compaction to the next. A branch within a
// stage gives up no prompt.
type stage struct {
	// compactions counts those that the file had when the stage's history was laid out.
	compactions int32
	// prompt is the latest one that the model has, if any.
	prompt conversation.Index
}

type stepIndex int32

// steps remembers, for each row, the history of the process that wrote it.
type steps struct {
	list  paged.List[stepIndex, step]
	byRow paged.List[loader.RowIndex, stepIndex]
	// root is the step of a row with no parent, and current that of the running process.
	root, current stepIndex
}

func (s *steps) at(i stepIndex) *step { return s.list.At(i) }

func (s *steps) now() *step { return s.list.At(s.current) }

func (s *steps) of(row loader.RowIndex) stepIndex {
	if row == 0 || row > s.byRow.Last() {
		return s.root
	}
	return *s.byRow.At(row)
}

func (s *steps) assign(row loader.RowIndex, i stepIndex) {
	for s.byRow.Last() < row {
		s.byRow.Add(s.root)
	}
	*s.byRow.At(row) = i
}

// after begins a step that has the history of another.
func (s *steps) after(i stepIndex) stepIndex {
	return s.list.Add(step{Point: s.at(i).Point, stage: s.at(i).stage})
}

// inStage reports whether a step is in the stage of the running process.
func (s *steps) inStage(i stepIndex) bool { return s.at(i).stage == s.now().stage }
