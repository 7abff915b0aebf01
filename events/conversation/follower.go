package conversation

import (
	"container/list"
	"fmt"

	"github.com/reentry/reentry/events"
)

// Fate says what has become of an item.
type Fate string

// The fates. The last two are what the built-in rules look for.
const (
	FateKept       Fate = "kept"
	FateSummarised Fate = "summarised"
	FateSwitched   Fate = "switched"
	FateUndone     Fate = "undone"
	// FateDiscarded is out of the context because the host drops such items by design.
	FateDiscarded Fate = "discarded"
	// FateLost is out of the context, although nobody undid it.
	FateLost Fate = "lost"
	// FateReturned was undone, yet the model has it, in full or in a summary.
	FateReturned Fate = "returned"
)

// Entry is an item as events show it.
type Entry struct {
	Kind                 events.ItemKind
	ID, Turn, Call, Name string
	MadeUp               bool
	// File and Line say where the item was first seen.
	File string
	Line int
	// Detail is the reader's account of its latest move.
	Detail string

	// text holds only the fields of an event that are about text.
	text entryText
	// extras is set once a real request has shown the item.
	extras *events.Extras
	place  *list.Element
	undone bool
	left   Fate
	// reason is why it last left. undoneAt and movedAt are where the log shows its undo and its latest move.
	reason            string
	undoneAt, movedAt site
}

type site struct {
	file string
	line int
}

type entryText struct {
	text, digest string
	length       int
	unread       fmt.Stringer
}

// Text returns the item's text. It may read the log for it, so that must still be there.
func (e *Entry) Text() string {
	if e.text.unread != nil {
		e.text.text, e.text.unread = e.text.unread.String(), nil
	}
	return e.text.text
}

// Measure returns the digest and the length of the item's text, which a redacted trace has too.
func (e *Entry) Measure() (digest string, length int) {
	event := events.Event{Text: e.Text(), Digest: e.text.digest, Length: e.text.length}
	event.Measure()
	e.text.digest, e.text.length = event.Digest, event.Length
	return event.Digest, event.Length
}

// InContext reports whether the model gets the item word for word.
func (e *Entry) InContext() bool { return e.place != nil }

// Fate returns where the item stands now.
func (e *Entry) Fate() Fate {
	switch {
	case e.undone && (e.InContext() || e.left == FateReturned):
		return FateReturned
	case e.undone:
		return FateUndone
	case e.InContext():
		return FateKept
	case e.left == FateReturned:
		return FateSummarised
	}
	return e.left
}

// Follower folds the events of one thread into its context. The zero Follower is empty.
type Follower struct {
	// All has every item, in the order first seen.
	All []*Entry

	byID   map[string]*Entry
	order  list.List
	extras func(id string) *events.Extras
}

// Apply takes the thread's next event, and returns the item that it is about, if any.
func (f *Follower) Apply(event *events.Event) *Entry {
	var e *Entry
	switch event.Kind {
	case events.PromptRecorded, events.ItemRecorded:
		if event.ID == "" {
			delete(f.byID, "") // Items with no id are still different items.
		}
		e = f.entry(event, true)
		f.enter(e, event.Before)
	case events.HistoryEntered, events.ItemEntered:
		e = f.entry(event, true)
		if event.Before == "" && event.Kind == events.HistoryEntered && event.Ref != "" {
			f.enter(e, event.Ref)
		} else {
			f.remove(e)
			f.enter(e, event.Before)
		}
	case events.HistoryStayed, events.ItemStayed:
		e = f.entry(event, false)
		f.enter(e, "")
	case events.HistoryLeft, events.ItemLeft:
		e = f.entry(event, false)
		f.remove(e)
		e.left, e.reason = fateOnLeaving(event.Reason, e), event.Reason
	case events.PromptUndone, events.ItemUndone:
		e = f.entry(event, false)
		e.undone, e.undoneAt = true, site{event.File, event.Line}
	case events.PromptRedone, events.ItemRedone:
		e = f.entry(event, false)
		e.undone = false
	case events.HistoryRestored:
		f.extras = event.Extras
	}
	return e
}

// Find returns the item with an id, or nil.
func (f *Follower) Find(id string) *Entry { return f.byID[id] }

// Context returns the items that the model has, in the order sent.
func (f *Follower) Context() []*Entry {
	entries := make([]*Entry, 0, f.order.Len())
	for e := f.order.Front(); e != nil; e = e.Next() {
		entries = append(entries, e.Value.(*Entry))
	}
	return entries
}

// entry finds or makes the entry that an event is about. Only an event by which it
// enters can change its text.
func (f *Follower) entry(event *events.Event, enters bool) *Entry {
	e := f.byID[event.ID]
	if e == nil {
		if f.byID == nil {
			f.byID = map[string]*Entry{}
		}
		e = &Entry{
			Kind: kindOf(event), ID: event.ID, Turn: event.Turn, Call: event.Call, Name: event.Name, MadeUp: event.MadeUp,
			File: event.File, Line: event.Line, left: FateLost,
		}
		f.byID[event.ID], f.All = e, append(f.All, e)
	}
	hasText := event.Text != "" || event.Digest != "" || event.Unread != nil
	if hasText && (enters || e.text.text == "" && e.text.unread == nil) {
		e.text = entryText{event.Text, event.Digest, event.Length, event.Unread}
	}
	e.Detail, e.movedAt = event.Detail, site{event.File, event.Line}
	return e
}

func kindOf(event *events.Event) events.ItemKind {
	switch event.Kind {
	case events.ItemRecorded, events.ItemEntered, events.ItemStayed, events.ItemLeft, events.ItemUndone, events.ItemRedone:
		return event.Item
	}
	return events.Prompt
}

// enter puts an item in front of another, or else last unless it has a place.
func (f *Follower) enter(e *Entry, before string) {
	if !e.InContext() {
		e.place = f.order.PushBack(e)
	}
	if next := f.byID[before]; before != "" && next != nil && next.InContext() {
		f.order.MoveBefore(e.place, next.place)
	}
}

func (f *Follower) remove(e *Entry) {
	if e.InContext() {
		f.order.Remove(e.place)
		e.place = nil
	}
}

func fateOnLeaving(reason string, e *Entry) Fate {
	switch {
	case reason == events.ReasonSummarised && e.undone:
		return FateReturned
	case reason == events.ReasonSummarised:
		return FateSummarised
	case reason == events.ReasonSwitched:
		return FateSwitched
	case e.Kind != events.Prompt && (reason == events.ReasonDiscarded || e.Kind == events.Reasoning || e.MadeUp):
		return FateDiscarded
	}
	return FateLost
}
