package restore

import (
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// Verdict says whether a restart gives the model what it should.
type Verdict string

// The verdicts of Restore.
const (
	Durable Verdict = "durable"
	// NotDurable: undone text returns, anything kept is lost, or an acknowledged undo is not stored.
	NotDurable Verdict = "not-durable"
	// Unresolved: the cursor or its source is gone, or the host does not load the thread.
	Unresolved Verdict = "unresolved"
	// AtRisk: right by the loader's rules, but a source still in play holds undone text.
	AtRisk Verdict = "at-risk"
)

// Report is the result of Restore.
type Report struct {
	Threads []Restoration `json:"threads"`
	// Errors are inputs that could not be read. They prove nothing either way.
	Errors   []verdict.Problem `json:"errors,omitempty"`
	Warnings []verdict.Problem `json:"warnings,omitempty"`
	// Unstored lists the threads that are meant to have no log, such as ephemeral and deleted ones.
	Unstored []string `json:"unstored,omitempty"`
}

// Verdict is Pass only if there is a thread, all are Durable, and every input could be read.
func (r *Report) Verdict() verdict.Verdict {
	some := func(verdicts ...Verdict) bool {
		return slices.ContainsFunc(r.Threads, func(t Restoration) bool { return slices.Contains(verdicts, t.Verdict) })
	}
	return verdict.Of(some(NotDurable, Unresolved), some(AtRisk) || len(r.Threads) == 0 || len(r.Errors) > 0)
}

// Restoration is what a restart would give the model in one thread.
type Restoration struct {
	Thread  string  `json:"thread"`
	Verdict Verdict `json:"verdict"`
	// Prompts has the text of each user prompt that the model would get, oldest first.
	Prompts []string `json:"prompts"`
	// Reasons explain any verdict but Durable.
	Reasons []string `json:"reasons,omitempty"`
	// Loader is the host and release whose rules were applied.
	Loader string `json:"loader,omitzero"`
	// History has every prompt of the thread, in the order first seen.
	History []PromptFate  `json:"history"`
	Cursor  *CursorResult `json:"cursor,omitzero"`
	// Context has all that the model would get, in the order sent.
	Context []ContextItem `json:"context"`
	// Items has every other item that the thread has stored, in the order first seen.
	Items []ItemFate `json:"items"`
	// Findings are those of the built-in rules that the verdict rests on.
	Findings []verdict.Finding `json:"findings,omitempty"`
}

// ContextItem is one piece of what a model gets.
type ContextItem struct {
	Kind events.ItemKind `json:"kind"`
	Text string          `json:"text"`
	// ID is the id of the call, and Name that of its tool, for a call or a result.
	ID   string `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
	// MadeUp is true for what the host invents as it loads the thread.
	MadeUp bool `json:"made_up,omitzero"`
	// Length counts the characters of the text, even if that is left out.
	Length int    `json:"length"`
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	// Ending is for an Agent to fill in, where a result in the request says how its call ended.
	Ending events.Ending `json:"-"`
}

// ItemFate says what became of one item that is no prompt.
type ItemFate struct {
	Kind events.ItemKind `json:"kind"`
	// Fate is that of a prompt, or discarded for what the host drops by design.
	Fate string `json:"fate"`
	// Turn is the place in History of the prompt that it follows, from 1, or 0 if it follows none.
	Turn int    `json:"turn"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// PromptFate says what became of one prompt.
type PromptFate struct {
	ID string `json:"id"`
	// Fate is kept, summarised, switched, undone, lost or returned.
	Fate string `json:"fate"`
	// Text is a short excerpt.
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// CursorResult says whether a cursor resolves, and if not, what would serve it.
type CursorResult struct {
	ID       string `json:"id"`
	Resolves bool   `json:"resolves"`
	Reason   string `json:"reason,omitzero"`
	// Session can still serve the cursor, which it knows as Cursor, by the Route "resume" or "fork".
	Session string `json:"session,omitzero"`
	Cursor  string `json:"cursor,omitzero"`
	Route   string `json:"route,omitzero"`
}
