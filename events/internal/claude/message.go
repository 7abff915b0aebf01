package claude

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// object is a field that some record types use for another kind of value,
// which is then passed over.
type object[T any] struct{ is T }

// Target implements jsonl.Varying.
func (o *object[T]) Target(kind jsontext.Kind) any {
	if kind != '{' {
		return nil
	}
	return &o.is
}

// message is a message of the Messages API, as transcripts and streams both hold it.
type message struct {
	Role       jsonl.Raw `json:"role"`
	Model      jsonl.Raw `json:"model"`
	StopReason jsonl.Raw `json:"stop_reason"`
	Content    content   `json:"content"`
}

// content is a list of blocks. A plain string counts as one text block.
type content []block

type block struct {
	Type      jsonl.Raw `json:"type"`
	Text      jsonl.Raw `json:"text"`
	ID        jsonl.Raw `json:"id"`
	Name      jsonl.Raw `json:"name"`
	Input     jsonl.Raw `json:"input"`
	ToolUseID jsonl.Raw `json:"tool_use_id"`
	IsError   jsonl.Raw `json:"is_error"`
}

// Target implements jsonl.Varying.
func (c *content) Target(kind jsontext.Kind) any {
	switch kind {
	case '[':
		return (*[]block)(c)
	case '"':
		*c = content{{Type: textType}}
		return &(*c)[0].Text
	default:
		return nil
	}
}

var textType = jsonl.Raw(`"text"`)

func (c content) has(blockType string) bool {
	for i := range c {
		if is(c[i].Type, blockType) {
			return true
		}
	}
	return false
}

// texts returns the text blocks, without those that Claude Code or an editor put in.
func (c content) texts() []string {
	var texts []string
	for i := range c {
		if b := &c[i]; is(b.Type, "text") && !startsWith(b.Text, "<system-reminder>") && !startsWith(b.Text, "<ide_") {
			texts = append(texts, b.Text.Text())
		}
	}
	return texts
}

func (c content) text() string { return strings.Join(c.texts(), "\n") }

// readOnlyTools are the built-in tools that change nothing. Any other may.
var readOnlyTools = map[string]bool{
	"Read": true, "Glob": true, "Grep": true, "LS": true, "LSP": true, "NotebookRead": true,
	"WebFetch": true, "WebSearch": true, "ToolSearch": true, "TodoRead": true, "BashOutput": true,
	"TaskOutput": true, "TaskGet": true, "TaskList": true, "AskUserQuestion": true,
	"ListMcpResourcesTool": true, "ReadMcpResourceTool": true,
}

// event returns the reply, call or result in a block of a reply or of tool results.
func (b *block) event(fromModel, withText bool) (e events.Event, ok bool) {
	switch {
	case is(b.Type, "text") && fromModel:
		e.Kind = events.ReplyRecorded
		if withText {
			e.Text = b.Text.Text()
		}
	case is(b.Type, "tool_use"):
		e.Kind, e.ID, e.Name = events.ToolCall, b.ID.Text(), b.Name.Text()
		e.Effect = !readOnlyTools[e.Name]
		if withText {
			e.Text = strings.ToValidUTF8(string(b.Input), "\uFFFD")
		}
	case is(b.Type, "tool_result"):
		e.Kind, e.ID, e.OK = events.ToolResult, b.ToolUseID.Text(), !isTrue(b.IsError)
	}
	return e, e.Kind != ""
}

// is compares a JSON string with a word that needs no escapes.
func is(value jsonl.Raw, word string) bool {
	return len(value) == len(word)+2 && string(value[1:len(value)-1]) == word
}

func startsWith(value jsonl.Raw, prefix string) bool {
	return len(value) > 0 && bytes.HasPrefix(value[1:], []byte(prefix))
}

func isTrue(value jsonl.Raw) bool { return value.Kind() == 't' }

func integer(value jsonl.Raw) int64 {
	number, _ := strconv.ParseFloat(string(value), 64) // Anything else counts as 0.
	return int64(number)
}
