package pi

import (
	"slices"
	"sort"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/pi/format"
	"github.com/reentry/reentry/events/internal/pi/loader"
)

// reasonWaiting is why a turn starts whose prompt was typed during another.
const reasonWaiting = "waiting"

// turns infers the turns of a session, which has no rows for them. A turn starts with a
// prompt, or with an answer to something else, and has the id of that row. It ends well with
// an answer that makes no call.
type turns struct {
	out   *output
	pairs *pairs
	// all holds every turn so far. The last is still going if running is true.
	all     []turn
	running bool
}

type turn struct {
	id          string
	first, last time.Time
}

// current returns the id of the running turn, or "".
func (t *turns) current() string {
	if !t.running {
		return ""
	}
	return t.all[len(t.all)-1].id
}

// before starts the turn that a row opens, if it opens one.
func (t *turns) before(stored *loader.Row, row *format.Row) {
	started := events.Event{Kind: events.TurnStarted, Turn: stored.ID}
	switch {
	case stored.Kind == format.Prompt:
		during := t.goingAt(row.Message.Made())
		// Input that steers a turn takes over from it. Any other prompt finds it broken off.
		t.end(during != "" && during == t.current())
		if during != "" {
			t.out.send(events.Event{Kind: events.WorkScheduled, ID: stored.ID, Turn: during, Reason: reasonWaiting, Text: row.Text(0)})
			started.Ref, started.Reason = stored.ID, reasonWaiting
		}
	case stored.Kind != format.Answer || t.running:
		return
	}
	t.all, t.running = append(t.all, turn{id: stored.ID, first: t.out.time}), true
	t.out.emit(&started)
}

// after ends the turn that a row closes, if it closes one.
func (t *turns) after(row *format.Row) {
	kind, message := row.Kind(), &row.Message
	if t.running && (kind == format.Answer || kind == format.Failure || kind == format.Result) {
		t.all[len(t.all)-1].last = t.out.time
	}
	switch kind {
	case format.Failure:
		t.pairs.excuse(message.Content.Parts())
		if message.Aborted() {
			t.end(false)
		}
	case format.Answer:
		if !slices.ContainsFunc(row.Parts(), func(part format.Part) bool { return part.Kind == events.Call }) {
			t.end(true)
		}
	}
}

// end ends the running turn, if there is one.
func (t *turns) end(ok bool) {
	if t.running {
		t.pairs.turnEnded(ok)
		t.out.send(events.Event{Kind: events.TurnEnded, Turn: t.current(), OK: ok})
		t.running = false
	}
}

// goingAt returns the turn that was running at a time, or "".
func (t *turns) goingAt(moment time.Time) string {
	later := sort.Search(len(t.all), func(i int) bool { return !t.all[i].first.Before(moment) })
	if later > 0 && moment.Before(t.all[later-1].last) {
		return t.all[later-1].id
	}
	return ""
}
