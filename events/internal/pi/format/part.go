package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/jsonl"
)

// Part is one item that a row gives the model.
type Part struct {
	Kind events.ItemKind
	// Number is what Row.Text takes. In an answer, it is the number of the block.
	Number int
	// Call and Tool are set for a call and a result.
	Call, Tool string
}

// Parts returns the items of a row, in the order sent.
func (r *Row) Parts() []Part {
	switch r.Kind() {
	case Prompt:
		return []Part{{Kind: events.Prompt}}
	case Answer, Mirror:
		return r.Message.Content.Parts()
	case Result:
		return []Part{{Kind: events.Result, Call: r.Message.CallID, Tool: r.Message.Tool}}
	case Note:
		return []Part{{Kind: events.Instruction}}
	case Compaction:
		return []Part{{Kind: events.Summary}}
	case BranchSummary:
		if r.Summary.Text() != "" {
			return []Part{{Kind: events.Summary}}
		}
	}
	return nil
}

// Parts returns the items in the content of an answer. Blank text is never sent.
func (c *Content) Parts() []Part {
	var parts []Part
	for number, block := range c.Blocks() {
		switch {
		case block.Type == "text" && !isBlank(block.Text):
			parts = append(parts, Part{Kind: events.Reply, Number: number})
		case block.Type == "thinking":
			parts = append(parts, Part{Kind: events.Reasoning, Number: number})
		case block.Type == "toolCall":
			parts = append(parts, Part{Kind: events.Call, Number: number, Call: block.ID, Tool: block.Name})
		}
	}
	return parts
}

// isBlank decodes only a string that starts with a space or an escape.
func isBlank(text jsonl.Raw) bool {
	return len(text) <= len(`""`) || (text[1] == ' ' || text[1] == '\\') && strings.TrimSpace(text.Text()) == ""
}

// Text returns the text of one of the row's parts. That of an edit is its replacement.
func (r *Row) Text(part int) string {
	switch kind := r.Kind(); {
	case kind == Compaction || kind == BranchSummary:
		return r.Summary.Text()
	case kind == Edit && r.Replacement != nil:
		return r.Replacement.Content.Text()
	case r.Type == "custom_message":
		return r.Content.Text()
	case r.Message.Role == "bashExecution":
		return "Ran `" + r.Message.Command.Text() + "`\n```\n" + r.Message.Output.Text() + "\n```"
	case kind != Answer && kind != Mirror:
		return r.Message.Content.Text()
	}
	blocks := r.Message.Content.Blocks()
	if part >= len(blocks) {
		return ""
	}
	block := blocks[part]
	if signature := block.Signature.Text(); signature != "" {
		// An API may refuse reasoning whose signature has changed.
		return block.Thinking.Text() + "\n" + signature
	}
	// The model gets the arguments as values, so their spacing and order in the file do not count.
	return block.Text.Text() + block.Thinking.Text() + block.Arguments.Canonical()
}

// Extras returns what Text leaves out. The line is the row as logged, which a Block has too few fields for.
func (r *Row) Extras(line jsonl.Raw, _ int) (extras events.Extras) {
	kind := r.Kind()
	if kind == Answer || kind == Mirror {
		return extras
	}
	type holder struct {
		Content jsonl.Raw `json:"content"`
	}
	var row struct {
		holder
		Message     holder `json:"message"`
		Replacement holder `json:"replacement"`
	}
	_ = line.Decode(&row) // It has been decoded once.
	extras.Media = slices.Concat(conversation.Media(row.Content), conversation.Media(row.Message.Content), conversation.Media(row.Replacement.Content))
	if kind == Result {
		extras.Ending = events.EndingOf(r.Message.IsError)
	}
	return extras
}

// fileLists is what pi adds to every summary by itself.
var fileLists = regexp.MustCompile(`(?s)<(read|modified)-files>.*?</(read|modified)-files>`)

// Summarises says what a compaction's summary accounts for. Where it splits a turn it has two
// halves: one for all before that turn, an earlier summary included, and one for the turn's start.
func (r *Row) Summarises() (history, anything bool) {
	before, turn, _ := strings.Cut(fileLists.ReplaceAllString(r.Summary.Text(), ""), "---\n\n**Turn Context (split turn):**")
	before = strings.TrimSpace(before)
	history = before != "" && before != "No prior history."
	return history, history || strings.TrimSpace(turn) != ""
}
