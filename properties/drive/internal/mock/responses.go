package mock

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events"
)

// responses is OpenAI's Responses API.
type responses struct {
	// endpoint is true for /responses/compact, which answers with the new history.
	endpoint bool
}

func (responses) callPrefix() string { return "call_" }

// inputItem is an element of a request's input, of any type.
type inputItem struct {
	Type    string  `json:"type"`
	Role    string  `json:"role"`
	Content content `json:"content"`

	Summary   content `json:"summary"`
	Encrypted string  `json:"encrypted_content"`

	CallID    string  `json:"call_id"`
	Name      string  `json:"name"`
	Arguments content `json:"arguments"`
	Input     content `json:"input"`
	Output    content `json:"output"`
}

func (a responses) parse(body []byte) (parsed, error) {
	var request struct {
		Instructions string      `json:"instructions"`
		Input        []inputItem `json:"input"`
	}
	err := json.Unmarshal(body, &request, lenient)
	sent := parsed{system: request.Instructions, opaque: a.endpoint}
	for _, input := range request.Input {
		sent.opaque = sent.opaque || input.Type == "compaction_trigger"
		sent.items = append(sent.items, input.items()...)
	}
	return sent, err
}

func (in inputItem) items() []Item {
	switch {
	case in.Type == "compaction":
		return []Item{{Kind: events.Summary, Text: in.Encrypted}}
	case in.Type == "reasoning":
		return []Item{{Kind: events.Reasoning, Text: reasoning(in.Summary.words(), in.Encrypted)}}
	case in.CallID != "" && strings.HasSuffix(in.Type, "_output"):
		return []Item{{Kind: events.Result, Call: in.CallID, Text: in.Output.words(), Ending: statedEnding(in.Output.words())}}
	case in.CallID != "":
		return []Item{{Kind: events.Call, Call: in.CallID, Name: in.Name, Text: Canonical([]byte(cmp.Or(in.Arguments.words(), in.Input.words())))}}
	case in.Role == "assistant":
		var replies []Item
		for _, block := range in.Content {
			replies = append(replies, Item{Kind: events.Reply, Text: block.words()})
		}
		return replies
	case in.Role != "" && in.Content != nil:
		return []Item{{Kind: kindOfRole(in.Role), Text: in.Content.words()}}
	}
	return nil
}

var exitCode = regexp.MustCompile(`(?m)^(?:Process exited with code|Exit code:) (-?\d+)`)

// statedEnding goes by the exit code in front of a command's output, since this API has no error flag.
func statedEnding(result string) events.Ending {
	report, _, _ := strings.Cut(result, "\nOutput:")
	match := exitCode.FindStringSubmatch(report)
	if match == nil {
		return ""
	}
	return events.EndingOf(match[1] != "0")
}

func (a responses) write(w http.ResponseWriter, request Request, sent parsed) error {
	answer := request.Answer
	output := outputOf(answer)
	if sent.opaque {
		output = []object{{"type": "compaction", "encrypted_content": answer.Text}}
	}
	if a.endpoint {
		var history []object
		for _, item := range request.Context {
			if item.Kind == events.Prompt {
				history = append(history, responsesMessage("user", "input_text", item.Text))
			}
		}
		w.Header().Set("Content-Type", "application/json")
		return json.MarshalWrite(w, object{"output": append(history, output...)})
	}
	id := "resp_" + answer.ID
	all := []object{{"type": "response.created", "response": object{"id": id}}}
	for _, item := range output {
		all = append(all, object{"type": "response.output_item.done", "item": item})
	}
	usage := object{"input_tokens": answer.Tokens, "output_tokens": 5, "total_tokens": answer.Tokens + 5}
	return stream(w, append(all, object{"type": "response.completed", "response": object{"id": id, "usage": usage}})...)
}

func outputOf(answer Answer) (output []object) {
	if answer.Reasoning != "" {
		output = append(output, object{
			"type": "reasoning", "id": "rs_" + answer.ID, "encrypted_content": signature(answer),
			"summary": []object{{"type": "summary_text", "text": answer.Reasoning}},
		})
	}
	if answer.Text != "" {
		reply := responsesMessage("assistant", "output_text", answer.Text)
		reply["id"] = "msg_" + answer.ID
		output = append(output, reply)
	}
	for _, call := range answer.Calls {
		item := object{"type": "function_call", "name": call.Name, "call_id": call.ID, "arguments": call.arguments()}
		if call.Namespace != "" {
			item["namespace"] = call.Namespace
		}
		output = append(output, item)
	}
	return output
}

func responsesMessage(role, partType, text string) object {
	return object{"type": "message", "role": role, "content": []object{{"type": partType, "text": text}}}
}
