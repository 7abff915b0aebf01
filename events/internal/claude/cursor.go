package claude

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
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

const maxParallelCalls = 256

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
		r.places = make([]int32, rows.Last()+1)
		for place, i := range r.chain.rows {
			r.places[i] = int32(place + 1)
		}
	}
	i := rows.find(uuidOf(cursor))
	if r.places[i] == 0 && !rulesOf(r.thread.loaderVersion()).byTime {
		// Parallel calls and their results are restored from beside the chain.
		for steps := maxParallelCalls; steps > 0 && r.places[i] == 0 && rows.At(i).kind.isTool(); steps-- {
			if i = rows.At(i).parent; rows.At(i).kind != callRow {
				return 0
			}
		}
	}
	return int(r.places[i])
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
	t.change(cut, nil, cause{reason: reasonUndo, detail: "it comes after the cursor", line: used.Line})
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
	subject := fmt.Sprintf("its row, line %d of the transcript, ", t.rows.line(i))
	switch reason, since := r.hiddenSince(i); {
	case reason == reasonCompacted:
		return reason, subject + fmt.Sprintf("is behind the compaction at line %d, and a resume loads only what came after", since.line)
	case reason == reasonAbandoned:
		return reason, subject + fmt.Sprintf("is on a branch that the rewind at line %d abandoned, and a resume loads only the current branch", since.line)
	case r.chain.broken != 0 && t.rows.above(i, r.chain.broken):
		return reasonUnknown, subject + fmt.Sprintf("is cut off by a break in the chain of parents at line %d", t.rows.line(r.chain.broken))
	}
	return reasonAbandoned, subject + "is on an abandoned branch, and a resume loads only the current one"
}

// hiddenSince finds the rewind or compaction that hid a row, if one did.
func (r *resolver) hiddenSince(i rowIndex) (reason string, since moment) {
	t := r.thread
	step := t.rows.At(i).step
	if p := t.histories.At(step).prompt; t.prompts.At(p).undone {
		return reasonAbandoned, t.undoneAt[p]
	}
	next, _ := slices.BinarySearchFunc(t.compactions, step+1, func(c compaction, s stepIndex) int { return cmp.Compare(c.wall, s) })
	if next < len(t.compactions) && len(r.chain.rows) > 0 && t.rows.above(i, r.chain.rows[0]) && t.rows.At(r.chain.rows[0]).kind == boundaryRow {
		return reasonCompacted, t.compactions[next].moment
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
