package properties

import (
	"context"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Replay takes the steps of a counterexample in a subject, which may have changed since.
// Of the counterexample it needs only the Rule, and each step's Action and Args. Of the
// options it uses MaxFaults, FailOn and Require.
//
// The report has a finding for each rule that the steps violate. A step that the subject
// refuses there ends the run, and is no failure; an action that it does not have at all is
// inconclusive. For a design this is [checker.Replay].
func Replay(ctx context.Context, subject Subject, counterexample checker.Finding, options Options) (*checker.Report, error) {
	return subject.replay(ctx, counterexample, options)
}

func (i *implementation) replay(ctx context.Context, counterexample checker.Finding, options Options) (*checker.Report, error) {
	source, err := i.source(options)
	if err != nil {
		return nil, err
	}
	s, rule := source.sample, counterexample.Rule
	s.report.Search.Sampled, s.report.Search.Seed = false, nil
	if !slices.Contains(s.ids, rule) {
		s.doubt("the steps violated %s, which is not in force here", rule)
	}
	taken, err := source.follow(ctx, counterexample.Steps)
	switch {
	case ctx.Err() != nil:
		s.doubt("interrupted")
	case err != nil:
		s.fail(err)
	}
	s.report.Search.Runs, s.report.Search.Steps = 1, taken

	switch summary := s.report.Search; {
	case s.found(rule):
		summary.Replay = &checker.Replayed{Outcome: checker.StillFails}
		s.remark("Replay: it still violates %s.", rule)
	case len(s.report.Doubts) > 0:
	case taken == len(counterexample.Steps):
		summary.Replay = &checker.Replayed{Outcome: checker.NoLongerFails}
		s.remark("Replay: every step is taken, and %s now holds. This is one run; a search tries others.", rule)
	case !source.offered[counterexample.Steps[taken].Action] && !i.everOffers(ctx, counterexample.Steps[taken].Action):
		s.doubt("step %d cannot be tried: %d random runs offer no action %s", taken+1, leastRuns, counterexample.Steps[taken].Action)
	default:
		summary.Replay = &checker.Replayed{Outcome: checker.NotEnabled, Step: taken + 1}
		s.remark("Replay: step %d, %s, is no longer enabled. This is one run; a search tries others.", taken+1, counterexample.Steps[taken].Action)
	}
	source.offered = nil // That an action is no part of these steps says nothing.
	return source.conclude(nil), nil
}

// everOffers tells an action that is refused in one state, which may be the very fix,
// from one that is gone, which leaves nothing to replay. A System has no list of all.
func (i *implementation) everOffers(ctx context.Context, action string) bool {
	source, err := i.source(Options{Runs: leastRuns})
	if err != nil {
		return false
	}
	plan := source.sample.plan
	plan.Enough = func() bool { return source.offered[action] || source.sample.broken }
	_, _ = explore.Search(ctx, source.start, plan) // Whatever ends the search, offered has what it saw.
	return source.offered[action]
}

// follow takes steps for as long as they are offered, and reports what they violate.
func (t *systemSource) follow(ctx context.Context, steps []checker.Step) (taken int, err error) {
	r, err := t.begin(ctx)
	if err != nil {
		return 0, err
	}
	defer func() {
		r.Count()
		if closeErr := r.Close(); err == nil {
			err = closeErr
		}
	}()
	s, faults := t.sample, 0
	report := func(failed []string, _ error) { // The run keeps its error.
		for _, id := range failed {
			if id != explore.Broken && !s.found(id) {
				s.addFinding(ctx, r, id)
			}
		}
	}
	for _, step := range steps {
		i := slices.IndexFunc(r.actions, func(a Action) bool { return a.Name == step.Action && maps.Equal(a.Args, step.Args) })
		if i < 0 || r.err != nil || ctx.Err() != nil {
			break
		}
		if r.actions[i].Fault {
			faults++
		}
		if most := s.options.MaxFaults; most != nil && faults > *most {
			s.doubt("step %d cannot be tried: %s is a fault past --max-faults", len(r.steps)+1, step.Action)
			break
		}
		report(r.Apply(r.enabled[i]))
	}
	report(r.Finish())
	if r.err != nil {
		return len(r.steps), r.Err()
	}
	return len(r.steps), nil
}
