package checker

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/source"
)

const (
	mostWarningsPerFile = 20
	mostIgnoredNames    = 200
)

// remarks collects what a reader or the monitor says about the input, within bounds.
type remarks struct {
	warnings, errors []Problem
	warned           map[string]int
	ignored          map[string]int
	failedAt         []source.Position
}

// Warn implements logfile.Sink.
func (r *remarks) Warn(file string, line int, message string) {
	if r.warned == nil {
		r.warned = map[string]int{}
	}
	if r.warned[file]++; r.warned[file] <= mostWarningsPerFile {
		r.warnings = append(r.warnings, Problem{File: file, Line: line, Message: message})
	}
}

// allWarnings returns the warnings kept, and says where there were more.
func (r *remarks) allWarnings() []Problem {
	all := slices.Clone(r.warnings)
	for _, file := range slices.Sorted(maps.Keys(r.warned)) {
		if more := r.warned[file] - mostWarningsPerFile; more > 0 {
			all = append(all, Problem{File: file, Message: fmt.Sprintf("%d more warnings are not shown", more)})
		}
	}
	return all
}

// Ignore implements logfile.Sink.
func (r *remarks) Ignore(what string) {
	if r.ignored == nil {
		r.ignored = map[string]int{}
	}
	if len(r.ignored) >= mostIgnoredNames && r.ignored[what] == 0 {
		what = "others"
	}
	r.ignored[what]++
}

func (r *remarks) fail(err error) {
	if err != nil {
		r.errors = append(r.errors, Problem{Message: err.Error()})
	}
}

// failAt keeps the first failure of each expression, with the event that caused it.
func (r *remarks) failAt(event *events.Event, err error) {
	if failure, ok := errors.AsType[*source.Error](err); ok {
		if slices.Contains(r.failedAt, failure.Position) {
			return
		}
		r.failedAt = append(r.failedAt, failure.Position)
	} else if len(r.errors) > 0 {
		return
	}
	r.errors = append(r.errors, Problem{File: event.File, Line: event.Line, Message: fmt.Sprintf("a rule cannot be evaluated at this %s event:\n%v", event.Kind, err)})
}

func problems(errs []error) []Problem {
	var r remarks
	for _, err := range errs {
		r.fail(err)
	}
	return r.errors
}
