package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/history"
	"github.com/reentry/reentry/events"
)

// Track is a thread or a counterexample: what happened, in order, and the lanes
// whose states that changed. Its size is linear in its events.
type Track struct {
	Name string `json:"name"`
	// Strings holds each text of the rows once. The first is empty.
	Strings []string `json:"strings"`
	Rows    []Row    `json:"rows"`
	Lanes   []Lane   `json:"lanes"`
}

// Lane is a prompt, or a variable of a design.
type Lane struct {
	Label string `json:"label"`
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

// The states that a prompt can have besides a history.Fate.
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
	lanes     map[*history.Prompt]int32
}

type thread struct {
	history.History
	number int
}

func newBuilder(name string, redact bool) *builder {
	return &builder{
		Track: Track{Name: name, Strings: []string{""}, Rows: []Row{}, Lanes: []Lane{}}, redact: redact,
		interned: map[string]int32{"": 0}, histories: map[string]*thread{}, lanes: map[*history.Prompt]int32{},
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
	// Readers give the text of replies and calls only if a policy reads it.
	if b.redact || event.Kind == events.ReplyRecorded || event.Kind == events.ToolCall || event.Kind == events.ToolResult {
		event.Text = ""
	}
	event.Text = excerpt(event.Text)
	row := Row{Kind: b.intern(string(event.Kind)), File: b.intern(event.File), Line: int32(event.Line), Detail: b.intern(event.Detail)}
	t := b.histories[event.Thread]
	if t == nil {
		t = &thread{number: len(b.histories) + 1}
		b.histories[event.Thread] = t
	}
	t.Apply(&event)
	if prompt := t.Find(event.ID); prompt != nil && aboutPrompt(event.Kind) {
		row.Lane, row.State = b.lane(prompt, t), b.intern(state(prompt, event.Kind))
		if before := t.Find(event.Ref); event.Kind == events.HistoryEntered && before != nil && before != prompt && before.InHistory() {
			row.Before = b.lanes[before]
		}
		event.Text = ""
	}
	row.Text = b.intern(facts(&event))
	b.addRow(row, number)
}

func (b *builder) lane(prompt *history.Prompt, t *thread) int32 {
	if b.lanes[prompt] == 0 {
		b.Lanes = append(b.Lanes, Lane{Thread: t.number})
		b.lanes[prompt] = int32(len(b.Lanes))
	}
	lane := b.lanes[prompt]
	if b.redact {
		b.Lanes[lane-1].Label = fmt.Sprint("prompt ", lane)
	} else {
		b.Lanes[lane-1].Label = cmp.Or(prompt.Text, prompt.ID, fmt.Sprint("prompt ", lane))
	}
	return lane
}

func aboutPrompt(kind events.Kind) bool {
	return movesPrompt(kind) || kind == events.ViewKept || kind == events.ViewDropped || kind == events.SourceRetains
}

func movesPrompt(kind events.Kind) bool {
	return slices.Contains([]events.Kind{
		events.PromptRecorded, events.PromptUndone, events.PromptRedone, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed,
	}, kind)
}

// state returns where an event of this kind has left the prompt, if it moved it.
func state(prompt *history.Prompt, kind events.Kind) string {
	switch fate := prompt.Fate(); {
	case !movesPrompt(kind):
		return ""
	case kind == events.PromptUndone && prompt.InHistory():
		return undoing
	case fate == history.Returned && !prompt.InHistory():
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
	text = strings.TrimSpace(text)
	rest, runes := "", 0
	for at := range text {
		if runes++; runes > mostRunes {
			text, rest = text[:at], "…"
			break
		}
	}
	return strings.Clone(strings.Join(strings.Fields(text), " ") + rest)
}
