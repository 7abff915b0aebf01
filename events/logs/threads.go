package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// Threads returns the threads that the units are known to hold before they are read.
func Threads(units []logfile.Unit) []string {
	var threads []string
	for _, unit := range units {
		threads = append(threads, unit.Threads...)
	}
	return threads
}

// CompleteThread returns the id of the one thread that starts with prefix, or prefix if none does.
func CompleteThread(units []logfile.Unit, prefix string) (string, error) {
	found := &threadFinder{prefix: prefix, matches: map[string]bool{}}
	for _, id := range Threads(units) {
		found.add(id)
	}
	if len(found.matches) == 0 {
		for _, unit := range units {
			if unit.Threads == nil {
				_ = unit.Read(logfile.Options{}, found) // The caller reads it again, and reports a failure.
			}
		}
	}
	return Complete(slices.Collect(maps.Keys(found.matches)), prefix)
}

// Complete is CompleteThread for threads whose ids are known.
func Complete(threads []string, prefix string) (string, error) {
	matches := slices.DeleteFunc(slices.Sorted(slices.Values(threads)), func(id string) bool { return !strings.HasPrefix(id, prefix) })
	switch {
	case len(matches) == 0 || matches[0] == prefix:
		return prefix, nil
	case isUnder(matches[len(matches)-1], matches[0]):
		return matches[0], nil
	}
	listed := strings.Join(matches[:min(len(matches), 10)], ", ")
	if prefix == "" {
		return "", fmt.Errorf("name one of these: %s", listed)
	}
	return "", fmt.Errorf("%d threads start with %q: %s", len(matches), prefix, listed)
}

// isUnder reports whether a thread is a session, or a subagent or copy that is named after it.
func isUnder(thread, session string) bool {
	return thread == session || strings.HasPrefix(thread, session+"/") || strings.HasPrefix(thread, session+"#")
}

type threadFinder struct {
	logfile.Discard
	prefix  string
	matches map[string]bool
}

func (f *threadFinder) Emit(event *events.Event) {
	if event.Kind != events.NewTrace {
		f.add(event.Thread)
	}
}

func (f *threadFinder) add(id string) {
	if strings.HasPrefix(id, f.prefix) {
		f.matches[id] = true
	}
}
