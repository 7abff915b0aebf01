package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/expr"
)

// trial turns what a design's machine does into a report.
type trial struct {
	machine *machine.Machine
	options Options
	report  *verdict.Builder
}

func newTrial(design *spec.Design, faults machine.Faults, options Options) (*trial, error) {
	if options.MaxStates < 0 || options.MaxDepth < 0 || faults.Max != nil && *faults.Max < 0 {
		return nil, errors.New("a bound on states, depth or faults cannot be negative")
	}
	m := machine.New(design.Compiled(), faults)
	m.Redact = options.Redact
	report, err := verdict.NewBuilder(m.Rules, options.criteria())
	report.Search = &verdict.SearchSummary{Subject: m.Design.Name}
	return &trial{machine: m, options: options, report: report}, err
}

// start returns the run of no moves, or nil after an error.
func (t *trial) start() []machine.Step {
	step, err := t.machine.Start()
	if err != nil {
		t.fail(&machine.Error{Err: err})
		return nil
	}
	return []machine.Step{step}
}

func (t *trial) fail(err error) {
	t.report.Errors = append(t.report.Errors, verdict.Problem{Message: t.machine.Shown(err).Error()})
	t.report.Doubt("an expression of the design failed")
}

func (t *trial) bounds() search.Options {
	bounds := search.Options{MaxStates: t.options.MaxStates, MaxDepth: cmp.Or(t.options.MaxDepth, DefaultMaxDepth), Progress: t.options.Progress}
	if bounds.MaxStates == 0 {
		bounds.MaxStates, bounds.MaxBytes = DefaultMaxStates, 1<<30
	}
	return bounds
}

// extent is how much a search is to find out.
type extent uint8

const (
	// untilDecided may stop some way after a violation.
	untilDecided extent = iota
	toTheEnd
	// withFinish also asks whether the design can always become done.
	withFinish
)

func (t *trial) verify(ctx context.Context, goal extent) search.Result {
	run := t.start()
	if run == nil {
		return search.Result{Stop: search.Failed}
	}
	bounds := t.bounds()
	if bounds.Finish = goal == withFinish && t.machine.Design.MustFinish(); goal == untilDecided && t.options.MaxStates == 0 {
		bounds.Patience, bounds.Fails = 200_000, func(rule int) bool { return t.report.Rules[rule].Severity.Reaches(t.options.FailOn) }
	}
	result := search.Run(ctx, t.machine, run, bounds)
	summary := t.report.Search
	summary.States, summary.Depth = result.States, result.Depth
	for i, times := range result.Triggered {
		t.report.Rules[i].Triggered = times
	}
	for _, action := range t.machine.Design.Actions {
		summary.CountAction(action.Name, result.Taken[action.Name])
	}
	slices.SortStableFunc(result.Counterexamples, func(a, b machine.Counterexample) int { return len(a.Run) - len(b.Run) })
	for _, found := range result.Counterexamples {
		t.add(found)
		t.explainFairness(found)
	}
	if t.explainStop(result, bounds); result.Stop == search.Complete {
		t.addUnreached(result.Triggered)
	}
	if result.NeverDone && goal != withFinish {
		t.addNeverDone()
	}
	if result.FaultsOnly && t.machine.Design.Done != nil && len(t.report.Findings) == 0 {
		t.report.Remark("In some state the design is not done and only faults are enabled. That is no deadlock; --fault-matrix asks if it can finish.")
	}
	return result
}

func (t *trial) addUnreached(triggered []int) {
	for _, goal := range t.machine.Goals {
		if rule := t.machine.Rule(goal.Rule); triggered[rule] == 0 {
			t.add(machine.Counterexample{Violation: machine.Violation{Rule: t.machine.Rules[rule], Message: t.holdsNowhere(goal.Condition)}})
		}
	}
}

// addNeverDone reports a `done` that no state reaches. It comes and goes with the
// deadlock rule, which is the other half of `done`, and a deadlock says it already.
func (t *trial) addNeverDone() {
	deadlock := t.report.Rule(design.Deadlock)
	if deadlock == nil || deadlock.Findings > 0 || !t.machine.Design.MustFinish() {
		return
	}
	done := t.machine.Design.Done
	rule := verdict.RuleResult{ID: design.CanFinish, Severity: t.finishSeverity(deadlock.Severity), Description: "The design can become done."}
	t.report.Rules = append(t.report.Rules, rule)
	t.report.Add(verdict.Finding{
		Rule: rule.ID, Severity: rule.Severity, File: done.Text.At(0).FileName(), Line: done.Text.At(0).Line, Steps: []verdict.Step{},
		Message: "the design is never done: " + t.holdsNowhere(done),
	})
}

