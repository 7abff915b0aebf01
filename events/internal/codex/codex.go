// Package codex reads the logs of OpenAI's Codex: rollout files of every age, and the
// JSON-RPC traffic of its app-server. docs/codex.md says what each can show.
//
// The library groups rollouts into threads by their heads, and a thread's lineage says
// which parts of which files to read. A rollout takes their records one by one, while
// merge.go brings in the steps of the traffic that lie between them. The thread keeps three
// accounts: what the user meant to keep (its ledger), what a restart would load (package
// loader), and what the model has. Events state how each of them changes.
package codex

import (
	"maps"
	"slices"
	"sync"

	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/logfile"
)

// Recognize reports whether f is a rollout or an app-server log.
func Recognize(f *logfile.File) bool { return readHead(f).format != unknownFormat }

// Plan returns one unit for each thread that has a rollout, and one for the app-server
// logs and the threads that only they show.
func Plan(files []*logfile.File) []logfile.Unit {
	library, traffic := shelve(files)
	readTraffic := sync.OnceValue(func() *trafficLog { return readTrafficLog(traffic, library) })
	var units []logfile.Unit
	for _, id := range library.order {
		units = append(units, logfile.Unit{
			Threads: []string{id},
			Files:   library.files(id),
			Read: func(options logfile.Options, sink logfile.Sink) error {
				return newThread(id, readTraffic().threads[id], options, sink).readRollouts(library)
			},
		})
	}
	if len(traffic) > 0 {
		units = append(units, logfile.Unit{Files: traffic, Read: func(options logfile.Options, sink logfile.Sink) error {
			return readTraffic().report(library, options, sink)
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

func readTrafficLog(files []*logfile.File, library *library) *trafficLog {
	log := &trafficLog{ignored: map[string]int{}}
	log.threads, log.err = appserver.Read(files, func(id string) bool { return !library.has(id) }, log)
	return log
}

func (l *trafficLog) Warn(file string, line int, message string) {
	l.warnings = append(l.warnings, func(sink logfile.Sink) { sink.Warn(file, line, message) })
}

func (l *trafficLog) Ignore(what string) { l.ignored[what]++ }

func (l *trafficLog) report(library *library, options logfile.Options, sink logfile.Sink) error {
	for _, warn := range l.warnings {
		warn(sink)
	}
	for _, what := range slices.Sorted(maps.Keys(l.ignored)) {
		for range l.ignored[what] {
			sink.Ignore(what)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(l.threads)) {
		if !library.has(id) {
			newThread(id, l.threads[id], options, sink).readTraffic()
		}
	}
	return l.err
}
