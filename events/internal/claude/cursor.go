package claude

import (
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
	"github.com/reentry/reentry/events/logfile"
)

// Why a cursor does not resolve.
const (
	reasonCompacted     = "compacted"
	reasonAbandoned     = "abandoned"
	reasonNotCopied     = "not-copied"
	reasonSourceMissing = "source-missing"
	reasonUnknown       = "unknown"
)

// resolver looks up cursors in one session.
type resolver struct {
	library *library
	options logfile.Options
	out     *output
	// history is nil if the session's transcript is not among the inputs.
	history *history
	chain   loader.Chain
	// places holds each row's place in the chain, from 1, once a cursor needs it.
	places []int32
}

func newResolver(t *thread, chain loader.Chain) *resolver {
	return &resolver{library: t.library, options: t.options, out: &t.out, history: &t.history, chain: chain}
}

// find returns the row that a cursor names in the session's file, or 0.
func (r *resolver) find(cursor string) loader.RowIndex {
	if r.history == nil {
		return 0
	}
	return r.history.log.Rows.Find(format.IDOf(cursor))
}

// place returns how many rows of the chain a cursor keeps, or 0 if it does not resolve.
func (r *resolver) place(cursor string) int {
	if r.history == nil {
		return 0
	}
	if r.places == nil {
		r.places = make([]int32, r.history.log.Rows.Last()+1)
		for place, i := range r.chain.Rows {
			r.places[i] = int32(place + 1)
		}
	}
	return int(r.places[r.find(cursor)])
}

// check returns the cursor.checked event for a cursor event.
func (r *resolver) check(cursor events.Event) (events.Event, error) {
	e := events.Event{Kind: events.CursorChecked, ID: cursor.ID, OK: r.place(cursor.ID) > 0, File: cursor.File, Line: cursor.Line, Time: cursor.Time}
	var err error
	switch row := r.find(cursor.ID); {
	case e.OK:
	case row != 0:
		e.Reason, e.Detail = r.whyHidden(row)
		r.offer(&e, r.out.thread, cursor.ID)
	default:
		err = r.lookElsewhere(&e)
	}
	return e, err
}

// whyHidden explains a row that is in the file, but not in the restored chain.
func (r *resolver) whyHidden(i loader.RowIndex) (reason, detail string) {
	rows := &r.history.log.Rows
	subject := fmt.Sprintf("its row, line %d of the transcript, ", rows.Line(i))
	switch reason, since := r.hiddenSince(i); {
	case reason == reasonCompacted:
		return reason, subject + fmt.Sprintf("is behind the compaction at line %d, and a resume loads only what came after", since.line)
	case reason == reasonAbandoned:
		return reason, subject + fmt.Sprintf("is on a branch that the rewind at line %d abandoned, and a resume loads only the current branch", since.line)
	case r.chain.Broken != 0 && rows.Above(i, r.chain.Broken):
		return reasonUnknown, subject + fmt.Sprintf("is cut off by a break in the chain of parents at line %d", rows.Line(r.chain.Broken))
	}
	return reasonAbandoned, subject + "is on an abandoned branch, and a resume loads only the current one"
}

// hiddenSince finds the rewind or compaction that hid a row, if one did.
func (r *resolver) hiddenSince(i loader.RowIndex) (reason string, since moment) {
	h, rows := r.history, &r.history.log.Rows
	at := h.steps.at(h.steps.of(i)).stage
	switch chain := r.chain.Rows; {
	case h.Undone(at.prompt):
		return reasonAbandoned, h.undos.of[at.prompt].moment
	case int(at.compactions) < len(h.compactions.all) && len(chain) > 0 && rows.Above(i, chain[0]) && rows.At(chain[0]).Kind == format.BoundaryRow:
		return reasonCompacted, h.compactions.all[at.compactions]
	}
	return "", moment{}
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
