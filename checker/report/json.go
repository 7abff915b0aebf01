package report

import (
	"io"

	"github.com/reentry/reentry/checker/report/internal/phrase"
)

// JSON writes the fields of a struct as one object, after the format's version.
func JSON[T any](w io.Writer, body *T) error {
	return phrase.WriteJSON(w, struct {
		Version int `json:"version"`
		Body    *T  `json:",embed"`
	}{1, body})
}
