package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
)

// Side is what a restart gives the model in one thread, before or after a rewrite.
// Only Context is needed.
type Side struct {
	// Context has what the model gets, in the order sent.
	Context []Piece
	// Absent has what the thread's log knows of and the model does not get, each with its Fate.
	Absent []Piece
	// Unpaired has the ids of the calls of which the log holds only one half.
	Unpaired []string
	// ResendsInstructions is true if the host will send its instructions afresh.
	ResendsInstructions bool
	// Refusal, if set, says why the host does not load the thread.
	Refusal string
	// File and Line are the place of the refusal, or else File is the thread's log.
	File string
	Line int

	// extras reads those of the pieces that have none yet.
	extras func(id string) *events.Extras
}

// Outcome is what a rewrite did to an item's presence and content.
type Outcome string

// The outcomes.
const (
	Kept    Outcome = "kept"
	Changed Outcome = "changed"
	Dropped Outcome = "dropped"
	Added   Outcome = "added"
)

// The reasons of a Difference, besides the Fate that the later log gives a dropped item.
const (
	// ReasonUndone is for an added item that had been undone.
	ReasonUndone = "undone"
	// ReasonRemoved is for a dropped item that the later log does not have.
	ReasonRemoved = "removed"
	// ReasonResent is for an instruction that the host sends again by itself.
	ReasonResent = "resent"
	// ReasonFailureHidden is for a changed result that said its call failed, and says that it succeeded.
	ReasonFailureHidden = "failure-hidden"
)

// Difference is one item on both sides of a rewrite.
type Difference struct {
	// ID names the item in events: its id in the earlier log, if it has one.
	ID      string
	Outcome Outcome
	// Moved is true for a kept or changed item that is out of its order.
	Moved bool
	// Before is nil for an added item, unless it is one that had been undone. After is
	// nil for a dropped item, unless the later log has it and does not send it.
	Before, After *Piece
	Reason        string
	// Turn counts the turns of the earlier context from its end: the last is 1. What
	// precedes the first prompt, such as a summary, is one more turn. It is 0 for an added
	// item, and for an instruction that precedes the first prompt.
	Turn int
}

// BesidesText says in words what else than its text differs in a changed item.
func (d Difference) BesidesText() []string {
	if d.Outcome != Changed {
		return nil
	}
	return d.Before.changesBesidesText(d.After)
}

// Comparison says how a rewrite changed what the model gets. It judges nothing.
type Comparison struct {
	// Items has each item of either context once, in the order of the earlier one.
	Items []Difference
	// Split has the ids of the calls that have lost one half.
	Split []string
	// SizeBefore and SizeAfter count characters, but not those that the host makes up.
	SizeBefore, SizeAfter int

	after *Side
}

// Compare matches the items of two contexts by their content and order, so it does not
// matter whether a rewrite gave them new ids. It measures the pieces of both sides.
// If the later side does not load, no item is compared.
func Compare(before, after *Side) *Comparison {
	c := &Comparison{after: after, SizeBefore: before.measure()}
	if after.Refusal != "" {
		return c
	}
	c.SizeAfter = after.measure()
	a := align(before, after)
	turns, absent := turnsFromEnd(before.Context), indexPieces(after.Absent)
	next := 0
	addUpTo := func(end int) {
		for ; next < end; next++ {
			if a.origin[next] < 0 {
				c.Items = append(c.Items, addition(&after.Context[next], a.revived[next]))
			}
		}
	}
	for i := range before.Context {
		was := &before.Context[i]
		d := Difference{Outcome: Dropped, Before: was, Moved: a.moved[i], Turn: turns[i]}
		if j := a.match[i]; j >= 0 {
			d.After, d.Outcome = &after.Context[j], Kept
			if !was.sameAs(d.After) {
				d.Outcome = Changed
			}
			if was.hidesFailure(d.After) {
				d.Reason = ReasonFailureHidden
			}
			if !d.Moved {
				addUpTo(j)
			}
		} else {
			d.After, d.Reason = absent.take(was), ReasonRemoved
			if d.After != nil {
				d.Reason = string(d.After.Fate)
			}
		}
		if after.resends(was) && (d.Outcome != Kept || d.Moved) {
			d.Reason = ReasonResent
		}
		c.Items = append(c.Items, d)
	}
	addUpTo(len(after.Context))
	for i := range c.Items {
		d := &c.Items[i]
		d.ID = cmp.Or(cmp.Or(d.Before, &Piece{}).ID, fmt.Sprint("item-", i+1))
	}
	c.Split = splitCalls(before, after)
	return c
}

func (s *Side) resends(piece *Piece) bool {
	return s.ResendsInstructions && piece.Kind == events.Instruction && (piece.Extras == nil || !piece.Extras.Once)
}

func addition(piece, undone *Piece) Difference {
	d := Difference{Outcome: Added, Before: undone, After: piece}
	if undone != nil {
		d.Reason = ReasonUndone
	}
	return d
}

func (s *Side) measure() (size int) {
	for i := range s.Context {
		piece := &s.Context[i]
		piece.Measure()
		s.readExtras(piece)
		if !piece.MadeUp {
			size += piece.Length
		}
	}
	return size
}

