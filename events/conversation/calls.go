package conversation

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// Calls follows the recorded calls that have no result yet.
type Calls struct {
	open map[string]openCall
	// compactedAt is the newest item at the time of the last compaction.
	compactedAt Index
	// known holds the ids of all calls up to the item indexed. Few logs ever need it.
	known   map[string]bool
	indexed Index
}

type openCall struct {
	item Index
	name string
}

func (c *Calls) take(i Index, item *Item) {
	switch {
	case item.Kind == events.Result:
		delete(c.open, item.Call)
	case item.Kind == events.Call && c.open == nil:
		c.open = map[string]openCall{item.Call: {i, item.Name}}
	case item.Kind == events.Call:
		c.open[item.Call] = openCall{i, item.Name}
	}
}

// Open returns the call with an id and the name of its tool, until its result is
// recorded. Otherwise it returns no item.
func (c *Calls) Open(id string) (call Index, name string) { return c.open[id].item, c.open[id].name }

// GiveUp returns the calls that have no result, oldest first, and waits for them no longer.
func (c *Calls) GiveUp() []Index {
	var calls []Index
	for _, call := range c.open {
		calls = append(calls, call.item)
	}
	clear(c.open)
	slices.Sort(calls)
	return calls
}

// HasCalled reports whether the thread has ever had a call with an id.
func (c *Conversation) HasCalled(id string) bool {
	if c.Calls.known == nil {
		c.Calls.known = map[string]bool{}
	}
	for c.Calls.indexed < c.Items.Last() {
		c.Calls.indexed++
		if c.Items.Kind(c.Calls.indexed) == events.Call {
			c.Calls.known[c.Items.Call(c.Calls.indexed)] = true
		}
	}
	return c.Calls.known[id]
}

// Preserved reports whether a call was carried across a compaction, and has no result yet.
func (c *Conversation) Preserved(id string) bool {
	call, _ := c.Calls.Open(id)
	return call != 0 && call <= c.Calls.compactedAt && c.Has(call)
}

// Unpaired returns the calls in a list that have no result there, and the results that have no call.
func (t *Items) Unpaired(list []Index) []Index {
	const isCall, isResult = 1, 2
	var halves []Index
	found := make(map[string]uint8, len(list)/2)
	for _, i := range list {
		switch kind, call := t.Kind(i), t.Call(i); {
		case call != "" && kind == events.Call:
			halves, found[call] = append(halves, i), found[call]|isCall
		case call != "" && kind == events.Result:
			halves, found[call] = append(halves, i), found[call]|isResult
		}
	}
	return slices.DeleteFunc(halves, func(i Index) bool { return found[t.Call(i)] == isCall|isResult })
}

// ReportUnpaired emits tool.unpaired for each call or result in a list that lacks its
// other half there. A call that is still open is no such one.
func (c *Conversation) ReportUnpaired(list []Index, cause Cause) {
	for _, i := range c.Items.Unpaired(list) {
		item := c.Items.At(i)
		if call, _ := c.Calls.Open(item.Call); call != 0 && item.Kind == events.Call {
			continue
		}
		c.out.event = events.Event{
			Kind: events.ToolUnpaired, ID: item.Call, Call: item.Call, Name: item.Name,
			Reason: cause.Reason, Detail: cause.Detail, File: cause.File, Line: cause.Line,
		}
		c.out.finish(&cause, Unpaired, i)
	}
}
