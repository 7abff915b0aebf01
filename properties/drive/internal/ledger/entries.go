package ledger

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// entry is something that the driver or the model said, or that a tool is to return.
type entry struct {
	// Item is as it was said. A result has no text until a request shows it.
	mock.Item
	id, turn string
	// mark is what requests know it by. That is its id, unless it repeats an earlier prompt.
	mark string
	// index is zero until the conversation is told of it.
	index conversation.Index
	// sources are all that a summary was made from, also by way of other summaries.
	sources []*entry
	// replaces is what a new window left behind. Nothing of that is in it.
	replaces []*entry

	// accepted is true for input that waits in the host.
	accepted bool
	// fleeting says that the host may have dropped it unfinished.
	fleeting bool
	// trimmed says that a trim took it out of the logs, which was judged then.
	trimmed bool
	// unchecked is true from its undo to the next request.
	unchecked bool
	// view is what the client's list did with it at that undo, if the host has one.
	view events.Kind
	// unpaired says that it was reported to lack its other half.
	unpaired bool
}

// history is a conversation, with the entries that its items stand for.
type history struct {
	*conversation.Conversation
	// entries are in the order in which they were said.
	entries []*entry
	byMark  map[string][]*entry
	byIndex map[conversation.Index]*entry
}

func newHistory(emit func(events.Event)) *history {
	h := &history{byMark: map[string][]*entry{}, byIndex: map[conversation.Index]*entry{}}
	h.Conversation = conversation.New(func(event *events.Event) {
		// A trace is read by people too, so it quotes a prompt wherever it names one.
		if i := slices.IndexFunc(h.entries, func(e *entry) bool { return e.id == event.ID }); i >= 0 && h.entries[i].Kind == events.Prompt {
			event.Text = h.entries[i].Text
		}
		emit(*event)
	})
	return h
}

func (h *history) add(e *entry) {
	e.mark = e.id
	if e.Kind == events.Prompt {
		e.mark = e.IDs()[0]
	}
	h.entries, h.byMark[e.mark] = append(h.entries, e), append(h.byMark[e.mark], e)
}

// standsIn says that the entry takes the place of others: it is a summary, or the header of a new window.
func (e *entry) standsIn() bool { return e.Kind == events.Summary || e.Kind == events.Instruction }

func (e *entry) item() conversation.Item {
	return conversation.Item{Kind: e.Kind, ID: e.id, Turn: e.turn, Call: e.Call, Name: e.Name, Text: e.Text, Fleeting: e.fleeting}
}

// record puts the entry at the end of the context.
func (h *history) record(e *entry) { h.number(e, h.Record(e.item())) }

// reserve gives the entry a number and no place, so that it can be undone or enter later.
func (h *history) reserve(e *entry) { h.number(e, h.Items.Add(e.item())) }

func (h *history) number(e *entry, i conversation.Index) { e.index, h.byIndex[i] = i, e }

// context returns what the model had at the last request, and what it has said since.
func (h *history) context() []*entry { return h.entriesOf(h.Contexts.List(h.Now().Context)) }

func (h *history) entriesOf(items []conversation.Index) (entries []*entry) {
	for _, i := range items {
		entries = append(entries, h.byIndex[i])
	}
	return entries
}

func indexes(entries []*entry) (items []conversation.Index) {
	for _, e := range entries {
		items = append(items, e.index)
	}
	return items
}

// preference says which of two prompts with one text a request is taken to hold, if it holds only one.
type preference int

const (
	// latestFirst is for a turn, since hosts keep the end of a history.
	latestFirst preference = -1
	// earliestFirst is for a compaction, since they summarise its start.
	earliestFirst preference = 1
)

// find returns the entry for each mark, in order, or nil for one that is unknown or once too often there.
func (h *history) find(marks []string, prefer preference) []*entry {
	counts := map[string]int{}
	for _, mark := range marks {
		counts[mark]++
	}
	place := func(a, b *entry) int { return cmp.Compare(slices.Index(h.entries, a), slices.Index(h.entries, b)) }
	chosen := map[string][]*entry{}
	for mark, count := range counts {
		twins := slices.SortedFunc(slices.Values(h.byMark[mark]), func(a, b *entry) int {
			return cmp.Or(cmp.Compare(h.surprise(a, prefer), h.surprise(b, prefer)), int(prefer)*place(a, b))
		})
		chosen[mark] = slices.SortedFunc(slices.Values(twins[:min(count, len(twins))]), place)
	}
	found := make([]*entry, len(marks))
	for i, mark := range marks {
		if twins := chosen[mark]; len(twins) > 0 {
			found[i], chosen[mark] = twins[0], twins[1:]
		}
	}
	return found
}

// surprise ranks an entry by how wrong it would be for the model to get it.
func (h *history) surprise(e *entry, prefer preference) int {
	switch {
	case prefer == earliestFirst && !h.Undone(e.index) && slices.Contains(h.entries[len(h.entries)-1].sources, e):
		// The second request of a compaction is about what the first left.
		return 1
	case e.index == 0 || h.Has(e.index) && !h.Undone(e.index):
		return 0
	case !h.Undone(e.index):
		return 1
	}
	return 2
}

// in returns the entries that a request holds, in order, and learns the text of new results.
func (h *history) in(r *mock.Request) []*entry {
	for _, item := range r.Context {
		for _, e := range h.byMark[mock.ResultID(item.Call)] {
			if item.Kind == events.Result && !item.MadeUp && e.index == 0 {
				e.Text = item.Text
			}
		}
	}
	if r.Kind == mock.Compaction {
		return known(h.find(mock.Quoted(r.Context), earliestFirst))
	}
	return known(h.find(mock.IDs(r.Context), latestFirst))
}

func known(entries []*entry) []*entry { return where(entries, func(e *entry) bool { return e != nil }) }

func where(entries []*entry, holds func(*entry) bool) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !holds(e) })
}

func without(entries, others []*entry) []*entry {
	return where(entries, func(e *entry) bool { return !slices.Contains(others, e) })
}

// summarised returns what the summaries among the entries were made from.
func summarised(entries []*entry) (sources []*entry) {
	for _, e := range entries {
		sources = append(sources, without(e.sources, sources)...)
	}
	return sources
}

// sourcesOf returns what a summary is made from, given what its request held. A host may
// retell calls and results without their ids, so they count with the rest of their turn.
func (h *history) sourcesOf(held []*entry) []*entry {
	told := append(summarised(held), held...)
	return where(h.entries, func(e *entry) bool {
		sameTurn := func(other *entry) bool { return other.turn == e.turn }
		return slices.Contains(told, e) || e.index != 0 && e.Call != "" && slices.ContainsFunc(held, sameTurn)
	})
}
