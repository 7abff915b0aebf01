// Package native reads reentry's own trace format as one of the log formats.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/loose"
)

type row struct {
	loose.Event
	Version jsonl.Raw            `json:"version"`
	Unknown map[string]jsonl.Raw `json:",embed"`
}

// Prepare implements jsonl.Preparer.
func (r *row) Prepare() error {
	if r.Kind == "" && r.Version == nil {
		return errors.New(`the event has no "kind"`)
	}
	r.Kind = cmp.Or(r.Kind, events.NewTrace)
	r.Measure()
	return nil
}

// Recognize reports whether f is a trace. Other files have a "kind" field too,
// so one that the user did not name must also look like a trace in its other fields.
func Recognize(f *logfile.File) bool {
	const mostRecords = 20
	found, seen := false, 0
	// A file that cannot be read is not recognised, and the caller says why.
	_ = logfile.Scan(f, logfile.Discard{}, func(_ int, fields *map[string]jsonl.Raw) bool {
		seen++
		kind := events.Kind((*fields)["kind"].Text())
		found = kind == events.NewTrace || slices.Contains(events.Kinds(), kind) || kind != "" && (f.Named || mostlyEventFields(*fields))
		return !found && seen < mostRecords
	})
	return found
}

func mostlyEventFields(fields map[string]jsonl.Raw) bool {
	common := strings.Fields("kind thread id turn ref process time ok effect name reason text task lineage generation attrs")
	return 2*len(slices.DeleteFunc(common, func(name string) bool { return fields[name] == nil })) >= len(fields)
}

// Unit returns the work of reading one trace.
func Unit(f *logfile.File) logfile.Unit {
	return logfile.Unit{Files: []*logfile.File{f}, Read: func(_ logfile.Options, sink logfile.Sink) error {
		checked, relied := false, map[string]bool{}
		err := read(f, sink, func(event *events.Event) bool {
			switch event.Kind {
			case events.CursorSaved, events.CursorUsed:
				relied[event.ID] = true
			case events.CursorReleased:
				delete(relied, event.ID)
			case events.CursorChecked:
				checked = true
			}
			sink.Emit(event)
			return true
		})
		if len(relied) > 0 && !checked {
			sink.Warn(f.Path, 0, "its cursors were not looked up; that takes a file of cursor events alone, named beside the transcripts")
		}
		return err
	}}
}

// Cursors returns the events of a trace that holds nothing but a host's cursors,
// and the work of reporting on its lines. For any other trace it returns none.
func Cursors(f *logfile.File) ([]events.Event, logfile.Unit) {
	var cursors []events.Event
	others := false
	err := read(f, logfile.Discard{}, func(event *events.Event) bool {
		if others = !strings.HasPrefix(string(event.Kind), "cursor.") && event.Kind != events.NewTrace; event.Kind != events.NewTrace {
			cursors = append(cursors, *event)
		}
		return !others
	})
	if others || err != nil {
		return nil, logfile.Unit{}
	}
	return cursors, logfile.Unit{Threads: []string{}, Files: []*logfile.File{f}, Read: func(_ logfile.Options, sink logfile.Sink) error {
		return read(f, sink, func(*events.Event) bool { return true })
	}}
}

func read(f *logfile.File, sink logfile.Sink, visit func(*events.Event) bool) error {
	var tooNew, misfit error
	// A wrong type is no damage: the trace's writer gets every such event wrong.
	skip := func(line int, cause error) {
		if misfit == nil && errors.Is(cause, jsonl.ErrMisfit) {
			misfit = fmt.Errorf("%s:%d: the event cannot be checked: %w", f.Path, line, cause)
		} else {
			f.WarnOfSkip(sink, line, cause)
		}
	}
	started := false
	err := logfile.ScanWith(f, func(line int, r *row) bool {
		if r.Kind == events.NewTrace {
			if r.Version != nil && string(r.Version) != fmt.Sprint(events.TraceVersion) {
				tooNew = fmt.Errorf("%s:%d: this release reads trace version %d, not %.20s", f.Path, line, events.TraceVersion, r.Version)
				return false
			}
			return !started || visit(&r.Event.Event)
		}
		if r.Kind == events.TraceWarning {
			sink.Warn(cmp.Or(r.File, f.Path), r.Line, r.Detail)
			return true
		}
		started = true
		if r.Unknown != nil { // Starting a loop over no map is not free.
			for name := range r.Unknown {
				sink.Ignore("field " + name)
			}
		}
		if r.File == "" {
			r.File, r.Line = f.Path, line
		}
		return visit(&r.Event.Event)
	}, skip)
	return cmp.Or(tooNew, err, misfit)
}
