// Package claude reads the logs of Claude Code: transcripts, subagent files and
// stream-json output. docs/claude.md says what it makes of them.
package claude

import (
	"fmt"
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

const host = "claude"

// Recognize tells from its first records whether f is a log of Claude Code.
func Recognize(f *logfile.File) bool { return readHead(f, false).format != otherFormat }

// Plan divides recognised files into units: one for each transcript, and one for
// the sessions that only streams or cursors name. cursors are the cursor events
// of the program that hosts Claude Code.
func Plan(files []*logfile.File, cursors []events.Event) []logfile.Unit {
	l := newLibrary(files, cursors)
	var units []logfile.Unit
	for _, s := range l.transcripts {
		units = append(units, logfile.Unit{
			Threads: []string{s.name},
			Files:   []*logfile.File{s.file},
			Read: func(options logfile.Options, sink logfile.Sink) error {
				if s.copyOf != nil {
					sink.Warn(s.file.Path, 0, fmt.Sprintf("%s holds the same session, so this file is checked as thread %s", s.copyOf.Path, s.name))
				}
				return (&transcript{session: s, library: l, options: options, sink: sink}).read()
			},
		})
	}
	var orphans []string
	for _, name := range slices.Sorted(maps.Keys(l.cursors)) {
		if l.sessions[name] == nil {
			orphans = append(orphans, name)
		}
	}
	if len(l.streams)+len(orphans) > 0 {
		unit := logfile.Unit{Files: l.streams, Read: func(options logfile.Options, sink logfile.Sink) error {
			return l.readWithoutTranscripts(orphans, options, sink)
		}}
		if len(l.streams) == 0 {
			unit.Threads = orphans
		}
		units = append(units, unit)
	}
	return units
}
