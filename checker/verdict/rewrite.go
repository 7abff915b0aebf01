package verdict

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// DiffSummary says what a rewrite did to the sessions that were compared.
type DiffSummary struct {
	Sessions []Rewrite `json:"sessions"`
	// Untouched counts the sessions that the rewrite left alone while it changed others.
	Untouched int `json:"untouched,omitzero"`
}

// Rewrite is one session before and after.
type Rewrite struct {
	Before Session `json:"before"`
	// After is nil if the session is gone.
	After *Session `json:"after"`
	// Saved is the share of the characters that are gone, in percent. It is negative if the context grew.
	Saved float64 `json:"saved"`
	// Items has each item of either context once, in the order of the earlier one.
	Items []RewrittenItem `json:"items"`
}

// Session is one side of a Rewrite.
type Session struct {
	Thread string `json:"thread"`
	File   string `json:"file"`
	// Items and Length are the size of the context, the latter in characters.
	Items  int `json:"items"`
	Length int `json:"length"`
	// Refusal, if set, says why the host does not load it.
	Refusal string `json:"refusal,omitzero"`
}

// Differs is false only if the session loads, and the model gets just what it got.
func (r Rewrite) Differs() bool {
	return r.After == nil || r.After.Refusal != "" || slices.ContainsFunc(r.Items, func(item RewrittenItem) bool { return item.Differs() })
}

// RewrittenItem says what a rewrite did to one item.
type RewrittenItem struct {
	// Outcome is kept, changed, dropped or added. A kept or changed item may have Moved too.
	Outcome string          `json:"outcome"`
	Moved   bool            `json:"moved,omitzero"`
	Kind    events.ItemKind `json:"kind"`
	// Name is that of the tool, for a call or a result.
	Name   string `json:"name,omitzero"`
	MadeUp bool   `json:"made_up,omitzero"`
	// Reason is that of the item's rewrite event, such as "undone" or "resent".
	Reason string `json:"reason,omitzero"`
	// Changes says in words what else than its text differs, such as an image that is gone.
	Changes []string `json:"changes,omitempty"`
	// Rules lists those that found fault with it.
	Rules []string `json:"rules,omitempty"`
	// Before and After are nil on a side whose log lacks the item.
	Before *Passage `json:"before,omitzero"`
	After  *Passage `json:"after,omitzero"`
}

// Differs reports whether the rewrite did anything to the item.
func (i *RewrittenItem) Differs() bool { return i.Outcome != "kept" || i.Moved }

// Passage is an item in one log.
type Passage struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Length int    `json:"length"`
	// Text is an excerpt: the start, or for a changed item the part where the change begins.
	Text string `json:"text,omitzero"`
}
