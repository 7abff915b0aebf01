package claude

import "github.com/reentry/reentry/events"

// checkSaved passes on the host's cursor events, and checks the cursors that it
// still relies on and those that a stream shows Claude Code refusing.
func (r *resolver) checkSaved(client *clientView) error {
	saved := r.library.cursors[r.out.thread]
	// relied finds the event that decides when a cursor must resolve.
	relied := map[string]*events.Event{}
	for i, e := range saved {
		r.out.emit(e)
		switch earlier := relied[e.ID]; {
		case e.Kind == events.CursorReleased:
			delete(relied, e.ID)
		case e.Kind == events.CursorSaved, e.Kind == events.CursorUsed && (earlier == nil || earlier.Kind == events.CursorUsed):
			relied[e.ID] = &saved[i]
		}
	}
	for _, refusal := range client.refusedCursors() {
		delete(relied, refusal.ID)
		if err := r.reportRefusal(refusal); err != nil {
			return err
		}
	}
	for i, e := range saved {
		if relied[e.ID] != &saved[i] {
			continue
		}
		checked, err := r.checkRelied(e)
		if err != nil {
			return err
		}
		r.out.emit(checked)
	}
	return nil
}

// checkRelied checks a saved cursor as of now, and one that was only used as of then.
func (r *resolver) checkRelied(e events.Event) (events.Event, error) {
	if row := r.find(e.ID); row != 0 && e.Kind == events.CursorUsed && !e.Time.IsZero() {
		if _, since := r.hiddenSince(row); since.time.After(e.Time) {
			return events.Event{Kind: events.CursorChecked, ID: e.ID, OK: true, File: e.File, Line: e.Line, Time: e.Time}, nil
		}
	}
	return r.check(e)
}

func (r *resolver) reportRefusal(used events.Event) error {
	checked, err := r.check(used)
	if err != nil {
		return err
	}
	if checked.OK {
		checked.OK, checked.Reason, checked.Detail = false, reasonUnknown, "it did not then, though it does in the transcript as that is now"
	} else if r.history == nil && checked.Ref == "" {
		checked.Reason, checked.Detail = reasonUnknown, "add the session's transcript to learn why"
	}
	used.Detail = "Claude Code refused to resume there"
	r.out.emit(used)
	r.out.emit(checked)
	return nil
}
