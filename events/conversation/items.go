package conversation

import (
	"slices"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/paged"
	"github.com/reentry/reentry/events/jsonl"
)

// Items holds every item that a thread has had. It only grows. The zero Items is empty.
type Items struct {
	rows    paged.List[Index, row]
	words   words
	sources []Source
	copies  map[Index]Place
	// Made-up items are counted apart, so that a forecast changes no later item's id.
	stored, madeUp int32
}

// row is an Item with no pointers, which a thread of millions keeps out of the collector's way.
type row struct {
	offset                             int64
	size, line, part, source           int32
	id, turn, call, name, text, digest word
	length, number                     int32
	kind                               uint8
	inherited, madeUp, fleeting        bool
}

var kinds = []events.ItemKind{Marker, events.Prompt, events.Reply, events.Reasoning, events.Call, events.Result, events.Summary, events.Instruction}

// Add numbers a new item. It is in no context yet.
func (t *Items) Add(item Item) Index {
	previous := t.rows.At(t.rows.Last())
	r := row{
		kind: uint8(slices.Index(kinds, item.Kind)), id: t.words.add(item.ID), name: t.words.addName(item.Name),
		turn: t.words.addUnless(previous.turn, item.Turn), call: t.words.addUnless(previous.call, item.Call),
		offset: item.Place.Span.Offset, size: int32(item.Place.Span.Size), line: int32(item.Place.Line), part: int32(item.Place.Part),
		inherited: item.Inherited, madeUp: item.MadeUp, fleeting: item.Fleeting || item.MadeUp || item.Kind == events.Reasoning,
	}
	if item.Place.Source == nil {
		r.text = t.words.add(item.Text)
	} else {
		r.source = t.sourceNumber(item.Place.Source)
	}
	if item.Kind == events.Prompt {
		measured := events.Event{Text: item.Text, Digest: item.Digest, Length: item.Length}
		measured.Measure()
		r.digest, r.length = t.words.add(measured.Digest), int32(measured.Length)
	}
	count := &t.stored
	if item.MadeUp {
		count = &t.madeUp
	}
	*count++
	r.number = *count
	return t.rows.Add(r)
}

func (t *Items) sourceNumber(source Source) int32 {
	if len(t.sources) == 0 || t.sources[len(t.sources)-1] != source {
		t.sources = append(t.sources, source)
	}
	return int32(len(t.sources))
}

// Last returns the newest item.
func (t *Items) Last() Index { return t.rows.Last() }

// At returns an item. Kind, ID, Call and Line are cheaper, where one of them will do.
func (t *Items) At(i Index) Item {
	r := t.rows.At(i)
	item := Item{
		Kind: kinds[r.kind], ID: t.ID(i), Turn: t.words.at(r.turn), Call: t.words.at(r.call), Name: t.words.at(r.name),
		Place: Place{Line: int(r.line), Span: jsonl.Span{Offset: r.offset, Size: int(r.size)}, Part: int(r.part)},
		Text:  t.words.at(r.text), Digest: t.words.at(r.digest), Length: int(r.length),
		Inherited: r.inherited, MadeUp: r.madeUp, Fleeting: r.fleeting,
	}
	if r.source != 0 {
		item.Place.Source = t.sources[r.source-1]
	}
	return item
}

// Kind returns the kind of an item.
func (t *Items) Kind(i Index) events.ItemKind { return kinds[t.rows.At(i).kind] }

// Call returns the call id of a call or a result.
func (t *Items) Call(i Index) string { return t.words.at(t.rows.At(i).call) }

// Line returns the line that an item was read from.
func (t *Items) Line(i Index) int { return int(t.rows.At(i).line) }

// ID returns the id that events give an item, and "" for no item.
func (t *Items) ID(i Index) string {
	r := t.rows.At(i)
	switch {
	case i == 0 || r.id != 0:
		return t.words.at(r.id)
	case r.madeUp:
		return numbered("made-up", r.number)
	}
	return numbered(string(kinds[r.kind]), r.number)
}

// numbered joins a name and a number with one allocation, since every event of an item needs its id.
func numbered(name string, number int32) string {
	var space [32]byte
	return string(strconv.AppendInt(append(append(space[:0], name...), '-'), int64(number), 10))
}

// Prompts returns the prompts among some items.
func (t *Items) Prompts(items []Index) []Index {
	return slices.DeleteFunc(slices.Clone(items), func(i Index) bool { return t.Kind(i) != events.Prompt })
}
