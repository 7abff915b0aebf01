package codex

import (
	"maps"
	"slices"
	"sync"

	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/library"
	"github.com/reentry/reentry/events/logfile"
)

// Recognize reports whether f is a rollout or an app-server log.
func Recognize(f *logfile.File) bool { return library.Recognize(f) }

// Effect reports whether a call may change something, as its tool.call event does.
// The name is the one in a rollout, after its namespace and a dot if it has one.
func Effect(name string, arguments []byte) bool { return format.HasEffect(name, string(arguments)) }

// Plan returns one unit for each thread that has a rollout, and one for the app-server
// logs and the threads that only they show.
func Plan(files []*logfile.File) []logfile.Unit {
	l := library.New(files)
	readTraffic := sync.OnceValue(func() *trafficLog { return readTrafficLog(l) })
	var units []logfile.Unit
	for _, id := range l.Threads {
		units = append(units, logfile.Unit{
			Threads: []string{id},
			Files:   l.Files(id),
			Read: func(options logfile.Options, sink logfile.Sink) error {
				return newLineage(l, newThread(id, readTraffic().threads[id], options, sink)).read()
			},
		})
	}
	if len(l.Traffic) > 0 {
		units = append(units, logfile.Unit{Files: l.Traffic, Read: func(options logfile.Options, sink logfile.Sink) error {
			return readTraffic().report(l, options, sink)
		}})
	}
	return units
}

// trafficLog is the app-server logs, read once for all units. What the reading had to
// say waits for the one unit that reports on them.
type trafficLog struct {
	logfile.Discard
	threads  map[string]*appserver.Thread
	err      error
	warnings []func(logfile.Sink)
	ignored  map[string]int
}

func readTrafficLog(rollouts *library.Library) *trafficLog {
	log := &trafficLog{ignored: map[string]int{}}
	log.threads, log.err = appserver.Read(rollouts.Traffic, func(id string) bool { return !rollouts.Has(id) }, log)
	return log
}

func (l *trafficLog) Warn(file string, line int, message string) {
	l.warnings = append(l.warnings, func(sink logfile.Sink) { sink.Warn(file, line, message) })
}

func (l *trafficLog) Ignore(what string) { l.ignored[what]++ }

func (l *trafficLog) report(rollouts *library.Library, options logfile.Options, sink logfile.Sink) error {
	for _, warn := range l.warnings {
		warn(sink)
	}
	for _, what := range slices.Sorted(maps.Keys(l.ignored)) {
		for range l.ignored[what] {
			sink.Ignore(what)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(l.threads)) {
		if !rollouts.Has(id) {
			newThread(id, l.threads[id], options, sink).readTraffic()
		}
	}
	return l.err
}
