package conversation

import "github.com/reentry/reentry/events"

// reasonUndo is why a compaction is lifted that the user went back behind.
const reasonUndo = "undo"

// move is one change from a context to the next, while its events are worked out.
type move struct {
	*Conversation
	cause *Cause
	// compacting is true if the move is a compaction, and standIn is then its stand-in.
	compacting bool
	standIn    Index
}

func (m *move) to(next Context) {
	back, forth := m.Contexts.Part(m.now.Context, next)
	m.now.Context = next
	inPlace := unmoved(&m.Items, back, forth)
	arriving := arrivals(&m.Items, forth, func(i Index) bool { return !inPlace[i] }, false)
	before := make([]standing, len(arriving))
	for at, a := range arriving {
		before[at] = m.standings.of(a.item)
	}
	for _, i := range back {
		m.standings.edit(i).presence = leaving
	}
	for _, i := range forth {
		m.standings.edit(i).presence = present
	}

	for _, i := range forth {
		// A summary that the user went back behind does not excuse what it pushes out.
		if i == m.standIn || !inPlace[i] && !m.standings.of(i).abandoned {
			m.cover(i)
		}
	}
	m.letGo(back)
	m.reportLifted(before)
	for at, a := range arriving {
		m.enter(a, before[at])
	}
}

// cover accounts for the items that a stand-in stands for.
func (m *move) cover(standIn Index) {
	reason, detail := events.ReasonSummarised, "a compaction replaced it with a summary"
	if m.compactions[standIn].Switch {
		reason, detail = events.ReasonSwitched, "a new context window was started without it"
	}
	for _, i := range m.compactions.coveredBy(standIn, &m.Contexts) {
		was := m.standings.of(i)
		if was.presence == present || was.presence == gone && was.abandoned {
			continue
		}
		s := m.standings.edit(i)
		s.presence, s.standIn = covered, standIn
		if was.presence == gone {
			m.cover(i)
		}
		if was.presence != covered && m.Items.Kind(i) != Marker {
			item := m.Items.At(i)
			e := m.out.because(m.cause, left, &item)
			e.Reason, e.Detail = reason, detail
			m.out.finish(m.cause, Covered, i)
		}
	}
}

// letGo takes out the items that leave with nothing to stand for them, and then those
// that one of them stood for.
func (m *move) letGo(back []Index) {
	var dropped []Index
	for _, i := range back {
		if m.standings.of(i).presence == leaving {
			m.leave(i, Lost)
			dropped = append(dropped, i)
		}
	}
	reverted := false
	for _, i := range dropped {
		reverted = m.uncover(i) || reverted
	}
	if reverted && !m.compacting {
		m.out.send(events.Event{Kind: events.ContextReverted})
	}
}

// uncover lets go of what a dropped item stood for, and reports whether that ends a switch.
func (m *move) uncover(standIn Index) bool {
	reverted := m.compactions[standIn].Switch
	for _, i := range m.compactions.coveredBy(standIn, &m.Contexts) {
		if s := m.standings.of(i); s.presence == covered && s.standIn == standIn {
			reverted = m.uncover(i) || reverted
			m.leave(i, Uncovered)
		}
	}
	return reverted
}

func (m *move) leave(i Index, loss Change) {
	m.standings.edit(i).presence = gone
	s, item := m.standings.of(i), m.Items.At(i)
	if item.Kind == Marker {
		return
	}
	e := m.out.because(m.cause, left, &item)
	switch {
	case s.undone:
		loss = Removed
	case item.Kind != events.Prompt && (s.abandoned || item.Fleeting):
		loss, e.Reason, e.Detail = Discarded, events.ReasonDiscarded, ""
	case loss == Uncovered && e.Detail == "":
		e.Detail = "the summary that stood for it is no longer in the history"
	}
	m.out.finish(m.cause, loss, i)
}

// reportLifted names each compaction that had replaced one of the arriving items.
func (m *move) reportLifted(before []standing) {
	reported := map[string]bool{}
	for _, was := range before {
		if m.compacting || was.presence != covered || reported[m.compactions[was.standIn].ID] {
			continue
		}
		id := m.compactions[was.standIn].ID
		reported[id] = true
		e := events.Event{Kind: events.CompactionLifted, ID: id, Reason: m.cause.Reason, Detail: m.cause.Detail, File: m.cause.File, Line: m.cause.Line}
		if m.standings.of(was.standIn).abandoned {
			e.Reason = reasonUndo
		}
		m.out.send(e)
	}
}

func (m *move) enter(a arrival, was standing) {
	item := m.Items.At(a.item)
	isNew := was.presence == unannounced
	if isNew && !was.spoken && !item.MadeUp && item.Kind != events.Prompt {
		// On the branch, it is abandoned by a rewind to before now, and may then leave.
		m.now.Branch = m.Contexts.Append(m.now.Branch, a.item)
	}
	if item.Kind == Marker {
		return
	}
	if item.Kind == events.Summary && was.abandoned && !was.undone && m.madeFromUndone(a.item) {
		m.standings.edit(a.item).undone = true
		m.reportUndone(a.item, &events.Event{Detail: "it was made from something that has been undone"})
	}

	change := Entered
	var e *events.Event
	switch {
	case was.presence == present:
		change, e = Moved, m.out.because(m.cause, entered, &item)
	case m.Undone(a.item):
		change, e = Returned, m.out.because(m.cause, entered, &item)
	case isNew && !item.MadeUp && item.Kind != events.Prompt:
		e = m.out.about(recorded, &item)
		if item.Place.Source != nil {
			e.File, e.Line = item.Place.Source.Path(), item.Place.Line
		}
	default:
		e = m.out.because(m.cause, entered, &item)
	}
	if isNew {
		m.out.giveText(&item)
	}
	a.place(e, &m.Items)
	m.out.finish(m.cause, change, a.item)
}
