package drive

import (
	"context"
	"errors"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
)

// run is a session under the eyes of the policies.
type run struct {
	*session.Session
	driver *driver

	trace []events.Event
	// judged counts the steps whose events are in the trace, and rules says how they fared.
	judged   int
	rules    []checker.RuleResult
	findings []finding
	// evidence is set by Close.
	evidence session.Evidence
}

// finding is a violation, with the run that showed it.
type finding struct {
	checker.Finding
	run *run
	// length is the number of steps that it took.
	length int
}

// traceFile is where the evidence of a finding points.
const traceFile = "trace.jsonl"

func (d *driver) start(ctx context.Context) (*run, error) {
	s, err := session.Start(ctx, d.setup)
	if err != nil {
		return nil, err
	}
	return &run{Session: s, driver: d}, nil
}

// Apply implements explore.System.
func (r *run) Apply(action explore.Action) ([]string, error) {
	if err := r.Take(action); err != nil {
		return nil, err
	}
	return r.judge(false)
}

// Finish implements explore.System.
func (r *run) Finish() (failed []string, err error) {
	for more := true; more; {
		if more, err = r.Probe(); err != nil {
			return nil, err
		}
		broken, err := r.judge(!more)
		if err != nil {
			return nil, err
		}
		failed = append(failed, broken...)
	}
	return failed, nil
}

// Close implements explore.System.
func (r *run) Close() (err error) {
	r.evidence, err = r.Evidence()
	r.driver.addRun(r)
	return errors.Join(err, r.Session.Close())
}

// judge checks the trace so far, and returns the rules that it newly fails. Notes
// wait for the end, since an obligation that is merely still open is one too.
func (r *run) judge(ended bool) (failed []string, err error) {
	for ; r.judged < len(r.Steps); r.judged++ {
		for _, event := range r.Steps[r.judged].Events {
			// The first line of a trace file holds its version.
			event.File, event.Line = traceFile, len(r.trace)+2
			r.trace = append(r.trace, event)
		}
	}
	options := r.driver.options.Judge
	report, err := checker.Check(r.trace, options)
	if err != nil {
		return nil, err
	}
	if len(report.Errors) > 0 {
		return nil, errors.New(report.Errors[0].String())
	}
	r.rules = report.Rules
	for _, f := range report.Findings {
		known := slices.ContainsFunc(r.findings, func(old finding) bool { return old.Fingerprint == f.Fingerprint })
		if known || f.Severity == checker.Note && !ended {
			continue
		}
		r.findings = append(r.findings, finding{Finding: f, run: r, length: len(r.Steps)})
		if f.Severity.Reaches(options.FailOn) {
			failed = append(failed, f.Rule)
		}
	}
	return failed, nil
}

// first returns the first finding of a rule that the run broke.
func (r *run) first(rule string) finding {
	return r.findings[slices.IndexFunc(r.findings, func(f finding) bool { return f.Rule == rule })]
}

// steps returns those that led to the finding.
func (f finding) steps() []session.Step { return f.run.Steps[:f.length] }

func (f finding) actions() (taken []explore.Action) {
	for _, step := range f.steps() {
		taken = append(taken, step.Taken)
	}
	return taken
}