func (s *Side) readExtras(piece *Piece) {
	if piece.Extras != nil || s.extras == nil {
		return
	}
	// A reworded item lies where its new text does.
	if place, ok := piece.Unread.(*Place); ok {
		piece.Extras = place.extras()
	} else {
		piece.Extras = s.extras(piece.ID)
	}
}

// turnsFromEnd numbers the turns. One starts at each prompt that does not share the turn of the prompt before.
func turnsFromEnd(context []Piece) []int {
	turns, count, current := make([]int, len(context)), 0, ""
	for i, piece := range context {
		if piece.Kind == events.Prompt && !piece.MadeUp && (piece.Turn == "" || piece.Turn != current) {
			count, current = count+1, piece.Turn
		}
		turns[i] = count
	}
	for i, turn := range turns {
		if turn > 0 || context[i].Kind != events.Instruction {
			turns[i] = count + 1 - turn
		}
	}
	return turns
}

// halves returns the ids of the calls that lack a call or a result, of which a made-up one is none.
func (s *Side) halves() []string {
	const call, result = 1, 2
	ids, found := slices.Clone(s.Unpaired), map[string]int{}
	for _, piece := range s.Context {
		if piece.Call != "" && !piece.MadeUp && piece.Kind == events.Call {
			found[piece.Call] |= call
		} else if piece.Call != "" && !piece.MadeUp {
			found[piece.Call] |= result
		}
	}
	for id, has := range found {
		if has != call|result {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func splitCalls(before, after *Side) []string {
	earlier := before.halves()
	return slices.DeleteFunc(after.halves(), func(id string) bool {
		_, was := slices.BinarySearch(earlier, id)
		return was
	})
}

// Identical reports whether the model gets just what it got.
func (c *Comparison) Identical() bool {
	differs := func(d Difference) bool { return d.Outcome != Kept || d.Moved }
	return c.after.Refusal == "" && len(c.Split) == 0 && !slices.ContainsFunc(c.Items, differs)
}

// Saved is the share of the context's characters that are gone, in percent. It is negative if the context grew.
func (c *Comparison) Saved() float64 {
	if c.SizeBefore == 0 || c.after.Refusal != "" {
		return 0
	}
	return 100 * float64(c.SizeBefore-c.SizeAfter) / float64(c.SizeBefore)
}

// Events states the comparison for policies. docs/diff.md lists the kinds.
func (c *Comparison) Events(thread string, emit func(*events.Event)) {
	send := func(event events.Event) {
		event.Thread = thread
		emit(&event)
	}
	if c.after.Refusal != "" {
		send(events.Event{Kind: events.LoadFailed, Detail: c.after.Refusal, File: c.after.File, Line: c.after.Line})
		return
	}
	send(events.Event{Kind: events.HistoryRestored, File: c.after.File})
	halves := map[string]*Piece{}
	for _, d := range c.Items {
		d.events(send)
		if d.After != nil && d.After.Call != "" && !d.After.MadeUp {
			halves[d.After.Call] = d.After
		}
	}
	for _, id := range c.Split {
		half := cmp.Or(halves[id], &Piece{File: c.after.File})
		send(events.Event{Kind: events.RewriteSplit, ID: id, Call: id, Name: half.Name, File: half.File, Line: half.Line})
	}
	send(events.Event{
		Kind: events.RewriteMeasured, File: c.after.File, Length: c.SizeAfter,
		Detail: fmt.Sprintf("%d characters before, and %d after", c.SizeBefore, c.SizeAfter),
		Attrs:  map[string]any{"length_before": c.SizeBefore, "saved": c.Saved()},
	})
}

var outcomeKinds = map[Outcome]events.Kind{
	Kept: events.RewriteKept, Changed: events.RewriteChanged, Dropped: events.RewriteDropped, Added: events.RewriteAdded,
}

// events sends the item as it was, and then what became of it, all under one id.
func (d Difference) events(send func(events.Event)) {
	if d.Before != nil {
		found := d.Before.Event(events.RewriteFound)
		found.ID, found.Ordinal = d.ID, d.Turn
		if d.Outcome != Kept || d.Moved || d.Before.Kind == events.Prompt {
			found.Measure() // A finding quotes it.
		}
		send(found)
	}
	event := cmp.Or(d.After, d.Before).Event(outcomeKinds[d.Outcome])
	event.ID, event.Ordinal, event.Reason = d.ID, d.Turn, d.Reason
	switch {
	case d.Outcome == Dropped && d.After != nil:
		event.Detail = cmp.Or(d.After.Detail, "it is in the log, but the host does not send it")
	case d.Outcome == Dropped:
		event.Detail = "the rewritten log does not have it"
	case d.Outcome == Changed:
		changes := d.BesidesText()
		if !d.Before.sameText(d.After) {
			changes = slices.Insert(changes, 0, fmt.Sprintf("%d characters before, and %d after", d.Before.Length, d.After.Length))
		}
		event.Detail = strings.Join(changes, "; ")
	}
	if d.Before != nil {
		event.Turn, event.OK, event.Name = d.Before.Turn, !d.Before.failed(), cmp.Or(d.Before.Name, event.Name)
	}
	if d.Outcome != Kept || !d.Moved {
		send(event)
	}
	if d.Moved {
		event.Kind, event.Detail = events.RewriteMoved, ""
		if event.Reason == ReasonFailureHidden {
			event.Reason = "" // That is said of the change, and the move is judged by itself.
		}
		send(event)
	}
}
