package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// Why a cursor does not resolve.
const (
	reasonCompacted     = "compacted"
	reasonAbandoned     = "abandoned"
	reasonSourceMissing = "source-missing"
	reasonUnknown       = "unknown"
)

// resolver looks up cursors in one session.
type resolver struct {
	library *library
	options logfile.Options
	out     *output
	// thread is nil if the session's transcript is not among the inputs.
	thread *thread
	chain  chain
	// places holds each row's place in the chain, from 1, once a cursor needs it.
	places []int32
}

// place returns how many rows of the chain a cursor keeps, or 0 if it does not resolve.
func (r *resolver) place(cursor string) int {
	if r.thread == nil {
		return 0
	}
	rows := &r.thread.rows
	if r.places == nil {
		r.places = make([]int32, rows.last+1)
		for place, i := range r.chain.rows {
			r.places[i] = int32(place + 1)
		}
	}
	i := rows.find(uuidOf(cursor))
	if row := rows.at(i); r.places[i] == 0 && row.kind == resultRow && !rulesOf(r.thread.loaderVersion()).byTime {
		i = row.parent // The results of parallel calls are restored from beside the chain.
	}
	return int(r.places[i])
}

// checkSaved passes on the host's cursor events, and checks the cursors that it
// still relies on and those that a stream shows Claude Code refusing.
func (r *resolver) checkSaved(client *clientView) error {
	saved := r.library.cursors[r.out.name]
	latest := map[string]int{}
	for i, e := range saved {
		r.out.emit(e)
		switch e.Kind {
		case events.CursorSaved, events.CursorUsed:
			latest[e.ID] = i
		case events.CursorReleased:
			delete(latest, e.ID)
		}
	}
	for _, refusal := range client.refusedCursors() {
		delete(latest, refusal.ID)
		if err := r.reportRefusal(refusal); err != nil {
			return err
		}
	}
	for i, e := range saved {
		if at, ok := latest[e.ID]; ok && at == i {
			checked, err := r.check(e)
			if err != nil {
				return err
			}
			r.out.emit(checked)
		}
	}
	return nil
}

func (r *resolver) reportRefusal(used events.Event) error {
	checked, err := r.check(used)
	if err != nil {
		return err
	}
	if checked.OK {
		checked.OK, checked.Reason, checked.Detail = false, reasonUnknown, "Claude Code refused it, though it resolves in the transcript as that is now"
	} else if r.thread == nil && checked.Ref == "" {
		checked.Reason, checked.Detail = reasonUnknown, "Claude Code found no such message; add the session's transcript to learn why"
	}
	r.out.emit(used)
	r.out.emit(checked)
	return nil
}

// cut ends the closing restore at the cursor that the caller asked for.
func (r *resolver) cut() error {
	if r.options.Cursor == "" || r.options.Thread != r.out.name {
		return nil
	}
	t := r.thread
	used := events.Event{Kind: events.CursorUsed, ID: r.options.Cursor}
	used.Line = t.rows.line(t.rows.find(uuidOf(used.ID)))
	checked, err := r.check(used)
	if err != nil {
		return err
	}
	t.emit(used)
	t.emit(checked)
	if !checked.OK {
		return nil
	}
	cut := t.promptsIn(r.chain.rows[r.place(used.ID):])
	for _, p := range cut {
		t.undo(p, events.Event{Ref: used.ID, Line: used.Line}, true)
	}
	t.change(cut, nil, cause{reasonUndo, "it comes after the cursor", used.Line})
	return nil
}

// check returns the cursor.checked event for a cursor event.
func (r *resolver) check(cursor events.Event) (events.Event, error) {
	e := events.Event{Kind: events.CursorChecked, ID: cursor.ID, File: cursor.File, Line: cursor.Line, Time: cursor.Time}
	if e.OK = r.place(cursor.ID) > 0; e.OK {
		return e, nil
	}
	if r.thread != nil {
		if i := r.thread.rows.find(uuidOf(cursor.ID)); i != 0 {
			e.Reason, e.Detail = r.whyHidden(i)
			r.offer(&e, r.out.name, cursor.ID)
			return e, nil
		}
	}
	err := r.lookElsewhere(&e)
	return e, err
}

// whyHidden explains a row that is in the file, but not in the restored chain.
func (r *resolver) whyHidden(i rowIndex) (reason, detail string) {
	t := r.thread
	line, boundaryLine := t.rows.line(i), t.rows.line(t.storage.boundary.row)
	undone := t.prompts.at(t.histories.at(t.rows.at(i).step).prompt).undone
	compacted := len(r.chain.rows) > 0 && t.rows.at(r.chain.rows[0]).kind == boundaryRow
	if compacted {
		boundaryLine = t.rows.line(r.chain.rows[0])
	}
	switch {
	case undone:
	case compacted && line < boundaryLine:
		return reasonCompacted, fmt.Sprintf("its row, at line %d of the transcript, is behind the compaction at line %d, and a resume loads only what follows that", line, boundaryLine)
	case r.chain.broken != 0 && line < t.rows.line(r.chain.broken):
		return reasonUnknown, fmt.Sprintf("its row, at line %d of the transcript, is cut off by a break in the chain of parents at line %d", line, t.rows.line(r.chain.broken))
	}
	return reasonAbandoned, fmt.Sprintf("its row, at line %d of the transcript, is on an abandoned branch, and a resume loads only the current one", line)
}

// offer names this resolver's session as one that can serve a cursor. The SDK can
// fork a session at any row of its file.
func (r *resolver) offer(e *events.Event, session, cursor string) {
	route := "fork"
	if r.place(cursor) > 0 {
		route = "resume"
	}
	e.Ref, e.Attrs = session, map[string]any{"cursor": cursor, "route": route}
}

// lookElsewhere explains a cursor that names no row of this session.
func (r *resolver) lookElsewhere(e *events.Event) error {
	family := r.library.lineageFor(r.options)
	places := family.placesOf(e.ID)
	if len(places) == 0 && family.err != nil {
		return fmt.Errorf("looking for cursor %s: %w", e.ID, family.err)
	}
	own := slices.IndexFunc(places, func(p place) bool { return p.session.name == r.out.name })
	missing := family.missingAncestor(r.out.name)
	switch {
	case r.thread == nil:
		e.Reason, e.Detail = reasonSourceMissing, "the session's transcript is not among the inputs"
	case own >= 0:
		e.Reason, e.Detail = reasonRewritten, "the fork that made this session gave every row a new uuid, and here that row is "+places[own].cursor
		if places[0].cursor != e.ID {
			e.Detail += "; the session that it came from is not among the inputs"
		}
	case len(places) > 0:
		e.Reason, e.Detail = reasonUnknown, "this session has no such row, but another one does"
	case missing != "":
		e.Reason, e.Detail = reasonSourceMissing, fmt.Sprintf("this session has no such row, and the transcript of %s, from which it descends, is not among the inputs", missing)
	default:
		e.Reason, e.Detail = reasonUnknown, "no transcript among the inputs has such a row"
	}
	if len(places) == 0 {
		return nil
	}
	best := places[0]
	if best.cursor != e.ID && own >= 0 {
		best = places[own]
	}
	other, err := family.resolverOf(best.session)
	if err == nil {
		other.offer(e, best.session.name, best.cursor)
	}
	return err
}
