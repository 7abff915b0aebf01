package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/suggest"
)

// sample turns the runs of one search into a report.
type sample struct {
	options Options
	source  source
	plan    explore.Options
	report  *checker.Report
	ids     []string
	// triggered runs parallel to ids.
	triggered []int
	budget    budget
	// broken is set by an error of the subject.
	broken bool
}

// source is a subject's side of one sample.
type source interface {
	start(context.Context) (run, error)
	// conclude completes the report, given how often each action fired. No run starts after it.
	conclude(fired map[string]int) *checker.Report
}

func newSample(name string, rules []*policy.Rule, options Options) (*sample, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if len(rules) == 0 {
		return nil, errors.New("no rule is in force, so nothing would be checked")
	}
	summary := &checker.SearchSummary{Subject: name, Sampled: true, Seed: &options.Seed}
	s := &sample{options: options, report: &checker.Report{Search: summary}, triggered: make([]int, len(rules))}
	for _, rule := range rules {
		s.ids = append(s.ids, rule.ID)
		s.report.Rules = append(s.report.Rules, checker.RuleResult{ID: rule.ID, Severity: checker.Severity(rule.Severity), Description: rule.Description})
	}
	if err := suggest.FirstUnknown("required rule", options.Require, s.ids); err != nil {
		return nil, err
	}
	s.plan = explore.Options{
		Seed: options.Seed, Runs: cmp.Or(options.Runs, DefaultRuns), Steps: cmp.Or(options.Steps, DefaultSteps),
		Offset: max(options.Shard.Index-1, 0), Stride: options.Shard.Count, KeepGoing: true, VaryFaultRate: true,
		Enough: func() bool { return s.broken || s.overBudget() },
	}
	if options.Progress != nil {
		s.plan.Progress = func(p explore.Progress) { options.Progress(p.Runs, p.Failures) }
	}
	return s, nil
}

func (s *sample) overBudget() bool {
	return s.options.Runs == 0 && s.options.Shard.Count <= 1 && s.budget.spent()
}

// run is one interleaving of a subject.
type run interface {
	explore.System
	explore.Counter
	// finding words the rule that the run broke.
	finding(ctx context.Context, id string) (checker.Finding, error)
	// Err returns the error that ended the run, with its steps.
	Err() error
}

// search does the runs of the plan.
func (s *sample) search(ctx context.Context) *checker.Report {
	result, err := explore.Search(ctx, s.source.start, s.plan)
	s.report.Search.Runs, s.report.Search.Steps = result.Runs, result.Steps
	for _, failure := range result.Failures {
		s.add(ctx, failure)
	}
	switch shard := s.options.Shard; {
	case err != nil:
		s.fail(err)
	case result.Stopped && errors.Is(ctx.Err(), context.DeadlineExceeded):
		s.doubt("the time ran out after %s", report.Count(result.Runs, "run"))
	case result.Stopped:
		s.doubt("interrupted after %s", report.Count(result.Runs, "run"))
	case result.Runs == 0:
		s.doubt("no run falls in shard %d/%d", shard.Index, shard.Count)
	case shard.Count > 1:
		s.remark("This is shard %d/%d of %s.", shard.Index, shard.Count, report.Count(s.plan.Runs, "run"))
	case s.overBudget() && !s.broken && result.Runs < leastRuns:
		s.doubt("the steps are so costly that the default budget ended after %s, and a pass takes %d; set the budget with --runs",
			report.Count(result.Runs, "run"), leastRuns)
	}
	return s.source.conclude(result.Fired)
}

func (s *sample) add(ctx context.Context, failure explore.Failure[run]) {
	if failure.ID == explore.Broken {
		s.fail(failure.System.Err())
		return
	}
	s.addFinding(ctx, failure.System, failure.ID)
	switch {
	case !s.found(failure.ID) || failure.Confirmed || failure.Minimal && ctx.Err() != nil:
	case failure.Minimal:
		s.remark("The same steps did not violate %s again, so something besides them decides the outcome.", failure.ID)
	default:
		s.remark("The search ended while shrinking %s, so some of its steps may be needless.", failure.ID)
	}
}

func (s *sample) addFinding(ctx context.Context, failed run, id string) {
	finding, err := failed.finding(ctx, id)
	if err != nil {
		s.fail(err)
		return
	}
	s.report.Findings = append(s.report.Findings, finding)
	s.report.Rules[slices.Index(s.ids, id)].Findings++
}

func (s *sample) found(id string) bool {
	return slices.ContainsFunc(s.report.Findings, func(f checker.Finding) bool { return f.Rule == id })
}

func (s *sample) fail(err error) {
	if s.report.Errors = append(s.report.Errors, checker.Problem{Message: err.Error()}); len(s.report.Errors) == 1 {
		s.doubt("an error ended the search")
	}
}

func (s *sample) doubt(format string, args ...any) {
	s.report.Doubts = append(s.report.Doubts, fmt.Sprintf(format, args...))
}

func (s *sample) remark(format string, args ...any) {
	s.report.Search.Remarks = append(s.report.Search.Remarks, fmt.Sprintf(format, args...))
}

func (s *sample) timesTriggered(id string) int { return s.triggered[slices.Index(s.ids, id)] }

func (s *sample) conclude() *checker.Report {
	r := s.report
	slices.SortFunc(r.Findings, func(a, b checker.Finding) int {
		if longer := len(a.Steps) - len(b.Steps); longer != 0 {
			return longer
		}
		return slices.Index(s.ids, a.Rule) - slices.Index(s.ids, b.Rule)
	})
	for i, times := range s.triggered {
		r.Rules[i].Triggered = times
	}
	if len(r.Doubts)+len(r.Findings) == 0 && slices.Max(s.triggered) == 0 {
		s.doubt("no rule was triggered, so nothing was checked")
	}
	for _, id := range s.options.Require {
		if s.timesTriggered(id) == 0 {
			s.doubt("the required rule %s never triggered", id)
		}
	}
	switch {
	case slices.ContainsFunc(r.Findings, func(f checker.Finding) bool { return f.Severity.Reaches(s.options.FailOn) }):
		r.Verdict = checker.Fail
	case len(r.Doubts) > 0:
		r.Verdict = checker.Inconclusive
	default:
		r.Verdict = checker.Pass
	}
	return r
}
