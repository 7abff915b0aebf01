package mock

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// Script says how the model behaves during one turn or compaction. With the zero value, no turn is running.
type Script struct {
	// Prompt is the text, or the start of it, that opens the turn.
	Prompt string
	// Moves are the first answers. Any further request gets a plain reply.
	Moves []Move
	// Hold, if set, is called for each request of the turn, which then gets no answer until Release.
	Hold func()
}

// Move is the outline of one answer. The zero value is a plain reply.
type Move struct {
	// Think puts reasoning first.
	Think bool
	// Calls come last, and then Speak puts a reply before them.
	Calls []Call
	Speak bool
	// Long makes the reply long.
	Long bool
	// Overflow reports a context that is nearly full.
	Overflow bool
	// Switch says that the calls open a new context window.
	Switch bool
	// Status, if set, is an HTTP error to give in place of all that.
	Status int
}

// Call is a call of one of the host's tools.
type Call struct {
	ID        string `json:"id"`
	Namespace string `json:"namespace,omitzero"`
	Name      string `json:"name"`
	// Arguments are the members of a JSON object.
	Arguments map[string]any `json:"arguments"`
	// Fails says that the tool is expected to report an error.
	Fails bool `json:"-"`
	// Means, if set, is the kind of event that its result amounts to, such as a checkpoint that is saved.
	Means events.Kind `json:"-"`
}

// Answer is what the model says to one request.
type Answer struct {
	// ID names the reply or the summary.
	ID        string `json:"id"`
	Reasoning string `json:"reasoning,omitzero"`
	Text      string `json:"text,omitzero"`
	Calls     []Call `json:"calls,omitempty"`
	// Hint, if set, is the text that marks the context window which the calls open.
	Hint string `json:"hint,omitzero"`
	// Tokens is the size that the model reports for the request.
	Tokens int `json:"tokens"`
	// Status, if set, is the HTTP error that the request got.
	Status int `json:"status,omitzero"`
}

// The sizes that the model reports. Adapters set their agent's limit between the two.
const (
	usualTokens    = 100
	overflowTokens = 185_000
)

// LongLines is the length of a long prompt, reply or call, at about 60 characters a line.
const LongLines = 100

// answer fills in the move as the answer to request n. The API decides how the ids of calls start.
func (m Move) answer(n int, callPrefix string) Answer {
	a := Answer{ID: fmt.Sprint("r", n), Calls: slices.Clone(m.Calls), Tokens: usualTokens, Status: m.Status}
	if m.Status != 0 {
		return a
	}
	if m.Think {
		a.Reasoning = fmt.Sprintf("Reasoning [t%d] about the task.", n)
	}
	if m.Speak || m.Calls == nil {
		a.Text = fmt.Sprintf("Reply [%s].", a.ID)
	}
	if m.Long {
		a.Text += Filler("the reply "+a.ID, LongLines)
	}
	if m.Switch {
		a.Hint = fmt.Sprintf("The notes for window [w%d] are ready.", n)
	}
	if m.Overflow {
		a.Tokens = overflowTokens
	}
	for i := range a.Calls {
		a.Calls[i].ID = fmt.Sprintf("%s%d%c", callPrefix, n, 'a'+i)
	}
	return a
}
