package conversation

import (
	"fmt"

	"github.com/reentry/reentry/events"
)

// Restate tells where each item ended up, as one undo and one restart, and leaves out
// the way there. Rules that judge these events thus find what is wrong now, and nothing
// that has been mended since. An undone item that never left counts as still there.
func (f *Follower) Restate(emit func(*events.Event)) {
	for _, e := range f.All {
		if e.Kind == events.Prompt && e.Fate() != FateKept {
			event := e.event(recorded, site{e.File, e.Line})
			event.Text = e.Text()
			emit(&event)
		}
	}
	for _, e := range f.All {
		if e.undone {
			emit(new(e.event(undone, e.undoneAt)))
		}
	}
	emit(&events.Event{Kind: events.HistoryRestored})
	// Prompts go first, since the rest of a turn follows its prompt.
	for _, prompts := range []bool{true, false} {
		for _, e := range f.All {
			if (e.Kind == events.Prompt) == prompts {
				e.restateMove(emit)
			}
		}
	}
}

func (e *Entry) restateMove(emit func(*events.Event)) {
	if fate := e.Fate(); fate == FateKept || fate == FateUndone {
		return
	}
	event := e.event(entered, e.movedAt)
	if !e.InContext() {
		event = e.event(left, e.movedAt)
		event.Reason = e.reason
	}
	event.Detail = e.Detail
	emit(&event)
}

func (e *Entry) event(kind kindPair, at site) events.Event {
	event := events.Event{Kind: kind.prompt, ID: e.ID, Turn: e.Turn, File: at.file, Line: at.line}
	if e.Kind != events.Prompt {
		event.Kind, event.Item, event.Call, event.Name, event.MadeUp = kind.other, e.Kind, e.Call, e.Name, e.MadeUp
	}
	return event
}

// Side returns the context and all that is out of it, without reading any text.
func (f *Follower) Side() Side {
	side := Side{extras: f.extras}
	for _, e := range f.Context() {
		side.Context = append(side.Context, e.Piece())
	}
	for _, e := range f.All {
		if !e.InContext() {
			side.Absent = append(side.Absent, e.Piece())
		}
	}
	return side
}

// Correct replaces the context by one that a model really got. Each piece that the thread
// knows keeps its id and its place in the log. The detail explains each difference.
func (f *Follower) Correct(sent []Piece, detail string) {
	predicted, actual := f.Side(), Side{Context: sent}
	unmarkStored(sent, predicted.Context)
	known, absent := map[*Piece]*Piece{}, indexPieces(predicted.Absent)
	for _, d := range Compare(&predicted, &actual).Items {
		if d.Outcome != Dropped {
			known[d.After] = d.Before
			continue
		}
		event := f.Find(d.Before.ID).event(left, site{d.Before.File, d.Before.Line})
		event.Reason, event.Detail = "restore", detail
		if d.Before.Kind == events.Instruction {
			// A host words these anew for each request, so one that is not recognised may still be there.
			event.Reason = events.ReasonDiscarded
		}
		f.Apply(&event)
	}
	for i := range sent {
		piece := &sent[i]
		if known[piece] == nil {
			known[piece] = absent.take(piece)
		}
		e := &Entry{Kind: piece.Kind, ID: fmt.Sprint("sent-", i+1), Call: piece.Call, Name: piece.Name, MadeUp: piece.MadeUp}
		if known[piece] != nil {
			e = f.Find(known[piece].ID)
		}
		event := e.event(entered, e.movedAt)
		event.Text, event.Detail = piece.Text, e.Detail
		if !e.InContext() {
			event.Detail = detail
		}
		e.text, e.extras = entryText{}, piece.Extras
		f.Apply(&event)
	}
}

// unmarkStored clears MadeUp on the results that the log holds. A host may store one that it once
// made up, and a request does not show the difference.
func unmarkStored(sent, predicted []Piece) {
	stored := map[string]bool{}
	for _, p := range predicted {
		if p.Kind == events.Result && !p.MadeUp {
			p.Measure()
			stored[p.Call+" "+p.Digest] = true
		}
	}
	for i := range sent {
		if p := &sent[i]; p.Kind == events.Result && p.MadeUp {
			p.Measure()
			p.MadeUp = !stored[p.Call+" "+p.Digest]
		}
	}
}
