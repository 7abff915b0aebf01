package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/logfile"
)

type lines struct {
	logfile.Discard
	all []string
}

func (l *lines) Emit(e *events.Event) {
	l.all = append(l.all, fmt.Sprint(e.Kind, e.Item, e.Reason, e.Line, e.Effect, e.Detail))
	if !e.MadeUp { // Each forecast makes up items of its own.
		l.all = append(l.all, e.ID)
	}
}

func TestAForecastChangesNothing(t *testing.T) {
	paths, err := filepath.Glob("../../../corpus/claude/*/*-*.jsonl")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		if !slices.Equal(readWithForecasts(t, path, true), readWithForecasts(t, path, false)) {
			t.Errorf("%s gives other events with a forecast after each record", path)
		}
	}
}

func readWithForecasts(t *testing.T, path string, afterEach bool) []string {
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	l, got := newLibrary([]*logfile.File{{Path: path, Size: info.Size()}}, nil), &lines{}
	f := newTranscript(l.transcripts[0], l, logfile.Options{}, got)
	err = f.scan(func(*format.Record) {
		if out := f.main.out; afterEach {
			f.main.out = output{sink: logfile.Discard{}}
			_ = f.main.forecast() // It fails only on cursors.
			f.main.out = out
		}
	})
	if err != nil || f.main.finish() != nil || f.main.forecast() != nil {
		t.Fatalf("%s cannot be read: %v", path, err)
	}
	return got.all
}
