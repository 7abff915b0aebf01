package mock

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
)

// messages is Anthropic's Messages API, as Claude Code uses it.
type messages struct{}

// tool only lists the files of the empty project folder.
func (messages) tool() string { return "Glob" }

func (messages) parse(body []byte) (conversation, error) {
	var request struct {
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
	}
	err := json.Unmarshal(body, &request)
	var c conversation
	for _, message := range request.Messages {
		for _, p := range message.Content {
			switch {
			case p.Type == "tool_use":
				c.calls = append(c.calls, p.ID)
			case p.Type == "tool_result":
				c.results = append(c.results, p.ToolUseID)
			case message.Role == "user":
				c.texts = append(c.texts, p.Text)
			}
		}
	}
	// The wording of the request for a summary changes, but it has to name the tag that it expects back.
	c.summarise = len(c.texts) > 0 && strings.Contains(c.texts[len(c.texts)-1], "<summary>")
	return c, err
}

func (messages) write(w http.ResponseWriter, request Request, sent conversation) error {
	answer := request.Answer
	if sent.summarise {
		answer.Text = "<summary>" + answer.Text + "</summary>"
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": answer.Text}, "end_turn"
	if answer.Tool != "" {
		block = object{"type": "tool_use", "id": answer.ID, "name": answer.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": `{"pattern":"*"}`}, "tool_use"
	}
	usage := object{"input_tokens": answer.Tokens, "output_tokens": 5}
	w.Header().Set("Request-Id", "req_"+answer.ID)
	return stream(w,
		object{"type": "message_start", "message": object{
			"id": "msg_" + answer.ID, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage,
		}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	)
}
