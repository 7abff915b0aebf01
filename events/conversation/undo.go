package conversation

import "github.com/reentry/reentry/events"

// Undo says that the user took back some items, whatever the branch. It returns what
// is newly undone: what their turns said and did, and each summary made from that.
// Each undone event takes its Ref, Detail, Process, File and Line from the one given.
func (c *Conversation) Undo(items []Index, event events.Event) []Index {
	var all []Index
	for _, i := range items {
		s, kind := c.standings.edit(i), c.Items.Kind(i)
		s.abandoned = true
		if s.spoken && !s.undone && kind != Marker && kind != events.Instruction && kind != events.Summary {
			s.undone = true
			all = append(all, i)
		}
	}
	for _, i := range all {
		all = c.undoSummariesOf(i, all)
	}
	for _, i := range all {
		c.reportUndone(i, &event)
	}
	return all
}

// undoSummariesOf undoes the summaries in force that an item went into, and adds them to a list.
func (c *Conversation) undoSummariesOf(i Index, list []Index) []Index {
	for s := c.standings.of(i); s.presence == covered && !c.compactions[s.standIn].Switch; {
		i = s.standIn
		s = c.standings.of(i)
		if s.undone {
			break
		}
		if c.Items.Kind(i) == events.Summary {
			c.standings.edit(i).undone = true
			list = append(list, i)
		}
	}
	return list
}

// madeFromUndone reports whether an undone item went into a summary.
func (c *Conversation) madeFromUndone(summary Index) bool {
	if c.compactions[summary].Switch {
		return false
	}
	for _, i := range c.compactions.coveredBy(summary, &c.Contexts) {
		if c.Undone(i) || c.madeFromUndone(i) {
			return true
		}
	}
	return false
}

func (c *Conversation) reportUndone(i Index, from *events.Event) {
	item := c.Items.At(i)
	e := c.out.about(undone, &item)
	e.Ref, e.Detail, e.Process, e.File, e.Line = from.Ref, from.Detail, from.Process, from.File, from.Line
	c.out.emit(e)
}

// Redo says that the user brought some items back on purpose.
func (c *Conversation) Redo(items []Index) {
	for _, i := range items {
		s := c.standings.edit(i)
		wasUndone := s.undone
		s.abandoned, s.undone = false, false
		if wasUndone {
			item := c.Items.At(i)
			c.out.emit(c.out.about(redone, &item))
		}
	}
}
