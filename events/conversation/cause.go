package conversation

import "github.com/reentry/reentry/events"

// Cause explains a change of context. Its fields go into the event of each item.
type Cause struct {
	// Reason gives way to summarised, switched or discarded, where one of those holds.
	Reason, Detail string
	// File and Line, if set, point at something other than the record being read.
	File string
	Line int
	// Word, if set, has the last word on each event. To drop one, it clears its Kind.
	Word func(change Change, item Index, event *events.Event)
}

// Change is what happens to one item, told more finely than the kind of its event does.
type Change uint8

const (
	// Entered is for an item that comes into the context and was not undone.
	Entered Change = iota
	// Returned is for an undone item that comes back.
	Returned
	// Moved is for an item that stays, in another place or with other words.
	Moved
	// Removed is for an undone item that leaves, or whose summary does.
	Removed
	// Lost is for an item that leaves although nobody undid it.
	Lost
	// Uncovered is for an item that is lost because the summary that stood for it is.
	Uncovered
	// Covered is for an item that a summary or a switch replaces.
	Covered
	// Discarded is for an item whose leaving is no loss.
	Discarded
	// Stayed is for an item that an undo should have removed.
	Stayed
	// Unpaired is for a call or a result that lacks its other half.
	Unpaired
)
