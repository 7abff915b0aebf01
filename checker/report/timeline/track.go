package timeline

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/typed"
)

// Track is a thread or a counterexample: what happened, in order, and the lanes
// whose states that changed. Its size is linear in its events.
type Track struct {
	Name string `json:"name"`
	// Strings holds each text of the rows once. The first is empty.
	Strings []string `json:"strings"`
	Rows    []Row    `json:"rows"`
	Lanes   []Lane   `json:"lanes"`

	// Started is the first time that the thread's log gives.
	Started string `json:"started,omitzero"`
	// Found counts the thread's findings, with those that the report does not list. Accepted
	// counts those in the baseline, and Worst is the gravest severity of the others.
	Found    int              `json:"found,omitzero"`
	Accepted int              `json:"accepted,omitzero"`
	Worst    verdict.Severity `json:"worst,omitzero"`
}

// Lane is a prompt, a summary, another item that is lost or returns, or a variable of a design.
type Lane struct {
	Label string `json:"label"`
	// Item is the kind of an item that is no prompt.
	Item events.ItemKind `json:"item,omitzero"`
	// Thread tells apart the threads of a counterexample, from 1.
	Thread int `json:"thread,omitzero"`
	// Variable is set for a variable, which starts with the value Initial.
	Variable bool   `json:"variable,omitzero"`
	Initial  string `json:"initial,omitzero"`
}

// Row is an event, or a line of a counterexample. Lane and Before count lanes
// from 1, and the other fields but Line are places in the track's Strings.
type Row struct {
	Kind, File, Line, Text, Detail int32
	// Lane is what the row is about, and State its new state if that changed.
	// Before is the prompt that it goes in front of in the history.
	Lane, State, Before int32
}

// MarshalJSON writes the row as an array, since a page has very many.
func (r Row) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, "[%d,%d,%d,%d,%d,%d,%d,%d]", r.Kind, r.File, r.Line, r.Text, r.Detail, r.Lane, r.State, r.Before), nil
}

// The states that an item can have besides a conversation.Fate.
const (
	// undoing is between an undo and what the host does about it.
	undoing           = "undoing"
	returnedInSummary = "returned-in-summary"
)

// builder makes a track.
type builder struct {
	Track
	redact bool
	// numbers has the place in its trace of each row, or 0 for what is no event.
	numbers   []int
	interned  map[string]int32
	histories map[string]*thread
	lanes     map[*conversation.Entry]int32
}

type thread struct {
	conversation.Follower
	number int
}

func newBuilder(name string, redact bool) *builder {
	return &builder{
		Track: Track{Name: name, Strings: []string{""}, Rows: []Row{}, Lanes: []Lane{}}, redact: redact,
		interned: map[string]int32{"": 0}, histories: map[string]*thread{}, lanes: map[*conversation.Entry]int32{},
	}
}

func (b *builder) intern(text string) int32 {
	place, known := b.interned[text]
	if !known {
		place, text = int32(len(b.Strings)), strings.Clone(text)
		b.interned[text], b.Strings = place, append(b.Strings, text)
	}
	return place
}

func (b *builder) addRow(row Row, number int) {
	b.Rows, b.numbers = append(b.Rows, row), append(b.numbers, number)
}

func (b *builder) addEvent(event events.Event, number int) {
	// Readers give the text of all but prompts only if a policy reads it.
	if b.redact || event.Item != "" && event.Item != events.Prompt || event.Kind == events.ReplyRecorded || event.Kind == events.ToolCall || event.Kind == events.ToolResult {
		event.Text = ""
	}
	event.Text, event.Unread = excerpt(event.Text), nil
	row := Row{Kind: b.intern(string(event.Kind)), File: b.intern(event.File), Line: int32(event.Line), Detail: b.intern(event.Detail)}
	t := b.histories[event.Thread]
	if t == nil {
		t = &thread{number: len(b.histories) + 1}
		b.histories[event.Thread] = t
	}
	item := t.Apply(&event)
	if item != nil && b.draws(item, event.Kind) {
		row.Lane, row.State = b.lane(item, t), b.intern(state(item, event.Kind))
		before := t.Find(event.Ref)
		if event.Kind == events.HistoryEntered && before != nil && before != item && before.InContext() {
			row.Before = b.lanes[before]
		}
		event.Text, event.Item = "", ""
	} else if prompt := t.Find(event.ID); prompt != nil && namesPrompt(event.Kind) {
		row.Lane, event.Text = b.lane(prompt, t), ""
	}
	row.Text = b.intern(facts(&event))
	b.addRow(row, number)
}

