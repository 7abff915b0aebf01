package format

import (
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Part is a piece of a row that the model can get.
type Part struct {
	Kind events.ItemKind
	// Block is the place of its block in the message, or WholeRow.
	Block int
	// Call is the id of a call or of a result's call. Name is a call's tool, or an attachment's type.
	Call, Name string
	// MadeUp is true for a reply that Claude Code wrote in the model's place.
	MadeUp bool
}

// WholeRow is the Block of a part that takes in all the text of its row.
const WholeRow = -1

// AppendParts adds the parts of a row to a list. Blank text is no part, except that
// a prompt is one whatever has become of its words.
func (r *Record) AppendParts(parts []Part) []Part {
	switch blocks := r.Message.Content; {
	case r.Kind.IsPrompt():
		return append(parts, Part{Kind: events.Prompt, Block: WholeRow})
	case r.Kind.IsModel(), r.Kind == ResultRow, r.Kind == FillerRow && !r.IsAPIError:
		return r.appendBlocks(parts)
	case r.Kind == SummaryRow && !blocks.isBlank():
		return append(parts, Part{Kind: events.Summary, Block: WholeRow})
	case Is(r.Type, "user") && !blocks.isBlank(), len(r.injected()) > 0:
		return append(parts, Part{Kind: events.Instruction, Block: WholeRow, Name: r.Attachment.Is.Type.Text()})
	}
	return parts
}

func (r *Record) appendBlocks(parts []Part) []Part {
	fromUser := r.Kind == ResultRow
	for i := range r.Message.Content {
		b, part := &r.Message.Content[i], Part{Block: i, MadeUp: r.Kind == FillerRow}
		switch isText := Is(b.Type, "text") && hasWords(b.Text); {
		case isText && fromUser:
			part.Kind = events.Instruction
		case Is(b.Type, "tool_result") && fromUser:
			part.Kind, part.Call = events.Result, b.ToolUseID.Text()
		case fromUser:
		case isText:
			part.Kind = events.Reply
		case Is(b.Type, "tool_use"):
			part.Kind, part.Call, part.Name = events.Call, b.ID.Text(), b.Name.Text()
		case isAny(b.Type, "thinking", "redacted_thinking"):
			part.Kind = events.Reasoning
		}
		if part.Kind != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// injected returns the value that holds the text which a row without a message gives the model, if any.
func (r *Record) injected() jsonl.Raw {
	a := &r.Attachment.Is
	fields := [...]jsonl.Raw{a.Prompt, a.Text, a.Content, a.Files, a.Snippet}
	if r.Kind == HookRow || r.Kind == CommandRow {
		fields[0] = r.Content
	}
	for _, value := range fields {
		if len(value) > len("null") && !isAny(a.Type, "hook_system_message", "diagnostics") {
			return value
		}
	}
	return nil
}

// IsBlankPrompt reports whether a prompt's row gives the model nothing.
func (r *Record) IsBlankPrompt() bool { return r.Kind == PromptRow && r.Message.Content.isBlank() }

// PartText returns the text of the part with a given Block. The record need not be prepared.
func (r *Record) PartText(block int) string {
	blocks := r.Message.Content
	switch {
	case block >= len(blocks):
		return ""
	case block != WholeRow && Is(blocks[block].Type, "tool_use"):
		// The model gets the arguments as values, so their spacing and order in the file do not count.
		return blocks[block].Input.Canonical()
	case block != WholeRow:
		return blocks[block].Words()
	}
	if r.Kind == NoRow {
		r.Kind = r.classify()
	}
	if r.Kind.IsPrompt() {
		return r.Text
	}
	texts := appendTexts(nil, r.injected(), maxNesting)
	for i := range blocks {
		texts = appendTexts(texts, blocks[i].Text, 0)
	}
	return strings.Join(texts, "\n")
}
