package logfile_test

import (
	"testing"

	"github.com/reentry/reentry/events/logfile"
)

func TestAnAnswerIsKeptUntilTheFileChangesItsSize(t *testing.T) {
	const line = "{}\n"
	f, reads := logfile.InMemory([]byte(line+line)), 0
	lines := func(f *logfile.File) int { reads++; return f.Lines() }
	if first, again := logfile.Remember(f, lines), logfile.Remember(f, lines); first != 2 || again != 2 || reads != 1 {
		t.Errorf("got %d and %d lines from %d reads, want 2 and 2 from 1", first, again, reads)
	}
	f.Size = int64(len(line))
	if got := logfile.Remember(f, lines); got != 1 {
		t.Errorf("got %d lines of a file that was cut to one", got)
	}
}
