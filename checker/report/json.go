package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// JSON writes the fields of a struct as one object, after the format's version.
func JSON[T any](w io.Writer, body *T) error {
	return writeJSON(w, struct {
		Version int `json:"version"`
		Body    *T  `json:",embed"`
	}{1, body})
}

func writeJSON[T any](w io.Writer, value T) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = w.Write(append(jsonl.Defuse(text), '\n'))
	return err
}
