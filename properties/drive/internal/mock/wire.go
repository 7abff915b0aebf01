package mock

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// object is JSON that the mock writes.
type object = map[string]any

// lenient reads what a rewritten log can put into a request, such as half of a surrogate pair.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// part is one block of a message's content, in either API.
type part struct {
	Type string `json:"type"`
	Text string `json:"text"`

	Thinking  string `json:"thinking"`
	Signature string `json:"signature"`
	Data      string `json:"data"`
	Encrypted string `json:"encrypted_content"`

	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Input     jsontext.Value `json:"input"`
	ToolUseID string         `json:"tool_use_id"`
	Content   content        `json:"content"`
	IsError   jsontext.Value `json:"is_error"`

	Source   jsontext.Value `json:"source"`
	ImageURL string         `json:"image_url"`
	FileData string         `json:"file_data"`
}

// words returns the part's text, or a stand-in that changes whenever its data does.
func (p part) words() string {
	standIn := func(what, data string) string {
		digest := sha256.Sum256([]byte(data))
		return fmt.Sprintf("[%s %x]", what, digest[:4])
	}
	switch {
	case p.Source != nil || p.ImageURL+p.FileData != "":
		return standIn("image", Canonical(p.Source)+p.ImageURL+p.FileData)
	case p.Encrypted != "":
		return standIn("encrypted", p.Encrypted)
	}
	return p.Text
}

var standIns = regexp.MustCompile(`\n?\[(image|encrypted) [0-9a-f]{8}\]`)

// Readable returns the text of an item without the stand-ins for its images and encrypted parts.
func Readable(text string) string { return standIns.ReplaceAllString(text, "") }

// content is a list of parts. Any other JSON stands for one text part.
type content []part

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*[]part)(c), lenient) == nil {
		return nil
	}
	*c = content{{Type: "text", Text: string(data)}}
	if data[0] == '"' {
		return json.Unmarshal(data, &(*c)[0].Text, lenient)
	}
	return nil
}

func (c content) words() string {
	var all []string
	for _, p := range c {
		all = append(all, p.words())
	}
	return strings.Join(all, "\n")
}

// Canonical gives JSON that means the same one spelling. Anything else stays as it is.
func Canonical(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Canonicalize()
	return string(value)
}

// reasoning gives the text of that kind of item as the readers of logs do.
func reasoning(thoughts, signature string) string {
	return strings.TrimSuffix(thoughts+"\n"+signature, "\n")
}

// signature is what the model seals its reasoning with.
func signature(answer Answer) string {
	return base64.StdEncoding.EncodeToString([]byte("the signature of " + answer.Reasoning))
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

// refuse writes an error in a shape that the clients of both APIs read.
func refuse(w http.ResponseWriter, status int, message string) {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "api_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, object{"type": "error", "error": object{"type": kind, "message": message}}, lenient)
}

func (c Call) arguments() string {
	text, _ := json.Marshal(c.Arguments, json.Deterministic(true)) // They are plain values that an adapter wrote.
	return string(text)
}
