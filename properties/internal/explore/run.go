package explore

import (
	"context"
	"errors"
	"slices"

	"pgregory.net/rapid"
)

// Run is one finished sequence of steps.
type Run[S System] struct {
	// System is closed, and is kept for what it recorded.
	System S
	Steps  []Action
	// Failed has the ids of the rules that ended the run, if any did.
	Failed []string

	// offered[i] is what Steps[i] was chosen from.
	offered [][]Action
}

// chooser picks the next step, or ends the run.
type chooser func(enabled []Action) (Action, bool)

// filter says whether the failure id counts, when it comes after these steps.
type filter func(id string, steps []Action) bool

// execute runs a new system until next ends the run or a wanted rule fails.
func execute[S System](ctx context.Context, start Start[S], next chooser, wanted filter) (run Run[S], err error) {
	if err := ctx.Err(); err != nil {
		return run, err
	}
	if run.System, err = start(ctx); err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, run.System.Close()) }()

	for more := true; more && len(run.Failed) == 0; {
		if err := ctx.Err(); err != nil {
			return run, err
		}
		var failed []string
		if failed, more, err = run.advance(next); err != nil {
			return run, &StepError{Steps: run.Steps, Err: err}
		}
		for _, id := range failed {
			if wanted(id, run.Steps) && !slices.Contains(run.Failed, id) {
				run.Failed = append(run.Failed, id)
			}
		}
	}
	return run, nil
}

// advance takes one step, or finishes the run if there is none to take.
func (r *Run[S]) advance(next chooser) (failed []string, more bool, err error) {
	enabled := r.System.Enabled()
	action, more := next(enabled)
	if !more {
		failed, err = r.System.Finish()
		return failed, false, err
	}
	r.Steps = append(r.Steps, action)
	r.offered = append(r.offered, enabled)
	failed, err = r.System.Apply(action)
	return failed, true, err
}

// Draw does one run whose steps t draws, so that rapid can shrink it, save it in a fail
// file, or take it from a fuzzer's input. Only the failures that count end it. Of the
// options it uses those that shape a run: Steps, MaxFaults, Weights and VaryFaultRate.
func Draw[S System](t *rapid.T, start Start[S], opts Options, counts func(id string) bool) (Run[S], error) {
	next := limitFaults(opts.MaxFaults, drawn(t, &opts))
	return execute(t.Context(), start, next, func(id string, _ []Action) bool { return counts(id) })
}

// Replay takes the steps in order. It stops early at a step that is not enabled,
// or when a rule fails: any rule, or only those in pinned if there are some.
func Replay[S System](ctx context.Context, start Start[S], steps []Action, pinned ...string) (Run[S], error) {
	next := func(enabled []Action) (Action, bool) {
		if len(steps) == 0 {
			return Action{}, false
		}
		step := steps[0]
		steps = steps[1:]
		return find(enabled, step)
	}
	return execute(ctx, start, next, func(id string, _ []Action) bool { return len(pinned) == 0 || slices.Contains(pinned, id) })
}

// skipping takes those of the steps that are enabled when their turn comes, so
// that removing a step also removes the ones that depended on it.
func skipping(steps []Action) chooser {
	return func(enabled []Action) (Action, bool) {
		for len(steps) > 0 {
			step := steps[0]
			steps = steps[1:]
			if action, ok := find(enabled, step); ok {
				return action, true
			}
		}
		return Action{}, false
	}
}

func find(enabled []Action, step Action) (Action, bool) {
	if i := slices.IndexFunc(enabled, step.Is); i >= 0 {
		return enabled[i], true
	}
	return Action{}, false
}

// limitFaults hides the faults from next once it has taken limit of them.
func limitFaults(limit *int, next chooser) chooser {
	if limit == nil {
		return next
	}
	left := *limit
	return func(enabled []Action) (Action, bool) {
		if left <= 0 {
			enabled = slices.DeleteFunc(slices.Clone(enabled), func(a Action) bool { return a.Fault })
		}
		action, ok := next(enabled)
		if action.Fault {
			left--
		}
		return action, ok
	}
}
