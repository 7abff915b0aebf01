package conversation

import (
	"fmt"

	"github.com/reentry/reentry/events"
)

// Piece is an item that stands on its own, so that it can be set beside one from
// another log, or from a request to the model. Only Kind and Text are needed, and
// Call for a call or a result.
type Piece struct {
	Kind                 events.ItemKind
	ID, Turn, Call, Name string
	MadeUp               bool
	// Ended is how the call of a result ended, by its tool.result if there is one. What the model is told is in Extras.
	Ended events.Ending
	// Extras is nil where they are not known, as in a trace.
	Extras *events.Extras

	// Text, Unread, Digest and Length are as in events.Event.
	Text   string
	Unread fmt.Stringer
	Digest string
	Length int

	File string
	Line int
	// Fate and Detail say where the item stands in its thread, and why.
	Fate   Fate
	Detail string
}

// Piece returns the entry as it stands now, without reading its text.
func (e *Entry) Piece() Piece {
	return Piece{
		Kind: e.Kind, ID: e.ID, Turn: e.Turn, Call: e.Call, Name: e.Name, MadeUp: e.MadeUp, Extras: e.extras,
		Text: e.text.text, Unread: e.text.unread, Digest: e.text.digest, Length: e.text.length,
		File: e.File, Line: e.Line, Fate: e.Fate(), Detail: e.Detail,
	}
}

// Read returns the text, from the log if need be. It does not keep it.
func (p *Piece) Read() string {
	if p.Unread != nil {
		return p.Unread.String()
	}
	return p.Text
}

// Measure fills in Digest and Length.
func (p *Piece) Measure() {
	if p.Digest == "" || p.Length == 0 {
		event := events.Event{Text: p.Read(), Digest: p.Digest, Length: p.Length}
		event.Measure()
		p.Digest, p.Length = event.Digest, event.Length
	}
}

// Event returns an event about the piece, at its place.
func (p *Piece) Event(kind events.Kind) events.Event {
	return events.Event{
		Kind: kind, Item: p.Kind, ID: p.ID, Turn: p.Turn, Call: p.Call, Name: p.Name, MadeUp: p.MadeUp, OK: !p.failed(),
		Text: p.Text, Unread: p.Unread, Digest: p.Digest, Length: p.Length, File: p.File, Line: p.Line,
	}
}

// Identity is equal for pieces that are the same item in two logs, as far as one can
// tell without their neighbours: by the call's id where there is one, else by the text.
type Identity struct {
	kind   events.ItemKind
	madeUp bool
	mark   string
}

// Identity measures the piece if it has to.
func (p *Piece) Identity() Identity {
	if p.Call != "" {
		return Identity{p.Kind, p.MadeUp, "call " + p.Call}
	}
	p.Measure()
	if p.Length == 0 {
		return Identity{p.Kind, p.MadeUp, ""}
	}
	return Identity{p.Kind, p.MadeUp, p.Digest}
}

// sameAs reports whether the model gets the same from two measured pieces that were matched.
func (p *Piece) sameAs(other *Piece) bool {
	return p.sameText(other) && len(p.changesBesidesText(other)) == 0
}

func (p *Piece) sameText(other *Piece) bool {
	return p.Length == other.Length && (p.Length == 0 || p.Digest == other.Digest)
}

// pieceIndex hands out pieces by their identity, each once and in their order.
type pieceIndex map[Identity][]*Piece

func indexPieces(pieces []Piece) pieceIndex {
	index := pieceIndex{}
	for i := range pieces {
		index.add(&pieces[i])
	}
	return index
}

func (x pieceIndex) add(p *Piece) {
	identity := p.Identity()
	x[identity] = append(x[identity], p)
}

func (x pieceIndex) take(like *Piece) *Piece {
	identity := like.Identity()
	alike := x[identity]
	if len(alike) == 0 {
		return nil
	}
	x[identity] = alike[1:]
	return alike[0]
}
