package claude

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/logfile"
)

// Recognize tells from its first records whether f is a log of Claude Code.
func Recognize(f *logfile.File) bool {
	head := readHead(f, false)
	return head.IsTranscript || head.IsStream
}

// Effect reports whether a call of a tool with these JSON arguments may change something.
func Effect(name string, arguments []byte) bool { return format.Effect(name, arguments) }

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
				return newTranscript(s, l, options, sink).read()
			},
		})
	}
	orphans := slices.DeleteFunc(slices.Sorted(maps.Keys(l.cursors)), func(name string) bool { return l.sessions[name] != nil })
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

func readHead(f *logfile.File, withOwner bool) format.Head {
	text, err := f.Open()
	if err != nil {
		return format.Head{} // Whoever reads the file reports that.
	}
	defer text.Close()
	return format.ReadHead(text, withOwner)
}

// threadStarted returns the first event of a thread. It lists the kinds that its logs
// cannot show, given which of them there are.
func threadStarted(transcript, stream, cursors bool) events.Event {
	unseen := []events.Kind{events.ViewKept, events.ViewDropped, events.WorkScheduled, events.ActionCompleted}
	if !transcript {
		unseen = append(unseen,
			events.PromptRecorded, events.PromptUndone, events.UndoStored, events.HistoryEntered, events.HistoryLeft,
			events.HistoryRestored, events.SourceRetains, events.InputAccepted, events.ToolUnpaired, events.LogAppended)
	}
	if !stream {
		unseen = append(unseen, events.UndoAcknowledged)
	}
	if !stream && !cursors {
		unseen = append(unseen, events.CursorChecked)
	}
	return events.Event{Kind: events.ThreadStarted, Unseen: unseen, Attrs: map[string]any{"host": "claude"}}
}