func (t *trial) finishSeverity(otherwise verdict.Severity) verdict.Severity {
	return cmp.Or(verdict.Severity(t.machine.Design.Finish.Severity), otherwise)
}

func (t *trial) holdsNowhere(condition *expr.Expr) string {
	where := "no reachable state"
	if most := t.machine.Faults.Max; most != nil {
		where = fmt.Sprintf("no state that is reachable under --max-faults %d", *most)
	}
	return "`" + oneLine(condition) + "` holds in " + where
}

func oneLine(e *expr.Expr) string { return strings.Join(strings.Fields(e.Text.String()), " ") }

func (t *trial) explainStop(result search.Result, bounds search.Options) {
	switch result.Stop {
	case search.Failed:
		t.fail(result.Err)
	case search.Interrupted:
		t.report.Doubt("interrupted after %d states, at depth %d", result.States, result.Depth)
	case search.OutOfPatience:
		t.report.Remark("The search stopped early, so more rules may be violated. With --max-states it goes on.")
	case search.AtConstraint:
		if result.States == 0 {
			t.report.Doubt("no initial state meets the constraint `%s`, so nothing was searched", oneLine(t.machine.Design.Constraint))
			return
		}
		t.report.Doubt("the search ends at the constraint `%s`; all states within it were visited, and %d just beyond it", oneLine(t.machine.Design.Constraint), result.Beyond)
	case search.AtMaxStates:
		t.report.Doubt("there are more than %d states (--max-states); %s", bounds.MaxStates, growthText(result.Growing))
	case search.AtMaxDepth:
		t.report.Doubt("some runs go on past %d steps (--max-depth); %s", bounds.MaxDepth, growthText(result.Growing))
	case search.AtMaxBytes:
		t.report.Doubt("the states take about %d MiB (--max-states lifts this bound); %s", bounds.MaxBytes>>20, growthText(result.Growing))
	}
}

func growthText(growing []search.Growth) string {
	const mostShown = 5
	var parts []string
	for _, g := range growing[:min(len(growing), mostShown)] {
		unit := "values"
		if g.Entries {
			unit = "entries"
		}
		parts = append(parts, fmt.Sprintf("%s (%d %s)", cmp.Or(g.Variable, "the policies' facts"), g.Values, unit))
	}
	if len(parts) == 0 {
		return "no variable stands out as growing, so a higher bound may do"
	}
	return "still growing: " + strings.Join(parts, ", ")
}

// add reports a counterexample, unless its rule has one.
func (t *trial) add(found machine.Counterexample) {
	if t.report.Rule(found.Rule.ID).Findings == 0 {
		t.report.Add(t.finding(found))
	}
}

func (t *trial) finding(found machine.Counterexample) verdict.Finding {
	rule := found.Rule
	finding := verdict.Finding{Rule: rule.ID, Severity: verdict.Severity(rule.Severity), Message: found.Message, File: rule.Position.FileName(), Line: rule.Position.Line}
	if len(found.Evidence) > 0 {
		finding = judge.Finding(found.Violation)
	}
	finding.Steps, finding.AtStart = t.steps(found.Run), len(found.Run) == 1
	if finding.AtStart {
		finding.Message += ", in the initial state"
	}
	if found.Loop > 0 {
		finding.Loop = new(len(finding.Steps) - found.Loop)
	}
	return finding
}

func (t *trial) steps(run []machine.Step) []verdict.Step {
	steps := []verdict.Step{}
	for i := 1; i < len(run); i++ {
		step := verdict.Step{Action: run[i].Action.Name, Args: run[i].NamedArgs(), FromState: run[i].FromState(), Fault: run[i].Action.Fault, Events: run[i].Events}
		for _, change := range t.machine.Changes(run[i-1].State, run[i].State) {
			step.Changes = append(step.Changes, verdict.Change(change))
		}
		steps = append(steps, step)
	}
	return steps
}
