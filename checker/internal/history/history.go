// Package history follows one thread's events to know which prompts the model
// has, and what became of the others.
package history

import (
	"container/list"

	"github.com/reentry/reentry/events"
)

// Fate says where a prompt stands.
type Fate string

// The fates. The last two are faults.
const (
	Kept       Fate = "kept"
	Summarised Fate = "summarised"
	Switched   Fate = "switched"
	Undone     Fate = "undone"
	// Lost is out of the history, although nobody undid it.
	Lost Fate = "lost"
	// Returned was undone, yet the model has it, in full or in a summary.
	Returned Fate = "returned"
)

// Prompt is one user prompt.
type Prompt struct {
	ID, Text string
	// File and Line say where the prompt was first seen.
	File string
	Line int
	// Detail is the reader's account of its latest move.
	Detail string

	place  *list.Element
	undone bool
	left   Fate
}

// Fate returns where the prompt stands now.
func (p *Prompt) Fate() Fate {
	switch {
	case p.undone && (p.InHistory() || p.left == Returned):
		return Returned
	case p.undone:
		return Undone
	case p.InHistory():
		return Kept
	case p.left == Returned:
		return Summarised
	}
	return p.left
}

// InHistory reports whether the model gets the prompt word for word.
func (p *Prompt) InHistory() bool { return p.place != nil }

// History is the fold of a thread's events. The zero History is empty.
type History struct {
	// All has every prompt, in the order first seen.
	All []*Prompt

	byID  map[string]*Prompt
	order list.List
}

// Apply takes the thread's next event.
func (h *History) Apply(event *events.Event) {
	switch event.Kind {
	case events.PromptRecorded:
		if event.ID == "" {
			delete(h.byID, "") // Prompts with no id are still different prompts.
		}
		h.enter(h.prompt(event), nil)
	case events.HistoryEntered:
		var before *Prompt
		if event.Ref != "" {
			before = h.byID[event.Ref]
		}
		h.enter(h.prompt(event), before)
	case events.HistoryStayed:
		if p := h.prompt(event); !p.InHistory() {
			h.enter(p, nil)
		}
	case events.HistoryLeft:
		h.leave(h.prompt(event), event.Reason)
	case events.PromptUndone:
		h.prompt(event).undone = true
	case events.PromptRedone:
		h.prompt(event).undone = false
	}
}

// Find returns the prompt with an id, or nil.
func (h *History) Find(id string) *Prompt { return h.byID[id] }

// Prompts returns those that the model has, oldest first.
func (h *History) Prompts() []*Prompt {
	prompts := make([]*Prompt, 0, h.order.Len())
	for e := h.order.Front(); e != nil; e = e.Next() {
		prompts = append(prompts, e.Value.(*Prompt))
	}
	return prompts
}

func (h *History) prompt(event *events.Event) *Prompt {
	p := h.byID[event.ID]
	if p == nil {
		if h.byID == nil {
			h.byID = map[string]*Prompt{}
		}
		p = &Prompt{ID: event.ID, File: event.File, Line: event.Line, left: Lost}
		h.byID[event.ID], h.All = p, append(h.All, p)
	}
	if enters := event.Kind == events.PromptRecorded || event.Kind == events.HistoryEntered; event.Text != "" && (enters || p.Text == "") {
		p.Text = event.Text
	}
	p.Detail = event.Detail
	return p
}

func (h *History) enter(p, before *Prompt) {
	if !p.InHistory() {
		p.place = h.order.PushBack(p)
	}
	if before != nil && before.InHistory() {
		h.order.MoveBefore(p.place, before.place)
	}
}

func (h *History) leave(p *Prompt, reason string) {
	if p.InHistory() {
		h.order.Remove(p.place)
	}
	switch p.place = nil; {
	case reason == events.ReasonSummarised && p.undone:
		p.left = Returned
	case reason == events.ReasonSummarised:
		p.left = Summarised
	case reason == events.ReasonSwitched:
		p.left = Switched
	default:
		p.left = Lost
	}
}
