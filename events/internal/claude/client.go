package claude

import (
	"errors"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/logfile"
)

// clientView is what streams add to the transcript of a session: the answers
// that only the client got. A nil view has none.
type clientView struct {
	answers []events.Event
	// acknowledged finds the answer to a rewind by the prompt that it cut at.
	acknowledged map[string]int
}

func (v *clientView) add(e events.Event) {
	if e.Kind == events.UndoAcknowledged {
		v.acknowledged[e.ID] = len(v.answers)
	}
	v.answers = append(v.answers, e)
}

func (v *clientView) refusedCursors() []events.Event {
	var refused []events.Event
	for i := 0; v != nil && i < len(v.answers); i++ {
		if v.answers[i].Kind == events.CursorUsed {
			refused = append(refused, v.answers[i])
		}
	}
	return refused
}

func (l *library) readClientViews() (map[string]*clientView, error) {
	views := map[string]*clientView{}
	var errs []error
	for _, f := range l.streams {
		errs = append(errs, scanStream(f, logfile.Discard{}, func(session string, line int, r *format.StreamRecord) {
			if views[session] == nil {
				views[session] = &clientView{acknowledged: map[string]int{}}
			}
			if e := r.Answer(); e.Kind != "" {
				e.File, e.Line = f.Path, line
				views[session].add(e)
			}
		}))
	}
	return views, errors.Join(errs...)
}

// clientView leaves a stream that cannot be read to the unit of the streams.
func (l *library) clientView(session string) *clientView {
	views, _ := l.clientViews()
	return views[session]
}

// acknowledge reports the client's answer to a stored rewind, if a stream has it.
func (v *clientView) acknowledge(out *output, name string) {
	if v == nil {
		return
	}
	if i, ok := v.acknowledged[name]; ok {
		out.emit(v.answers[i])
	}
}

// reportRest reports the answers that no row of the transcript matched.
func (v *clientView) reportRest(t *thread) {
	if v == nil {
		return
	}
	stored := map[string]bool{}
	for _, rewind := range t.fork.rewinds {
		stored[rewind.name] = true
	}
	for _, e := range v.answers {
		switch {
		case e.Kind == events.CursorUsed, e.Kind == events.UndoAcknowledged && stored[e.ID]:
		case e.Kind == events.UndoAcknowledged:
			reportUnstoredRewind(&t.history, e)
		default:
			t.out.emit(e)
		}
	}
}

// reportUnstoredRewind takes a rewind that was acknowledged but left no marker.
// The next prompt may still have stored it, by its parent.
func reportUnstoredRewind(h *history, answer events.Event) {
	target := h.log.Rows.At(h.log.Rows.Find(format.IDOf(answer.ID)))
	if !target.Kind.IsPrompt() {
		return // The transcript does not reach that far.
	}
	if !h.Undone(target.First) {
		h.undoInVain([]conversation.Index{target.First}, events.Event{Ref: answer.ID, File: answer.File, Line: answer.Line},
			reasonRestart, "Claude Code reported the rewind as done, but the transcript has no record of it")
	}
	h.out.emit(answer)
}
