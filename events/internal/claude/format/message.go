package format

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// Message is a message of the Messages API, as transcripts and streams both hold it.
// A reply is spread over one row for each block, and those rows share its ID.
type Message struct {
	ID         jsonl.Raw     `json:"id"`
	Role       jsonl.Raw     `json:"role"`
	Model      jsonl.Raw     `json:"model"`
	StopReason jsonl.Raw     `json:"stop_reason"`
	Content    Content       `json:"content"`
	Usage      Object[usage] `json:"usage"`

	// room holds the Content of a message with one block, as most have.
	room [1]Block
}

// Target implements jsonl.Varying: some records use the name for another kind of value.
func (m *Message) Target(kind jsontext.Kind) any {
	type fields Message
	if kind != '{' {
		return nil
	}
	if m.Content == nil {
		m.Content = m.room[:0]
	}
	return (*fields)(m)
}

type usage struct {
	Input      jsonl.Raw `json:"input_tokens"`
	CacheWrite jsonl.Raw `json:"cache_creation_input_tokens"`
	CacheRead  jsonl.Raw `json:"cache_read_input_tokens"`
	Output     jsonl.Raw `json:"output_tokens"`
}

// Tokens returns the size of the whole context that a reply answers, and of the reply so far.
func (m *Message) Tokens() (input, output int) {
	u := &m.Usage.Is
	return int(Integer(u.Input) + Integer(u.CacheWrite) + Integer(u.CacheRead)), int(Integer(u.Output))
}

// IsSynthetic reports whether Claude Code wrote a reply in the model's place.
func (m *Message) IsSynthetic() bool { return Is(m.Model, "<synthetic>") }

// Content is a list of blocks. A plain string counts as one text block.
type Content []Block

// Block is text, thinking, a call, a result, or an image or document.
type Block struct{ blockFields }

type blockFields struct {
	Type      jsonl.Raw `json:"type"`
	Text      jsonl.Raw `json:"text"`
	Thinking  jsonl.Raw `json:"thinking"`
	Signature jsonl.Raw `json:"signature"`
	Data      jsonl.Raw `json:"data"`
	ID        jsonl.Raw `json:"id"`
	Name      jsonl.Raw `json:"name"`
	Input     jsonl.Raw `json:"input"`
	ToolUseID jsonl.Raw `json:"tool_use_id"`
	IsError   jsonl.Raw `json:"is_error"`
	Content   jsonl.Raw `json:"content"`
}

// Target implements jsonl.Varying: Claude Code passes over a block that is no object.
func (b *Block) Target(kind jsontext.Kind) any {
	if kind != '{' {
		return nil
	}
	return &b.blockFields
}

var textType = jsonl.Raw(`"text"`)

// Target implements jsonl.Varying.
func (c *Content) Target(kind jsontext.Kind) any {
	switch kind {
	case '[':
		return (*[]Block)(c)
	case '"':
		*c = append((*c)[:0], Block{blockFields{Type: textType}})
		return &(*c)[0].Text
	default:
		return nil
	}
}

// Has reports whether there is a block of a type.
func (c Content) Has(blockType string) bool {
	for i := range c {
		if Is(c[i].Type, blockType) {
			return true
		}
	}
	return false
}

// isBlank reports whether a user's message gives the model nothing.
func (c Content) isBlank() bool {
	return !c.Has("image") && !c.Has("document") && !slices.ContainsFunc(c, func(b Block) bool { return hasWords(b.Text) })
}

// Typed returns the text blocks, less what Claude Code or an editor put in front of the user's words.
func (c Content) Typed() []string {
	var texts []string
	for i := range c {
		if !Is(c[i].Type, "text") {
			continue
		}
		whole := c[i].Text.Text()
		if typed := afterInjected(whole); typed != "" || whole == "" {
			texts = append(texts, typed)
		}
	}
	return texts
}

func afterInjected(text string) string {
	for hasPrefix(text, "<system-reminder>", "<ide_") {
		tag := text[1:max(1, strings.IndexAny(text, "> \n"))]
		_, rest, _ := strings.Cut(text, "</"+tag+">")
		text = strings.TrimLeft(rest, " \t\r\n")
	}
	return text
}

// Words returns the text of a block. That of a call is its arguments as logged, and
// that of thinking ends in its signature, without which the model cannot use it.
func (b *Block) Words() string {
	switch {
	case Is(b.Type, "tool_use"):
		return strings.ToValidUTF8(string(b.Input), "\uFFFD")
	case Is(b.Type, "tool_result") && b.Content.Kind() == '{':
		return b.Content.Canonical()
	case Is(b.Type, "tool_result"):
		return plainText(b.Content)
	case isAny(b.Type, "thinking", "redacted_thinking"):
		return b.Thinking.Text() + "\n" + b.Signature.Text() + b.Data.Text()
	default:
		return b.Text.Text()
	}
}

// maxNesting bounds the search for text inside lists and objects.
const maxNesting = 4

// plainText returns the text in a string, in the text or content of an object, or in a list of those.
func plainText(value jsonl.Raw) string {
	return strings.Join(appendTexts(nil, value, maxNesting), "\n")
}

func appendTexts(texts []string, value jsonl.Raw, depth int) []string {
	var inner []jsonl.Raw
	switch kind := value.Kind(); {
	case kind == '"':
		return append(texts, value.Text())
	case kind == '[' && depth > 0:
		_ = value.Decode(&inner) // Any list fits.
	case kind == '{' && depth > 0:
		var object struct {
			Text    jsonl.Raw `json:"text"`
			Content jsonl.Raw `json:"content"`
			File    jsonl.Raw `json:"file"`
		}
		_ = value.Decode(&object) // Any object fits.
		inner = []jsonl.Raw{object.Text, object.Content, object.File}
	}
	for _, v := range inner {
		texts = appendTexts(texts, v, depth-1)
	}
	return texts
}
