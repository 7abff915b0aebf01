// Package pi reads the session files of pi, and of agents that share its format, such as
// OpenClaw. docs/pi.md says what it makes of them.
//
// A file is a header and then a tree of rows, each of which names its parent. No row says
// that the user went back. The only sign is a row whose parent is not the row before it.
//
// Package format types the rows, and package loader says what a restart rebuilds from them.
// Here, a [reader] takes one row at a time and hands it to the owners of the thread's state:
//
//   - [branches] knows the moment of the conversation after each row, and what a move to
//     another row, a compaction or an edit means.
//   - [turns] infers where turns begin and end, and which prompts waited in a queue.
//   - [pairs] decides when a call without a result is worth telling.
//   - [restart] forecasts a restart from the rows so far, and changes nothing.
package pi

import (
	"cmp"
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/pi/format"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

// Recognize tells from its first rows whether f is a session of pi.
func Recognize(f *logfile.File) bool {
	_, found := sessionOf(f)
	return found
}

// sessionOf returns the id in the header of a session. One that has lost its header is
// still recognised, and goes by the id in its file name.
func sessionOf(f *logfile.File) (id string, found bool) {
	const mostRows = 5
	seen := 0
	// A file that cannot be read is not recognised, and the caller says why.
	_ = logfile.Scan(f, logfile.Discard{}, func(_ int, row *format.Row) bool {
		seen++
		kind := row.Kind()
		if kind == format.Header && row.Timestamp != nil {
			id = row.ID
		}
		found = found || id != "" || kind != format.Unknown && row.ID != "" && row.ParentID != nil
		return id == "" && seen < mostRows
	})
	return cmp.Or(id, format.SessionIn(f.Path)), found
}

// Plan makes a unit of each file, since even a fork needs nothing from its source.
func Plan(files []*logfile.File, _ []events.Event) []logfile.Unit {
	ids := make([]string, len(files))
	parallel.Each(len(files), func(i int) { ids[i], _ = sessionOf(files[i]) })
	var units []logfile.Unit
	copies := map[string][]*logfile.File{}
	for i, f := range files {
		thread, earlier := ids[i], copies[ids[i]]
		copies[thread] = append(earlier, f)
		if len(earlier) > 0 {
			thread = fmt.Sprintf("%s#%d", thread, len(earlier)+1)
		}
		units = append(units, logfile.Unit{
			Threads: []string{thread},
			Files:   []*logfile.File{f},
			Read: func(options logfile.Options, sink logfile.Sink) error {
				if len(earlier) > 0 {
					sink.Warn(f.Path, 0, fmt.Sprintf("%s holds the same session, so this file is checked as thread %s", earlier[0].Path, thread))
				}
				return read(f, thread, options, sink)
			},
		})
	}
	return units
}

func read(f *logfile.File, thread string, options logfile.Options, sink logfile.Sink) error {
	r := newReader(f, thread, options, sink)
	err := logfile.ScanWith(f, func(line int, row *format.Row) bool {
		r.feed(line, row)
		return true
	}, func(line int, cause error) {
		r.noteLine(line)
		f.WarnOfSkip(sink, line, cause)
	})
	if err == nil {
		r.restart.forecast(options)
	}
	return err
}
