package conversation

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// Omit says that the user took single items out of the context, with the undo of this id.
// Their turns go on, so no undone event names a turn. What the model lacks already is left alone.
func (c *Conversation) Omit(items []Index, undo string, cause Cause) {
	items = slices.DeleteFunc(slices.Clone(items), func(i Index) bool { return !c.Has(i) })
	emit := c.out.emit
	c.out.emit = func(e *events.Event) {
		e.Turn = ""
		emit(e)
	}
	c.Undo(items, events.Event{Ref: undo, Detail: cause.Detail})
	c.out.emit = emit
	c.now.Branch = c.Contexts.omit(c.now.Branch, items)
	c.Move(c.Contexts.omit(c.now.Context, items), cause)
}

// omit returns a context without some items. It costs as much as the first of them is far from the end.
func (f *Contexts) omit(c Context, items []Index) Context {
	var later []Index
	for missing := len(items); missing > 0 && c != 0; {
		var i Index
		i, c = f.Last(c)
		if slices.Contains(items, i) {
			missing--
		} else {
			later = append(later, i)
		}
	}
	slices.Reverse(later)
	return f.Append(c, later...)
}
