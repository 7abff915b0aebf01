package claude

import (
	"errors"

	"github.com/reentry/reentry/events"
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
		errs = append(errs, scanStream(f, logfile.Discard{}, func(session string, line int, r *streamRecord) {
			if views[session] == nil {
				views[session] = &clientView{acknowledged: map[string]int{}}
			}
			if e, ok := r.answer(); ok {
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
func (t *thread) acknowledge(name string) {
	if t.client == nil {
		return
	}
	if i, ok := t.client.acknowledged[name]; ok {
		t.emit(t.client.answers[i])
	}
}

// reportClientRewinds reports the answers that no row of the transcript matched.
func (t *thread) reportClientRewinds() {
	if t.client == nil {
		return
	}
	stored := map[string]bool{}
	for _, rewind := range t.fork.rewinds {
		stored[rewind.name] = true
	}
	for _, e := range t.client.answers {
		switch {
		case e.Kind == events.CursorUsed, e.Kind == events.UndoAcknowledged && stored[e.ID]:
		case e.Kind == events.UndoAcknowledged:
			t.reportUnstoredRewind(e)
		default:
			t.emit(e)
		}
	}
}

// reportUnstoredRewind takes a rewind that was acknowledged but left no marker.
// The next prompt may still have stored it, by its parent.
func (t *thread) reportUnstoredRewind(answer events.Event) {
	target := t.rows.find(uuidOf(answer.ID))
	p := t.promptAt(target)
	if p == 0 {
		return // The transcript does not reach that far.
	}
	if !t.prompts.At(p).undone {
		t.undo(p, events.Event{Ref: answer.ID, File: answer.File, Line: answer.Line}, true)
		t.emit(events.Event{Kind: events.HistoryStayed, ID: t.promptID(p), Line: t.rows.line(target), Reason: reasonRestart,
			Detail: "Claude Code reported the rewind as done, but the transcript has no record of it"})
	}
	t.emit(answer)
}
