package format

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/internal/shell"
	"github.com/reentry/reentry/events/jsonl"
)

// Message is what a row of the type "message" holds.
type Message struct {
	Role      string    `json:"role"`
	Content   Content   `json:"content"`
	Timestamp jsonl.Raw `json:"timestamp"`

	// An answer has these.
	Model      string `json:"model"`
	StopReason string `json:"stopReason"`
	Usage      struct {
		Input      float64 `json:"input"`
		Output     float64 `json:"output"`
		CacheRead  float64 `json:"cacheRead"`
		CacheWrite float64 `json:"cacheWrite"`
	} `json:"usage"`

	// A result has these.
	CallID  string `json:"toolCallId"`
	Tool    string `json:"toolName"`
	IsError bool   `json:"isError"`

	// A shell command that the user ran has these.
	Command  jsonl.Raw `json:"command"`
	Output   jsonl.Raw `json:"output"`
	Excluded bool      `json:"excludeFromContext"`
}

func (m *Message) kind() Kind {
	switch m.Role {
	case "user":
		return Prompt
	case "toolResult":
		return Result
	case "custom", "hookMessage":
		return Note
	case "bashExecution":
		if !m.Excluded {
			return Note
		}
	case "assistant":
		if m.StopReason == "error" || m.Aborted() {
			return Failure
		}
		if m.Model == "delivery-mirror" || m.Model == "gateway-injected" {
			return Mirror
		}
		return Answer
	}
	return Setting
}

// Made returns when the message was made. For queued input, that is when it was queued.
func (m *Message) Made() time.Time { return timeOf(m.Timestamp) }

// Aborted reports whether the user stopped an answer. After any other failure pi may try again.
func (m *Message) Aborted() bool { return m.StopReason == "aborted" }

// Tokens returns the size of the request behind an answer, and of the answer.
func (m *Message) Tokens() (input, output int) {
	return int(m.Usage.Input + m.Usage.CacheRead + m.Usage.CacheWrite), int(m.Usage.Output)
}

// Content is a string or a list of blocks.
type Content struct {
	plain  jsonl.Raw
	blocks []Block
}

// Target implements jsonl.Varying.
func (c *Content) Target(kind jsontext.Kind) any {
	switch kind {
	case '"':
		return &c.plain
	case '[':
		return &c.blocks
	}
	return nil
}

// Blocks returns the content as a list, in which a string is one block of text.
func (c *Content) Blocks() []Block {
	if c.plain != nil {
		return []Block{{Type: "text", Text: c.plain}}
	}
	return c.blocks
}

// Text returns the blocks of text, one a line.
func (c *Content) Text() string {
	var texts []string
	for _, block := range c.Blocks() {
		if block.Type == "text" {
			texts = append(texts, block.Text.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// Block is one part of a message: text, thinking, an image or a call.
type Block struct {
	Type      string    `json:"type"`
	Text      jsonl.Raw `json:"text"`
	Thinking  jsonl.Raw `json:"thinking"`
	Signature jsonl.Raw `json:"thinkingSignature"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments jsonl.Raw `json:"arguments"`
}

// OnlyReads reports whether a call can change nothing.
func (b *Block) OnlyReads() bool {
	if b.Name == "bash" {
		var arguments struct {
			Command string `json:"command"`
		}
		return b.Arguments.Decode(&arguments) == nil && shell.OnlyReads(arguments.Command)
	}
	return slices.Contains([]string{"read", "grep", "find", "ls"}, b.Name)
}
