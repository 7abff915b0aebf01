package conversation

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// Point is a moment of a conversation, to which it can go back.
type Point struct {
	// Context is what the model has.
	Context Context
	// Branch is what the user means to keep, including all that summaries stand for.
	Branch Context
}

// Conversation follows one thread, and emits an event for each change to an item.
type Conversation struct {
	Items    Items
	Contexts Contexts
	Calls    Calls
	// GivesExtras has a restart set events.Event.Extras, which keeps Items in memory for as long as it is held.
	GivesExtras bool

	now         Point
	standings   standings
	compactions compactions
	out         reporter
}

// New returns an empty conversation. Its events have no thread, time or process, and
// mostly no file or line: emit adds those. It must not keep the event that it is given.
func New(emit func(*events.Event)) *Conversation {
	return &Conversation{out: reporter{emit: emit}}
}

// Now returns the present moment.
func (c *Conversation) Now() Point { return c.now }

// Has reports whether the model gets an item word for word.
func (c *Conversation) Has(i Index) bool { return c.standings.of(i).presence == present }

// Covered reports whether a summary, or the marker of a switch, stands in for an item.
func (c *Conversation) Covered(i Index) bool { return c.standings.of(i).presence == covered }

// Undone reports whether an undo covers an item.
func (c *Conversation) Undone(i Index) bool { return c.standings.of(i).undone }

// Record adds a new item at the end of both the context and the branch. A result
// with no name gets that of its call.
func (c *Conversation) Record(item Item) Index {
	if item.Kind == events.Result && item.Name == "" {
		item.Name = c.Calls.open[item.Call].name
	}
	i := c.Items.Add(item)
	c.now = c.Extend(c.now, i)
	c.standings.edit(i).presence = present
	c.Calls.take(i, &item)
	if item.ID == "" {
		item.ID = c.Items.ID(i)
	}
	if item.Kind != Marker {
		c.out.emit(c.out.about(recorded, &item))
	}
	return i
}

// Extend returns a point with one more item, for what is written on a side of the
// log that the model is not on. No event names the item until a move brings it in.
func (c *Conversation) Extend(p Point, i Index) Point {
	c.standings.edit(i).spoken = true
	return Point{Context: c.Contexts.Append(p.Context, i), Branch: c.Contexts.Append(p.Branch, i)}
}

// Rewind says that the user went to another branch, back or forth. It undoes and
// redoes what differs, and returns what is newly undone. The model's context is
// unchanged until the next Move. Each undone event starts out as the one given.
func (c *Conversation) Rewind(branch Context, event events.Event) []Index {
	abandoned, regained := c.Contexts.Difference(c.now.Branch, branch)
	c.now.Branch = branch
	items := c.Undo(abandoned, event)
	c.Redo(regained)
	return items
}

// SetBranch goes to another branch that the user did not ask for, so nothing is undone or redone.
func (c *Conversation) SetBranch(branch Context) { c.now.Branch = branch }

// Move gives the model another context, and emits the difference: first what leaves,
// then what enters.
func (c *Conversation) Move(next Context, cause Cause) {
	(&move{Conversation: c, cause: &cause}).to(next)
}

// Compact is Move for a compaction or a switch. What leaves is covered for as long as
// the stand-in is in the context, or is itself covered. With no stand-in there, it is lost.
// The caller emits context.compacted or context.switched first.
func (c *Conversation) Compact(compaction Compaction, cause Cause) {
	c.compactions.add(compaction, c.now.Context)
	c.Calls.compactedAt = c.Items.Last()
	(&move{Conversation: c, cause: &cause, compacting: true, standIn: compaction.StandIn}).to(compaction.Next)
}

// Restart says that a release of the host rebuilds the context from storage, with this outcome.
func (c *Conversation) Restart(version string, next Context, cause Cause) {
	event := events.Event{Kind: events.HistoryRestored}
	if c.GivesExtras {
		event.Extras = c.Items.extrasByID()
	}
	if version != "" {
		event.Attrs = map[string]any{"version": version}
	}
	c.out.send(event)
	c.Move(next, cause)
}

// Refuse says that the host would not load the thread at all.
func (c *Conversation) Refuse(cause Cause) {
	c.out.send(events.Event{Kind: events.LoadFailed, Reason: cause.Reason, Detail: cause.Detail, File: cause.File, Line: cause.Line})
}

// Forecast runs moves, restarts and undos for their events alone. Afterwards the
// conversation is as it was, and can be fed further.
func (c *Conversation) Forecast(run func()) {
	now, madeUp := c.now, c.Items.madeUp
	c.standings.tentatively(run)
	c.now, c.Items.madeUp = now, madeUp
}

// ReportStayed emits an event for each of the items of an undo that the model still has.
func (c *Conversation) ReportStayed(items []Index, undo string, cause Cause) {
	for _, i := range items {
		if c.Has(i) {
			item := c.Items.At(i)
			c.out.because(&cause, stayed, &item).Ref = undo
			c.out.finish(&cause, Stayed, i)
		}
	}
}

// Reword says that the model gets other text for some items: the Text, or else the
// Place, of the Item that each maps to. It changes nothing that is stored.
func (c *Conversation) Reword(texts map[Index]Item, cause Cause) {
	if len(texts) == 0 {
		return
	}
	reworded := func(i Index) bool { _, ok := texts[i]; return ok }
	// From the last, each is in its place before the one in front of it needs that.
	for _, a := range slices.Backward(arrivals(&c.Items, c.Contexts.List(c.now.Context), reworded, true)) {
		item, text := c.Items.At(a.item), texts[a.item]
		e := c.out.because(&cause, entered, &item)
		c.out.giveText(&text)
		a.place(e, &c.Items)
		c.out.finish(&cause, Moved, a.item)
	}
}
