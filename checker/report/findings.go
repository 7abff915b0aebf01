package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/verdict"
)

// WriteFindings writes findings with no summary, for a run that goes on: as text, or as one line of JSON each.
func WriteFindings(w io.Writer, findings []verdict.Finding, asJSON, colour bool) error {
	if asJSON {
		lines := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
		for _, f := range findings {
			if err := json.MarshalEncode(lines, f); err != nil {
				return err
			}
		}
		return nil
	}
	return plaintext.Findings(w, findings, colour)
}