// draws reports whether an item has a lane. Most replies, calls and results have none,
// since they fare as their prompt does.
func (b *builder) draws(item *conversation.Entry, kind events.Kind) bool {
	fate := item.Fate()
	faulty := fate == conversation.FateLost || fate == conversation.FateReturned && kind != events.ItemUndone
	return item.Kind == events.Prompt || item.Kind == events.Summary || b.lanes[item] != 0 || faulty
}

func (b *builder) lane(item *conversation.Entry, t *thread) int32 {
	if b.lanes[item] == 0 {
		b.Lanes = append(b.Lanes, Lane{Thread: t.number})
		b.lanes[item] = int32(len(b.Lanes))
	}
	number := b.lanes[item]
	lane := &b.Lanes[number-1]
	switch {
	case item.Kind != events.Prompt && item.Line > 0:
		lane.Item, lane.Label = item.Kind, strings.TrimSpace(fmt.Sprintf("%s %s at line %d", item.Name, item.Kind, item.Line))
	case item.Kind != events.Prompt:
		lane.Item, lane.Label = item.Kind, fmt.Sprint(item.Kind, " ", item.ID)
	case b.redact:
		lane.Label = fmt.Sprint("prompt ", number)
	default:
		lane.Label = cmp.Or(item.Text(), item.ID, fmt.Sprint("prompt ", number))
	}
	return number
}

// namesPrompt reports whether events of a kind are about a prompt that they do not move.
func namesPrompt(kind events.Kind) bool {
	return kind == events.ViewKept || kind == events.ViewDropped || kind == events.SourceRetains
}

// state returns where an event of this kind has left an item.
func state(item *conversation.Entry, kind events.Kind) string {
	switch fate := item.Fate(); {
	case (kind == events.PromptUndone || kind == events.ItemUndone) && item.InContext():
		return undoing
	case fate == conversation.FateReturned && !item.InContext():
		return returnedInSummary
	default:
		return string(fate)
	}
}

// facts gives the fields that tell an event from others of its kind.
func facts(e *events.Event) string {
	var all []string
	add := func(name, value string) {
		if value != "" && value != "0" {
			all = append(all, name+value)
		}
	}
	add("", e.Text)
	add("", string(e.Item))
	add("", e.Name)
	switch e.Kind {
	case events.ThreadForked:
		add("from ", e.Ref)
	case events.CursorSaved, events.CursorUsed, events.CursorChecked, events.CursorPublished, events.CursorReleased,
		events.ActionCompleted, events.ReferenceChecked, events.CheckpointSaved, events.CheckpointRestored:
		add("", e.ID)
	}
	switch e.Kind {
	case events.CheckpointSaved, events.CheckpointRestored, events.CursorChecked, events.ReferenceChecked,
		events.ToolResult, events.TurnEnded, events.ProcessExited:
		if !e.OK {
			add("", "not ok")
		}
	}
	add("", e.Reason)
	add("process ", e.Process)
	add("task ", e.Task)
	add("lineage ", e.Lineage)
	add("generation ", fmt.Sprint(e.Generation))
	add("ordinal ", fmt.Sprint(e.Ordinal))
	return strings.Join(all, " · ")
}

// excerpt returns the start of a text, on one line.
func excerpt(text string) string {
	const mostRunes = 200
	text = strings.TrimSpace(typed.Words(text))
	rest, runes := "", 0
	for at := range text {
		if runes++; runes > mostRunes {
			text, rest = text[:at], "…"
			break
		}
	}
	return strings.Clone(strings.Join(strings.Fields(text), " ") + rest)
}
