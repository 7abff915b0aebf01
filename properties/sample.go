package properties

import (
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
	report  *checker.Report
	ids     []string
	// triggered runs parallel to ids.
	triggered []int
	// effort counts the distinct steps so far, and broken is set by an error of the subject.
	effort int
	broken bool
}

func newSample(name string, rules []*policy.Rule, options Options) (*sample, error) {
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
	return s, nil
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

// search adds the outcome of a plan to the report, and returns how often each action fired.
func (s *sample) search(ctx context.Context, start explore.Start[run], plan explore.Options) map[string]int {
	result, err := explore.Search(ctx, start, plan)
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
		s.remark("This is shard %d/%d of %s.", shard.Index, shard.Count, report.Count(plan.Runs, "run"))
	}
	return result.Fired
}

func (s *sample) add(ctx context.Context, failure explore.Failure[run]) {
	if failure.ID == explore.Broken {
		s.fail(failure.System.Err())
		return
	}
	finding, err := failure.System.finding(ctx, failure.ID)
	if err != nil {
		s.fail(err)
		return
	}
	s.report.Findings = append(s.report.Findings, finding)
	s.report.Rules[slices.Index(s.ids, failure.ID)].Findings++
	switch {
	case failure.Confirmed || failure.Minimal && ctx.Err() != nil:
	case failure.Minimal:
		s.remark("The same steps did not violate %s again, so something besides them decides the outcome.", failure.ID)
	default:
		s.remark("The search ended while shrinking %s, so some of its steps may be needless.", failure.ID)
	}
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
