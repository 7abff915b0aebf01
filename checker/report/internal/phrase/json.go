package phrase

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// WriteJSON writes a value whose strings are inert in a terminal, and whole to a parser.
func WriteJSON[T any](w io.Writer, value T) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = w.Write(append(jsonl.Defuse(text), '\n'))
	return err
}
