package conversation

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Index is the number of an item in its thread. Zero is no item.
type Index int32

// Marker is the kind of an item that the model never sees, and that no event is
// about. It stands in for what a context switch left behind, as a summary does
// for what a compaction replaced.
const Marker events.ItemKind = ""

// Item is one piece of a model's context.
type Item struct {
	Kind events.ItemKind
	// ID is unique in the thread. If it is empty, the item gets one such as "reply-17".
	ID   string
	Turn string
	// Call is the id that a call and its result share, and Name the name of their tool.
	Call, Name string

	// Place is where the text lies. Text is kept only for an item with no Place.Source;
	// for any other it merely spares the first event a second read.
	Place Place
	Text  string
	// Digest and Length are those of events.Event.Measure. Only prompts keep them.
	Digest string
	Length int

	// Inherited is true for what a fork copied from its source.
	Inherited bool
	// MadeUp is true for what the host invents as it loads a thread.
	MadeUp bool
	// Fleeting is true for what the host may drop by design, such as a failed reply.
	// Reasoning and made-up items always are.
	Fleeting bool
}

// Place says where in a log the text of an item lies.
type Place struct {
	Source Source
	Line   int
	Span   jsonl.Span
	// Part tells apart the items of one record, in any way that Source understands.
	Part int
}

// Source is a log whose records can be read again. Its values must be comparable.
type Source interface {
	// Path is the name that events give the log.
	Path() string
	// Text returns one part of a record, or "" if the log no longer has it.
	Text(record jsonl.Span, part int) string
}

// String reads the text, which lets a Place serve as an event's Unread.
func (p Place) String() string { return p.Source.Text(p.Span, p.Part) }
