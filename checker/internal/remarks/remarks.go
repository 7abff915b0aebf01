// Package remarks collects what a reader or the monitor says about the input, within bounds.
package remarks

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/source"
)

const (
	mostWarningsPerFile = 20
	mostIgnoredNames    = 200
)

// Remarks is the half of a logfile.Sink that takes no events. The zero Remarks is empty.
type Remarks struct {
	Errors []verdict.Problem
	// Ignored counts unknown record types, fields and kinds, by name.
	Ignored map[string]int

	warnings []verdict.Problem
	warned   map[string]int
	failedAt []source.Position
}

// Warn implements logfile.Sink.
func (r *Remarks) Warn(file string, line int, message string) {
	if r.warned == nil {
		r.warned = map[string]int{}
	}
	if r.warned[file]++; r.warned[file] <= mostWarningsPerFile {
		r.warnings = append(r.warnings, verdict.Problem{File: file, Line: line, Message: message})
	}
}

// Warnings returns the warnings kept, and says where there were more.
func (r *Remarks) Warnings() []verdict.Problem {
	all := slices.Clone(r.warnings)
	for _, file := range slices.Sorted(maps.Keys(r.warned)) {
		if more := r.warned[file] - mostWarningsPerFile; more > 0 {
			all = append(all, verdict.Problem{File: file, Message: fmt.Sprintf("%d more warnings are not shown", more)})
		}
	}
	return all
}

// Ignore implements logfile.Sink.
func (r *Remarks) Ignore(what string) {
	if r.Ignored == nil {
		r.Ignored = map[string]int{}
	}
	if len(r.Ignored) >= mostIgnoredNames && r.Ignored[what] == 0 {
		what = "others"
	}
	r.Ignored[what]++
}

// Fail keeps an error, unless it is nil.
func (r *Remarks) Fail(err error) { r.Errors = append(r.Errors, verdict.Problems(err)...) }

// FailAt keeps the first failure of each expression, with the event that caused it.
func (r *Remarks) FailAt(event *events.Event, err error) {
	if failure, ok := errors.AsType[*source.Error](err); ok {
		if slices.Contains(r.failedAt, failure.Position) {
			return
		}
		r.failedAt = append(r.failedAt, failure.Position)
	} else if len(r.Errors) > 0 {
		return
	}
	r.Errors = append(r.Errors, verdict.Problem{File: event.File, Line: event.Line, Message: fmt.Sprintf("a rule cannot be evaluated at this %s event:\n%v", event.Kind, err)})
}

// Clone returns remarks that can go on separately.
func (r *Remarks) Clone() Remarks {
	return Remarks{slices.Clone(r.Errors), maps.Clone(r.Ignored), slices.Clone(r.warnings), maps.Clone(r.warned), slices.Clone(r.failedAt)}
}
