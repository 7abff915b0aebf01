// Package counterexample saves a finding's steps as a trace, and reads them back.
// The steps ride in the trace's version line, so a check of the file sees just the
// events that they emitted.
package counterexample

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/checker/outfile"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// Saved is a counterexample, and the settings under which it was found.
type Saved struct {
	Subject   string            `json:"subject"`
	Set       map[string]string `json:"set,omitempty"`
	MaxFaults *int              `json:"max_faults,omitzero"`
	Rule      string            `json:"rule"`
	Steps     []verdict.Step    `json:"steps"`
	Loop      *int              `json:"loop,omitzero"`
}

type header struct {
	Kind    events.Kind `json:"kind"`
	Version int         `json:"version"`
	Saved   *Saved      `json:"counterexample"`
}

// Choose returns the finding to save: the first with steps, or else one that the initial
// state shows, and if possible one that fails the run.
func Choose(findings []verdict.Finding, failOn verdict.Severity) (verdict.Finding, bool) {
	for _, least := range []verdict.Severity{failOn, verdict.Note} {
		if i := slices.IndexFunc(findings, func(f verdict.Finding) bool { return len(f.Steps) > 0 && f.Severity.Reaches(least) }); i >= 0 {
			return findings[i], true
		}
		if i := slices.IndexFunc(findings, func(f verdict.Finding) bool { return f.AtStart && f.Severity.Reaches(least) }); i >= 0 {
			return findings[i], true
		}
	}
	return verdict.Finding{}, false
}

// Write saves a counterexample at path.
func Write(path string, saved Saved) error {
	var trace []events.Event
	saved.Steps = slices.Clone(saved.Steps)
	for i, step := range saved.Steps {
		trace = append(trace, step.Events...)
		saved.Steps[i] = verdict.Step{Action: step.Action, Args: step.Args, Fault: step.Fault}
	}
	return outfile.Write(path, func(w io.Writer) error {
		lines := jsontext.NewEncoder(w, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		errs := []error{json.MarshalEncode(lines, header{events.NewTrace, events.TraceVersion, &saved})}
		for _, event := range trace {
			event.File, event.Line = "", 0 // A check of this file points at its own lines.
			errs = append(errs, json.MarshalEncode(lines, &event))
		}
		return errors.Join(errs...)
	})
}

// IsAt reports whether path is a file with a counterexample. A pipe is not read.
func IsAt(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := Read(path)
	return err == nil
}

// Read returns the counterexample saved at path.
func Read(path string) (Saved, error) {
	const mostBytes = 64 << 20
	file, err := os.Open(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return Saved{}, fmt.Errorf("%s: %w", path, cause.Err)
	}
	defer file.Close()
	var first header
	text := transform.NewReader(io.LimitReader(file, mostBytes), unicode.BOMOverride(transform.Nop))
	switch err := json.UnmarshalDecode(jsontext.NewDecoder(text), &first); {
	case err != nil && !errors.Is(err, io.EOF):
		return Saved{}, fmt.Errorf("%s: the first line cannot be read as a counterexample: %w", path, err)
	case first.Saved == nil || first.Saved.Rule == "":
		return Saved{}, fmt.Errorf("%s: this holds no counterexample; --out saves one", path)
	case first.Saved.Loop != nil && (*first.Saved.Loop < 0 || *first.Saved.Loop >= len(first.Saved.Steps)):
		return Saved{}, fmt.Errorf("%s: the loop of this counterexample starts at none of its steps", path)
	case first.Version != events.TraceVersion:
		return Saved{}, fmt.Errorf("%s: this release reads trace version %d, not %d", path, events.TraceVersion, first.Version)
	}
	return *first.Saved, nil
}
