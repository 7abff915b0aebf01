package mock

import (
	"net/http"

	"github.com/go-json-experiment/json"
)

// CompactPrompt is what Codex is configured to send when it wants a summary.
const CompactPrompt = "Summarize the conversation."

// responses is OpenAI's Responses API, as Codex uses it.
type responses struct {
	// endpoint is true for /responses/compact, which answers with the new history.
	endpoint bool
}

func (responses) tool() string { return "exec_command" }

func (a responses) parse(body []byte) (conversation, error) {
	var request struct {
		Input []struct {
			Type      string  `json:"type"`
			Role      string  `json:"role"`
			Content   content `json:"content"`
			CallID    string  `json:"call_id"`
			Encrypted string  `json:"encrypted_content"`
		} `json:"input"`
	}
	err := json.Unmarshal(body, &request)
	var c conversation
	for _, item := range request.Input {
		switch {
		case item.Type == "function_call":
			c.calls = append(c.calls, item.CallID)
		case item.Type == "function_call_output" && item.CallID != "":
			c.results = append(c.results, item.CallID)
		case item.Type == "compaction":
			c.texts = append(c.texts, item.Encrypted)
		case item.Type == "compaction_trigger":
			c.opaque = true
		case item.Role == "user":
			for _, p := range item.Content {
				c.texts = append(c.texts, p.Text)
			}
		}
	}
	c.opaque = c.opaque || a.endpoint
	c.summarise = c.opaque || len(c.texts) > 0 && c.texts[len(c.texts)-1] == CompactPrompt
	return c, err
}

func (a responses) write(w http.ResponseWriter, request Request, sent conversation) error {
	answer := request.Answer
	item := responsesMessage("assistant", "output_text", answer.Text)
	item["id"] = "msg_" + answer.ID
	switch {
	case sent.opaque:
		item = object{"type": "compaction", "encrypted_content": answer.Text}
	case answer.Tool != "":
		item = object{"type": "function_call", "name": answer.Tool, "call_id": answer.ID, "arguments": `{"cmd":"echo ok"}`}
	}
	if a.endpoint {
		var history []object
		for _, id := range request.Prompts {
			history = append(history, responsesMessage("user", "input_text", PromptText(id)))
		}
		w.Header().Set("Content-Type", "application/json")
		return json.MarshalWrite(w, object{"output": append(history, item)})
	}
	id := "resp_" + answer.ID
	usage := object{"input_tokens": answer.Tokens, "output_tokens": 5, "total_tokens": answer.Tokens + 5}
	return stream(w,
		object{"type": "response.created", "response": object{"id": id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": id, "usage": usage}},
	)
}

func responsesMessage(role, partType, text string) object {
	return object{"type": "message", "role": role, "content": []object{{"type": partType, "text": text}}}
}
