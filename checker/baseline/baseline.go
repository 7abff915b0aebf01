// Package baseline stores accepted findings as JSON Lines: a version line, then
// one finding a line. It holds no text from a log, so it can be committed, and
// the baselines of several shards can be joined with cat.
package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events/jsonl"
)

const version = 1

type line struct {
	Version     int    `json:"reentry_baseline,omitzero"`
	Rule        string `json:"rule,omitzero"`
	Thread      string `json:"thread,omitzero"`
	Fingerprint string `json:"fingerprint,omitzero"`
}

// Write writes a baseline that accepts the findings, sorted so that it diffs well.
func Write(w io.Writer, findings []verdict.Finding) error {
	lines := []line{{Version: version}}
	for _, f := range findings {
		lines = append(lines, line{Rule: f.Rule, Thread: f.Thread, Fingerprint: f.Fingerprint})
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	encoder := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for _, l := range lines {
		if err := json.MarshalEncode(encoder, l); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the fingerprints in the baseline at path.
func Read(path string) ([]string, error) {
	stored, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w; --write-baseline makes one", path, errors.Unwrap(err))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	if err == nil {
		err = checkShape(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a baseline: %w", path, err)
	}
	var fingerprints []string
	var failure error
	fail := func(number int, cause error) {
		failure = cmp.Or(failure, fmt.Errorf("%s:%d: not a baseline entry: %w", path, number, cause))
	}
	err = jsonl.Scan(bytes.NewReader(text), func(number int, l *line) bool {
		switch {
		case l.Version > version:
			fail(number, fmt.Errorf("this release reads baseline version %d, not %d", version, l.Version))
		case l.Fingerprint != "":
			fingerprints = append(fingerprints, l.Fingerprint)
		case l.Version == 0:
			fail(number, errors.New(`it has no "fingerprint"`))
		}
		return failure == nil
	}, fail)
	return fingerprints, cmp.Or(failure, err)
}

// checkShape refuses JSON that is not JSON Lines, which would read as lines that are cut short.
func checkShape(text []byte) error {
	// What is no JSON at all has no shape, and is refused at its line.
	first, _ := jsontext.NewDecoder(bytes.NewReader(text)).ReadValue()
	switch {
	case first.Kind() == '[':
		return errors.New("it is a JSON array, and a baseline has one object a line (jq -c '.[]' converts it)")
	case bytes.ContainsRune(first, '\n'):
		return errors.New("its JSON spans several lines, and a baseline has one object a line (--write-baseline makes one, and jq -c . mends one)")
	}
	return nil
}

// Accept returns the report as it reads once all its findings are in a baseline.
func Accept(r *verdict.Report) *verdict.Report {
	accepted := *r
	accepted.Findings, accepted.Suppressed, accepted.Rules = nil, r.Suppressed+len(r.Findings), slices.Clone(r.Rules)
	for i := range accepted.Rules {
		accepted.Rules[i].Findings = 0
	}
	accepted.Verdict = verdict.Of(false, len(r.Doubts) > 0)
	return &accepted
}
