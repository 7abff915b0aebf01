package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// live matches what JSON leaves as it is, but a terminal or a CI log would act on.
var live = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]|` + runnerCommand.String())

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
	if bytes.ContainsFunc(text, func(r rune) bool { return r == '#' || r >= 0x7f && isLive(r) }) {
		text = live.ReplaceAllFunc(text, func(match []byte) []byte {
			runes := bytes.Runes(match)
			return fmt.Appendf(nil, `\u%04x%s`, runes[0], string(runes[1:]))
		})
	}
	_, err = w.Write(append(text, '\n'))
	return err
}
