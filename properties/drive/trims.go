package drive

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
)

// blameTrimmer returns those of a step's findings that the trimmer answers for. Hosts have
// faults of their own, and a trimmer's gate must not fail on them.
func (r *run) blameTrimmer(found []checker.Finding) (blamed []checker.Finding, err error) {
	trimmed := slices.ContainsFunc(r.Steps, func(step session.Step) bool { return step.Trim != nil })
	var control *run
	for _, f := range found {
		r.broken[f.Rule]++
		last := f.Evidence[len(f.Evidence)-1]
		switch {
		case f.Rule == predictionRule:
			// The trimmer is judged by real requests, so this says nothing about it.
			f.Severity = checker.Note
		case strings.HasPrefix(string(last.Kind), "rewrite."):
		case !trimmed:
			r.driver.hostFaults[f.Rule] = true
			continue
		default:
			if control == nil {
				if control, err = r.withoutTrims(); err != nil {
					return nil, err
				}
			}
			if control.broken[f.Rule] >= r.broken[f.Rule] {
				r.driver.hostFaults[f.Rule] = true
				continue
			}
		}
		blamed = append(blamed, f)
	}
	return blamed, nil
}

// withoutTrims takes the run's steps again, with only the restart that goes with each trim.
func (r *run) withoutTrims() (control *run, err error) {
	setup := *r.driver.setup
	setup.Actions = append(slices.Clone(setup.Actions), "restart")
	if control, err = r.driver.startWith(r.ctx, &setup); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, control.Session.Close()) }()
	for _, step := range r.Steps {
		action := step.Taken
		if step.Trim != nil {
			action = explore.Action{Name: "restart"}
		}
		if step.Trim != nil && setup.Trim.Live || !slices.ContainsFunc(control.Enabled(), action.Is) {
			continue
		}
		if err := control.Take(action); err != nil {
			return nil, err
		}
	}
	found, err := control.judgeSteps()
	for _, f := range found {
		control.broken[f.Rule]++
	}
	return control, err
}

// trimTally adds up what the trim command did in all runs.
type trimTally struct {
	ran, rewrote, altered int
	// lastWords is the end of what it wrote the last time.
	lastWords string
}

func (t *trimTally) add(done *session.Trim) {
	t.ran++
	if done.Rewrote {
		t.rewrote++
	}
	if done.Altered {
		t.altered++
	}
	t.lastWords = "its stderr is empty"
	if words := strings.TrimSpace(cmp.Or(strings.TrimSpace(done.Output.Stderr), done.Output.Stdout)); words != "" {
		t.lastWords = "its last output was " + strconv.Quote(words)
	}
}

// concludeTrims keeps a trimmer that was never put to the test from passing.
func (d *driver) concludeTrims() {
	switch t := d.trims; {
	case d.setup.Trim == nil || len(d.report.Errors) > 0:
	case t.ran == 0:
		d.report.Doubt("the trim command never ran")
	case t.rewrote == 0:
		d.report.Doubt("the trim command never changed a log (%d tried), so nothing of it was checked; %s", t.ran, t.lastWords)
	default:
		d.report.Remark("trims: %d in all, %d changed a log, %d changed what the model gets", t.ran, t.rewrote, t.altered)
	}
}
