package follow_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/follow"
	"github.com/reentry/reentry/spec"
)

var options = checker.Options{Policies: spec.Builtin()}

func appendTo(t *testing.T, path string, text []byte) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	file, openErr := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	_, writeErr := file.Write(text)
	if err := cmp.Or(err, openErr, writeErr, file.Close()); err != nil {
		t.Fatal(err)
	}
}

// grow writes a folder's logs half a line at a time, and returns all that the passes between report.
func grow(t *testing.T, logs []string) (found []checker.Finding, folder string) {
	t.Helper()
	folder = t.TempDir()
	c := follow.New([]string{folder}, options)
	for _, log := range logs {
		text, err := os.ReadFile(log)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(text) {
			for half := range slices.Chunk(line, len(line)/2+1) {
				appendTo(t, filepath.Join(folder, filepath.Base(log)), half)
				news, err := c.Pass()
				if err != nil || len(news.Errors) > 0 {
					t.Fatalf("%s: %v %v", log, err, news)
				}
				found = append(found, news.Findings...)
			}
		}
	}
	return found, folder
}

// REENTRY_REPLAY may list patterns of other folders.
func TestAGrowingLogGivesTheFindingsOfTheWholeOnce(t *testing.T) {
	const corpus = "../../corpus/"
	patterns := corpus + "codex/*-rollback-* " + corpus + "codex/*revert* " + corpus + "claude/*rewind* " + corpus + "claude/*-queued " + corpus + "claude/*mid-turn"
	total := 0
	for pattern := range strings.FieldsSeq(cmp.Or(os.Getenv("REENTRY_REPLAY"), patterns)) {
		sources, _ := filepath.Glob(pattern) // A bad pattern finds nothing, which fails below.
		for _, source := range sources {
			logs, _ := filepath.Glob(filepath.Join(source, "*-*-*-*.jsonl"))
			if len(logs) == 0 || len(logs) > 1 && !strings.HasPrefix(filepath.Base(logs[0]), "rollout") {
				continue // Only the names of rollouts tell the order of writing.
			}
			found, folder := grow(t, logs)
			whole, err := checker.CheckLogs([]string{folder}, options)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := named(found), named(whole.Findings); !slices.Equal(got, want) {
				t.Errorf("%s: reported\n%s\nand the whole has\n%s", source, strings.Join(got, "\n"), strings.Join(want, "\n"))
				for _, f := range found {
					t.Logf("%s at %s line %d", f.Rule, f.Evidence[len(f.Evidence)-1].Kind, f.Line)
				}
			}
			total += len(found)
		}
	}
	if total == 0 {
		t.Error("no log had a finding")
	}
}

func named(findings []checker.Finding) (names []string) {
	for _, f := range findings {
		if f.Severity != checker.Note {
			names = append(names, f.Rule+" "+f.Fingerprint)
		}
	}
	slices.Sort(names)
	return names
}

func TestALogThatAppearsInANewFolderIsSeen(t *testing.T) {
	paths := []string{filepath.Join(t.TempDir(), "sessions")}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	c, lines := follow.New(paths, options), []string{`{"kind":"prompt.undone","id":"p"}`, `{"kind":"history.stayed","id":"p"}`}
	var found []checker.Finding
	err := follow.Watch(ctx, paths, func() error {
		news, err := c.Pass()
		found = append(found, news.Findings...)
		if len(lines) > 0 {
			appendTo(t, filepath.Join(paths[0], "12", "25", "trace.jsonl"), []byte(lines[0]+"\n"))
			lines = lines[1:]
		} else if len(found) > 0 {
			cancel()
		}
		return err
	})
	if err != nil || errors.Is(ctx.Err(), context.DeadlineExceeded) || len(found) != 1 || found[0].Rule != "undone-stays-undone" {
		t.Errorf("found %v, with the error %v", found, err)
	}
}
