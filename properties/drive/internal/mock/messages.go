package mock

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events"
)

// messages is Anthropic's Messages API.
type messages struct{}

func (messages) callPrefix() string { return "toolu_" }

func (messages) parse(body []byte) (parsed, error) {
	var request struct {
		Model    string  `json:"model"`
		System   content `json:"system"`
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
	}
	err := json.Unmarshal(body, &request, lenient)
	sent := parsed{model: request.Model, system: request.System.words()}
	for _, message := range request.Messages {
		for i, block := range message.Content {
			item := blockItem(message.Role, block)
			// Neighbouring prompts share a message, and a host ends the earlier one with a newline.
			item.continues = i > 0 && item.Kind == events.Prompt && !strings.HasSuffix(message.Content[i-1].Text, "\n")
			sent.items = append(sent.items, item)
		}
	}
	return sent, err
}

func blockItem(role string, block part) Item {
	switch block.Type {
	case "tool_use":
		return Item{Kind: events.Call, Call: block.ID, Name: block.Name, Text: Canonical(block.Input)}
	case "tool_result":
		return Item{Kind: events.Result, Call: block.ToolUseID, Text: block.Content.words(), Ending: events.EndingOf(string(block.IsError) == "true")}
	case "thinking", "redacted_thinking":
		return Item{Kind: events.Reasoning, Text: reasoning(block.Thinking, block.Signature+block.Data)}
	}
	return Item{Kind: kindOfRole(role), Text: block.words()}
}

func kindOfRole(role string) events.ItemKind {
	switch role {
	case "user":
		return events.Prompt
	case "assistant":
		return events.Reply
	}
	return events.Instruction
}

func (messages) write(w http.ResponseWriter, request Request, sent parsed) error {
	answer := request.Answer
	if request.Kind == Compaction {
		answer.Text = "<summary>" + answer.Text + "</summary>"
	}
	usage := object{"input_tokens": answer.Tokens, "output_tokens": 5}
	// A host drops the reasoning of any other model than the one that it asks.
	all := []object{{"type": "message_start", "message": object{
		"id": "msg_" + answer.ID, "type": "message", "role": "assistant", "model": sent.model, "content": []object{}, "usage": usage,
	}}}
	index, stop := 0, "end_turn"
	addBlock := func(block object, deltas ...object) {
		all = append(all, object{"type": "content_block_start", "index": index, "content_block": block})
		for _, delta := range deltas {
			all = append(all, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		all = append(all, object{"type": "content_block_stop", "index": index})
		index++
	}
	if answer.Reasoning != "" {
		addBlock(object{"type": "thinking", "thinking": "", "signature": ""},
			object{"type": "thinking_delta", "thinking": answer.Reasoning}, object{"type": "signature_delta", "signature": signature(answer)})
	}
	if answer.Text != "" {
		addBlock(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": answer.Text})
	}
	for _, call := range answer.Calls {
		addBlock(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": call.arguments()})
		stop = "tool_use"
	}
	w.Header().Set("Request-Id", "req_"+answer.ID)
	return stream(w, append(all, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage}, object{"type": "message_stop"})...)
}
