package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// revival is a thread in which a restart brings back an undone prompt.
func revival(file, thread, text string) []events.Event {
	trace := []events.Event{
		{Kind: events.PromptRecorded, ID: "p1", Text: "read the README"},
		{Kind: events.PromptRecorded, ID: "p2", Text: text},
		{Kind: events.TurnEnded, OK: true},
		{Kind: events.PromptUndone, ID: "p2"},
		{Kind: events.HistoryLeft, ID: "p2", Reason: "undo"},
		{Kind: events.HistoryRestored},
		{Kind: events.HistoryEntered, ID: "p2", Reason: "restore"},
	}
	for i := range trace {
		trace[i].Thread, trace[i].File, trace[i].Line = thread, file, i+1
	}
	return trace
}

func checked(trace []events.Event, options checker.Options) report.Document {
	d := report.Document{Command: "check", Version: "v1.2.3", FailOn: options.FailOn, Redact: options.Redact, Timeline: timeline.New(options.Redact)}
	options.Policies, options.Watch = spec.Builtin(), d.Timeline.Watch
	d.Report = must(checker.Check(trace, options))
	return d
}

func trimDesign() *spec.Design {
	return must(spec.LoadDesign(filepath.Join("testdata", "trim.design.yaml"), nil))
}

func verified(t *testing.T, options checker.SearchOptions) report.Document {
	return report.Document{Command: "verify", Report: must(checker.Verify(t.Context(), trimDesign(), options))}
}

func faultMatrix(t *testing.T, designs ...*spec.Design) report.Document {
	return report.Document{Command: "verify", Report: must(checker.FaultMatrix(t.Context(), designs, checker.SearchOptions{}))}
}

func render(t *testing.T, d report.Document, format string) string {
	t.Helper()
	var text strings.Builder
	if err := d.Write(&text, format); err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return text.String()
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func inWorkingFolder(name string) string { return filepath.Join(must(os.Getwd()), name) }
