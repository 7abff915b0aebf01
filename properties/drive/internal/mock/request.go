package mock

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
)

// Kind says what a request is for.
type Kind string

// The kinds of request.
const (
	Turn       Kind = "turn"
	Compaction Kind = "compaction"
	// Aside is a side request, a subagent's, or a late one from a turn that is over.
	Aside Kind = "aside"
)

// Request is one call to the model.
type Request struct {
	N    int       `json:"n"`
	Time time.Time `json:"ts"`
	Kind Kind      `json:"kind"`
	// Prompts has the ids of the prompts that it holds word for word, in order.
	Prompts []string `json:"prompts"`
	// Summarised has those that the summaries in it were made from.
	Summarised []string `json:"summarised"`
	// Context is the conversation in it, without the host's boilerplate.
	Context []Item `json:"-"`
	// Held says that the answer waited for a later step, and so may never have been given.
	Held bool `json:"held,omitzero"`
	// Answer is what the model says to it.
	Answer Answer         `json:"answer"`
	Path   string         `json:"path"`
	Body   jsontext.Value `json:"body"`
}

// Holds says whether the prompt reached the model in any form.
func (r *Request) Holds(prompt string) bool {
	return slices.Contains(r.Prompts, prompt) || slices.Contains(r.Summarised, prompt)
}

// Said returns the items that the answer adds to the conversation.
func (r *Request) Said() (items []Item) {
	answer := r.Answer
	if r.Kind == Compaction {
		return []Item{{Kind: events.Summary, Text: answer.Text}}
	}
	if answer.Reasoning != "" {
		items = append(items, Item{Kind: events.Reasoning, Text: reasoning(answer.Reasoning, signature(answer))})
	}
	if answer.Text != "" {
		items = append(items, Item{Kind: events.Reply, Text: answer.Text})
	}
	for _, call := range answer.Calls {
		items = append(items, Item{Kind: events.Call, Call: call.ID, Name: call.Name, Text: call.arguments(), Failed: call.Fails, Means: call.Means})
	}
	if answer.Hint != "" {
		items = append(items, Item{Kind: events.Instruction, Text: answer.Hint})
	}
	return items
}

// Item is one piece of the conversation in a request.
type Item struct {
	Kind events.ItemKind
	// Text also stands for what is not text: an image by its digest, and reasoning with its signature.
	Text string
	// Call is the id that a call and its result share, and Name the tool that was called.
	Call, Name string
	// MadeUp says that the host invented the item as it loaded the thread.
	MadeUp bool
	// Ending is what a result says of its call.
	Ending events.Ending
	// Updates says that an instruction is worded as a change to an earlier one.
	Updates bool
	// Failed and Means are those of a call as the model made it. A request does not show them.
	Failed bool
	Means  events.Kind

	// continues says that it is a further block of the item before it.
	continues bool
}

// IDs returns the ids under which the item is followed from one request to the next.
// There are none if neither the driver nor the model wrote it, and several if the host joined texts.
func (item Item) IDs() []string {
	switch {
	case item.MadeUp:
		return nil
	case item.Kind == events.Call:
		return []string{item.Call}
	case item.Kind == events.Result:
		return []string{ResultID(item.Call)}
	}
	letters := map[events.ItemKind]byte{events.Prompt: 'p', events.Reply: 'r', events.Reasoning: 't', events.Summary: 's', events.Instruction: 'w'}
	return marks(letters[item.Kind], item.Text)
}

// ResultID returns the id of the result of a call.
func ResultID(call string) string { return call + "-result" }

// IDs returns those of all the items, in order.
func IDs(items []Item) (ids []string) {
	for _, item := range items {
		ids = append(ids, item.IDs()...)
	}
	return ids
}

// Quoted is IDs for a request for a summary, in which a host may retell items of any kind as one prompt.
func Quoted(items []Item) (ids []string) {
	for _, item := range items {
		if item.Kind != events.Prompt {
			ids = append(ids, item.IDs()...)
			continue
		}
		for _, match := range mark.FindAllStringSubmatch(item.Text, -1) {
			ids = append(ids, match[1])
		}
	}
	return ids
}

// Dialect is what one host adds to the API that it speaks.
type Dialect interface {
	// AsksForSummary says whether a request is for a compaction, given its system prompt and its last user text.
	AsksForSummary(system, last string) bool
	// Sort returns what an item of a request stands for, which is nothing if it is boilerplate.
	// To the API alone, any user text is a prompt and any developer text an instruction.
	Sort(Item) []Item
}

// conversationIn leaves out the host's boilerplate, and joins the blocks of each prompt.
func conversationIn(sent []Item, dialect Dialect) (items []Item) {
	inPrompt := false
	for _, item := range sent {
		sorted := dialect.Sort(item)
		isPrompt := item.Kind == events.Prompt && len(sorted) == 1 && sorted[0].Kind == events.Prompt
		if isPrompt && inPrompt && item.continues {
			items[len(items)-1].Text += "\n" + sorted[0].Text
		} else {
			items = append(items, sorted...)
		}
		inPrompt = isPrompt
	}
	return items
}
