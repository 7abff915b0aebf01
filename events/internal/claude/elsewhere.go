package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// lookElsewhere explains a cursor that names no row of this session, and offers
// another session that can serve it.
func (r *resolver) lookElsewhere(e *events.Event) error {
	family := r.library.lineageFor(r.options)
	places := family.placesOf(e.ID)
	if len(places) == 0 && family.err != nil {
		return fmt.Errorf("looking for cursor %s: %w", e.ID, family.err)
	}
	ancestors := family.ancestors(r.out.thread)
	best, renamed := r.choose(e.ID, places, ancestors)
	switch {
	case r.out.thread == "":
		e.Reason, e.Detail = reasonUnknown, `the event does not name the cursor's session in "thread"`
	case r.history == nil:
		e.Reason, e.Detail = reasonSourceMissing, "the session's transcript is not among the inputs"
	case renamed != "":
		e.Reason, e.Detail = reasonRewritten, "this session is a fork, which gave every row a new uuid; here that row is "+renamed
	case best.session == nil && len(ancestors) > 0 && r.library.sessions[ancestors[len(ancestors)-1]] == nil:
		e.Reason = reasonSourceMissing
		e.Detail = fmt.Sprintf("this session has no such row, and it descends from session %s, whose transcript is not among the inputs", ancestors[len(ancestors)-1])
	case best.session == nil:
		e.Reason, e.Detail = reasonUnknown, "no transcript among the inputs has such a row (the uuid of a result or init event is not a cursor)"
	case best.session.subagent:
		e.Reason, e.Detail = reasonUnknown, "it names a row of a subagent, and a session cannot resume at one"
	case slices.Contains(ancestors, best.session.name):
		e.Reason, e.Detail = reasonNotCopied, "this session is a fork, and did not copy that row from its source"
	default:
		e.Reason, e.Detail = reasonUnknown, "it names a row of another session"
	}
	if best.session == nil || best.session.subagent {
		return nil
	}
	other, err := family.resolverOf(best.session)
	if err == nil {
		other.offer(e, best.session.name, best.cursor)
	}
	return err
}

// choose picks the place to offer for a cursor, and finds what this session has
// renamed it to. The nearest ancestor that knows the cursor by its own name comes
// first, since the host's other cursors from that time work there too.
func (r *resolver) choose(cursor string, places []place, ancestors []string) (best place, renamed string) {
	if len(places) == 0 {
		return best, ""
	}
	best = places[0]
	for _, p := range places {
		if r.find(p.cursor) != 0 {
			renamed = p.cursor
			break
		}
	}
	if best.cursor != cursor && renamed != "" {
		return place{r.library.sessions[r.out.thread], renamed}, renamed
	}
	for _, ancestor := range ancestors {
		if at := (place{r.library.sessions[ancestor], cursor}); slices.Contains(places, at) {
			return at, renamed
		}
	}
	return best, renamed
}
