package corpus_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events/logs"
)

func TestMain(m *testing.M) {
	// The command line, parsed later, can still choose others.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "6"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func checkTraceOf(t *testing.T, folder string, redact bool) (*checker.Report, []byte) {
	t.Helper()
	var trace bytes.Buffer
	if _, err := logs.Find([]string{folder}).WriteTrace(&trace, logs.TraceOptions{Redact: redact, Warn: func(string, int, string) {}}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	write(t, path, trace.Bytes())
	return check(t, path), trace.Bytes()
}

// Dropping, repeating and swapping lines makes logs that no host has written yet.
func TestCheckingATraceGivesTheFindingsOfItsLogs(t *testing.T) {
	eachCase(t, func(t *testing.T, c logCase) {
		folder, paths := copyOf(t, c)
		originals := map[string][][]byte{}
		for _, path := range paths {
			originals[path] = slices.Collect(bytes.Lines(read(t, path)))
		}
		rapid.Check(t, func(rt *rapid.T) {
			for _, path := range paths {
				write(t, path, bytes.Join(disturb(rt, slices.Clone(originals[path])), nil))
			}
			traced, _ := checkTraceOf(t, folder, false)
			if got, want := asJSON(t, traced.Findings), asJSON(t, check(t, folder).Findings); got != want {
				rt.Fatalf("the trace gives\n%s\nand the logs\n%s", got, want)
			}
		})
	})
}

func asJSON(t *testing.T, findings []checker.Finding) string {
	t.Helper()
	text, err := json.Marshal(findings)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func disturb(t *rapid.T, lines [][]byte) [][]byte {
	for range rapid.IntRange(0, 3).Draw(t, "edits") {
		if len(lines) < 2 {
			break
		}
		at := rapid.IntRange(1, len(lines)-1).Draw(t, "line")
		switch rapid.SampledFrom([]string{"drop", "repeat", "swap", "end"}).Draw(t, "edit") {
		case "drop":
			lines = slices.Delete(lines, at, at+1)
		case "repeat":
			lines = append(lines, lines[at])
		case "swap":
			lines[at-1], lines[at] = lines[at], lines[at-1]
		case "end":
			lines = lines[:len(lines)-at]
		}
	}
	return lines
}

func TestARedactedTraceHasTheSameFindingsAndNoText(t *testing.T) {
	eachCase(t, func(t *testing.T, c logCase) {
		report, trace := checkTraceOf(t, c.folder, true)
		wantEqual(t, "findings", places(report, c.folder), c.Findings)
		restored, err := checker.Restore([]string{c.folder}, checker.RestoreOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for _, thread := range restored.Threads {
			for _, prompt := range thread.History {
				if len(prompt.Text) > 8 && bytes.Contains(trace, []byte(prompt.Text)) {
					t.Errorf("the trace holds %q", prompt.Text)
				}
			}
		}
	})
}
