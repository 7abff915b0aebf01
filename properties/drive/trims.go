package drive

import (
	"cmp"
	"errors"
	"maps"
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
	var byItself map[string]int
	for _, f := range found {
		r.broken[f.Rule]++
		last := f.Evidence[len(f.Evidence)-1]
		switch {
		case f.Rule == predictionRule:
			// The trimmer is judged by real requests, so this says nothing about it.
			f.Severity = checker.Note
		case strings.HasPrefix(string(last.Kind), "rewrite."):
		case !trimmed:
			r.noteHostFault(f.Rule)
			continue
		default:
			if byItself == nil {
				if byItself, err = r.withoutTrims(); err != nil {
					return nil, err
				}
			}
			if byItself[f.Rule] >= r.broken[f.Rule] {
				r.noteHostFault(f.Rule)
				continue
			}
		}
		blamed = append(blamed, f)
	}
	return blamed, nil
}

// noteHostFault keeps the shortest steps with which the agent broke a rule by itself.
func (r *run) noteHostFault(rule string) {
	known, seen := r.driver.hostFaults[rule]
	if !seen || len(r.Steps) < len(known) {
		r.driver.hostFaults[rule] = finding{run: r, length: len(r.Steps)}.actions()
	}
}

// withoutTrims takes the run's steps again, with only the restart that goes with each trim,
// and counts the findings of each rule.
func (r *run) withoutTrims() (broken map[string]int, err error) {
	setup := *r.driver.setup
	setup.Actions = append(slices.Clone(setup.Actions), "restart")
	control, err := r.driver.startWith(r.ctx, &setup)
	if err != nil {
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
	return control.broken, err
}

// trimTally adds up what the trim command did in all runs.
type trimTally struct {
	ran, rewrote, altered int
	// onSavedFaults says that all runs replay harm that was done before. To leave such a session alone is a mend.
	onSavedFaults bool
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
	for _, rule := range slices.Sorted(maps.Keys(d.hostFaults)) {
		d.report.Remark("not held against the trim command, since the agent does it without one: %s, after %s", rule, list(d.hostFaults[rule]))
	}
	switch t := d.trims; {
	case d.setup.Trim == nil || len(d.report.Errors) > 0:
	case t.ran == 0:
		d.report.Doubt("the trim command never ran")
	case t.rewrote == 0 && t.onSavedFaults:
		d.report.Remark("the trim command left these sessions as they were, so it does not repeat the saved faults; only a search tests what it does change")
	case t.rewrote == 0:
		d.report.Doubt("the trim command never changed a log (%d tried), so nothing of it was checked; %s", t.ran, t.lastWords)
	default:
		d.report.Remark("trims: %d in all, %d changed a log, %d changed what the model gets", t.ran, t.rewrote, t.altered)
	}
}
