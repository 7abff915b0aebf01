package drive

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
)

// tally adds up the runs.
type tally struct {
	report *verdict.Builder
	// lesser has, for each rule whose findings fail nothing, the one with the fewest steps.
	lesser map[string]finding
	// uses has the actions that any run took, closing steps included.
	uses map[string]use
	// last is the latest run to end.
	last  *run
	trims trimTally
	// hostFaults has the rules that were broken with no help from the trimmer, and the steps that did it.
	hostFaults map[string][]explore.Action
}

// use is how the steps of one action went.
type use struct {
	taken, refused int
	last           session.Step
}

func newTally(subject string, rules []checker.RuleResult, options checker.Options) tally {
	return tally{
		report: &verdict.Builder{
			Report:   &checker.Report{Rules: rules, Search: &checker.SearchSummary{Subject: subject}},
			Criteria: verdict.Criteria{FailOn: options.FailOn, Require: options.Require},
		},
		lesser: map[string]finding{}, uses: map[string]use{}, hostFaults: map[string][]explore.Action{},
	}
}

func (d *driver) addRun(r *run) {
	d.last = r
	for i, rule := range r.judge.Report().Rules {
		total := &d.report.Rules[i]
		total.Triggered += rule.Triggered
		if rule.Undecided > 0 {
			total.Undecided, total.Needs = total.Undecided+rule.Undecided, rule.Needs
		}
	}
	for _, step := range r.Steps {
		u := d.uses[step.Action]
		u.taken, u.last = u.taken+1, step
		if step.Refusal != "" {
			u.refused++
		}
		d.uses[step.Action] = u
		if step.Trim != nil {
			d.trims.add(step.Trim)
		}
	}
	for _, f := range r.findings {
		if best, known := d.lesser[f.Rule]; !f.Severity.Reaches(d.options.Judge.FailOn) && (!known || f.length < best.length) {
			d.lesser[f.Rule] = f
		}
	}
}

func (d *driver) addSearch(result explore.Result[*run], actions []string) {
	summary := d.report.Search
	summary.Runs, summary.Steps = result.Runs, result.Steps
	summary.IdleActions = slices.DeleteFunc(slices.Clone(actions), func(name string) bool { return d.uses[name].taken > 0 })
	for _, failure := range result.Failures {
		f := failure.System.first(failure.ID)
		switch {
		case failure.Confirmed:
			d.addFinding(f, "found in run %d, shrunk, and confirmed by one more run", failure.FoundIn)
		case !failure.Minimal || result.Stopped:
			d.addFinding(f, "found in run %d; the search ended before it was fully shrunk and confirmed", failure.FoundIn)
		default:
			d.report.Doubt("%s was broken once, but not when the same steps ran again (%s): %s", f.Rule, list(f.actions()), f.Message)
			d.keep(f)
		}
	}
	for _, failure := range result.Failures {
		if failure.Confirmed {
			d.addOthers(failure.System, "shown by the steps for "+failure.ID)
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(d.lesser)) {
		d.addFinding(d.lesser[rule], "the shortest run that showed it; --fail-on %s would shrink and confirm it", d.lesser[rule].Severity)
	}
}

// addOthers reports the run's failures of rules that have no finding yet.
func (d *driver) addOthers(r *run, how string) {
	for _, f := range r.findings {
		if f.Severity.Reaches(d.options.Judge.FailOn) && !d.found(f.Rule) {
			d.addFinding(f, "%s", how)
		}
	}
}

func (d *driver) found(rule string) bool {
	return slices.ContainsFunc(d.report.Findings, func(f checker.Finding) bool { return f.Rule == rule })
}

// addFinding reports f, with a remark on how it came about.
func (d *driver) addFinding(f finding, how string, args ...any) {
	d.report.Remark("%s: %s", f.Rule, fmt.Sprintf(how, args...))
	result := f.placedIn(d.keep(f))
	for _, step := range f.steps() {
		result.Steps = append(result.Steps, step.Step)
	}
	d.report.Add(result)
}

// addError reports what ended the runs, if anything did.
func (d *driver) addError(err error) {
	if err == nil {
		return
	}
	if _, ok := errors.AsType[*explore.StepError](err); ok {
		broken := finding{run: d.last, length: len(d.last.Steps)}
		broken.Message = err.Error()
		err = fmt.Errorf("after the steps %s: %w", list(broken.actions()), err)
		d.keep(broken)
	}
	d.report.Errors = append(d.report.Errors, checker.Problem{Message: err.Error()})
}

func (d *driver) conclude() *checker.Report {
	report := d.report
	for _, action := range slices.Sorted(maps.Keys(d.uses)) {
		if u := d.uses[action]; u.refused == u.taken {
			d.report.Remark("%s never took effect (%d tried): the agent refused %s with %q", action, u.taken, u.last.Taken, u.last.Refusal)
		}
	}
	d.concludeTrims()
	if len(report.Errors) > 0 {
		report.Doubt("an error cut the work short")
	}
	report.DoubtIfIdle()
	return report.Conclude()
}

func list(steps []explore.Action) string {
	var names []string
	for _, step := range steps {
		names = append(names, step.String())
	}
	return strings.Join(names, ", ")
}
