package follow

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/checker/internal/running"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// notBegun reports whether a path is missing, or a file with no whole line.
func notBegun(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && wholeLines(path, info.Size()) == 0
}

func isEmpty(f *logfile.File) bool { return f.Size == 0 }

// wholeLines returns the size of a file without a last line that is still being written.
// If the file cannot be read, that is left for its reader to tell.
func wholeLines(path string, size int64) int64 {
	if ext := filepath.Ext(path); ext == ".gz" || ext == ".zst" {
		return size
	}
	file, err := os.Open(path)
	if err != nil {
		return size
	}
	defer file.Close()
	for length := min(size, 512); length > 0; length = min(size, 8*length) {
		tail := make([]byte, length)
		if _, err := file.ReadAt(tail, size-length); err != nil {
			break
		}
		start := bytes.LastIndexByte(tail, '\n') + 1
		if start == 0 && length < size {
			continue
		}
		if jsontext.Value(tail[start:]).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			break
		}
		return size - length + int64(start)
	}
	return size
}

// settled returns a unit that forecasts a restart only for the threads that are at rest.
func settled(unit logfile.Unit) logfile.Unit {
	read := unit.Read
	unit.Read = func(options logfile.Options, sink logfile.Sink) error {
		held := &holder{Sink: sink, threads: map[string]*running.Thread{}}
		err := read(options, held)
		held.end()
		return err
	}
	return unit
}

type holder struct {
	logfile.Sink
	threads map[string]*running.Thread
}

// Emit implements logfile.Sink.
func (h *holder) Emit(event *events.Event) {
	if event.Kind == events.NewTrace {
		h.end()
	}
	// Only the reader of a host's log ends with a forecast. In any other trace, a restart has happened.
	if event.Kind == events.ThreadStarted && event.Attrs["host"] != nil && h.threads[event.Thread] == nil {
		h.threads[event.Thread] = &running.Thread{Next: h.Sink.Emit}
	}
	if thread := h.threads[event.Thread]; thread != nil {
		thread.Take(event)
	} else {
		h.Sink.Emit(event)
	}
}

func (h *holder) end() {
	for _, name := range slices.Sorted(maps.Keys(h.threads)) {
		if thread := h.threads[name]; thread.AtRest() {
			thread.Restart()
		}
	}
	clear(h.threads)
}
