package mock

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
)

// object is JSON that the mock writes.
type object = map[string]any

// part is one block of a message's content, in either API.
type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	ID        string `json:"id"`
	ToolUseID string `json:"tool_use_id"`
}

// content is a list of parts, or a string that stands for one text part.
type content []part

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(c))
}

// stream writes server-sent events, each named after its type.
func stream(w http.ResponseWriter, events ...object) error {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data); err != nil {
			return err
		}
	}
	return nil
}
