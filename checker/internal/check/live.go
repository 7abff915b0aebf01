package check

import (
	"errors"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// Judge checks a trace as it grows, at a cost for each event that does not grow with
// the trace. Its Report is always the one that a check of the events so far would
// give. It is for one goroutine at a time.
type Judge struct {
	sink *sink
}

// NewJudge returns a Judge at the start of a trace. It uses neither Watch nor Progress.
func NewJudge(options Options) (*Judge, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	return &Judge{run.newSink(logfile.Unit{})}, nil
}

// Step takes the next event, and returns the findings that it causes, but for those
// in the baseline. The error is that of an expression that failed for the first
// time; it is in the Report too, and the other rules go on.
func (j *Judge) Step(event events.Event) (findings []verdict.Finding, err error) {
	earlier := len(j.sink.Errors)
	findings = j.unaccepted(j.sink.take(&event))
	if len(j.sink.Errors) > earlier {
		err = errors.New(j.sink.Errors[earlier].String())
	}
	return findings, err
}

// Try returns what Step would return for the events, and leaves the Judge as it was.
func (j *Judge) Try(next ...events.Event) ([]verdict.Finding, error) {
	findings, err := j.sink.judge.Try(next...)
	return j.unaccepted(findings), err
}

func (j *Judge) unaccepted(findings []verdict.Finding) []verdict.Finding {
	return slices.DeleteFunc(findings, func(f verdict.Finding) bool { return j.sink.run.accepted[f.Fingerprint] > 0 })
}

// Report returns the report on the events so far, in which an obligation that is
// still open is a note. The Judge can go on afterwards.
func (j *Judge) Report() *verdict.Report {
	ended := *j.sink
	ended.Remarks, ended.findings, ended.triggered = ended.Clone(), slices.Clip(ended.findings), slices.Clone(ended.triggered)
	ended.kept, ended.omitted, ended.gaps = maps.Clone(ended.kept), maps.Clone(ended.omitted), maps.Clone(ended.gaps)
	ended.endTrace()
	total := ended.run.newTally()
	total.add(&ended)
	return total.conclude()
}
