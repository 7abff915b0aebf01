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
	ctx    context.Context
	driver *driver
	judge  *checker.Judge

	trace []events.Event
	// judged counts the steps whose events are in the trace.
	judged   int
	findings []finding
	// broken counts the findings of each rule, with those that are not the trimmer's.
	broken map[string]int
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

func (d *driver) start(ctx context.Context) (*run, error) { return d.startWith(ctx, d.setup) }

func (d *driver) startWith(ctx context.Context, setup *session.Setup) (*run, error) {
	judge, err := checker.NewJudge(d.options.Judge)
	if err != nil {
		return nil, err
	}
	s, err := session.Start(ctx, setup)
	if err != nil {
		return nil, err
	}
	return &run{Session: s, ctx: ctx, driver: d, judge: judge, broken: map[string]int{}}, nil
}

// Apply implements explore.System.
func (r *run) Apply(action explore.Action) ([]string, error) {
	if err := r.Take(action); err != nil {
		return nil, err
	}
	return r.assess()
}

// Finish implements explore.System.
func (r *run) Finish() (failed []string, err error) {
	for more := true; more; {
		if more, err = r.TakeClosing(); err != nil {
			return nil, err
		}
		broken, err := r.assess()
		if err != nil {
			return nil, err
		}
		failed = append(failed, broken...)
		if len(failed) > 0 && r.driver.setup.Trim != nil {
			return failed, nil // Further steps would only show the same harm again, under another rule.
		}
	}
	// An obligation that is still open is a note, which only the report has.
	notes := slices.DeleteFunc(r.judge.Report().Findings, func(f checker.Finding) bool {
		known := slices.ContainsFunc(r.findings, func(old finding) bool { return old.Fingerprint == f.Fingerprint })
		return known || f.Severity != checker.Note
	})
	return append(failed, r.add(notes)...), nil
}

// Close implements explore.System.
func (r *run) Close() (err error) {
	r.evidence, err = r.Evidence()
	r.driver.addRun(r)
	return errors.Join(err, r.Session.Close())
}

// assess judges the new steps, and returns the rules that they fail.
func (r *run) assess() ([]string, error) {
	found, err := r.judgeSteps()
	if err == nil && r.driver.setup.Trim != nil {
		found, err = r.blameTrimmer(found)
	}
	return r.add(found), err
}

// judgeSteps gives the judge the events that it has not had.
func (r *run) judgeSteps() (found []checker.Finding, err error) {
	for ; r.judged < len(r.Steps); r.judged++ {
		for _, event := range r.Steps[r.judged].Events {
			// The first line of a trace file holds its version.
			event.File, event.Line = traceFile, len(r.trace)+2
			r.trace = append(r.trace, event)
			more, err := r.judge.Step(event)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	}
	return found, nil
}

func (r *run) add(found []checker.Finding) (failed []string) {
	for _, f := range found {
		r.findings = append(r.findings, finding{Finding: f, run: r, length: len(r.Steps)})
		if f.Severity.Reaches(r.driver.options.Judge.FailOn) {
			failed = append(failed, f.Rule)
		}
	}
	return failed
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
