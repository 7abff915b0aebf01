package explore

import (
	"context"
	"slices"
)

// Options bound a search.
type Options struct {
	// Seed decides every run, so it reproduces the result of a deterministic system.
	Seed uint64
	// Runs is the number of interleavings, and Steps the most steps in one.
	Runs, Steps int
	// With Stride above 1, the search does only the runs numbered Offset, Offset+Stride
	// and so on, counted from 0.
	Offset, Stride int
	// Enough, if set, is asked before each run whether the search may end there.
	Enough func() bool
	// MaxFaults, if set, is the most faults in one run.
	MaxFaults *int
	// Weights makes the named actions more or less likely than the others, which have 1.
	Weights map[string]float64
	// VaryFaultRate makes faults rare in most runs.
	VaryFaultRate bool
	// KeepGoing goes on after a failure, to collect one for each id.
	KeepGoing bool
	// Explains, if set, lets KeepGoing collect several failures for one id: a run's
	// failure is new unless the shrunk steps of a known one explain the run's steps.
	Explains func(known, steps []Action) bool
	// Costly says that a run takes seconds, so shrinking tries no pairs of edits.
	Costly bool
	// Simpler, if set, gives the actions that shrinking may put in a step's place.
	// It must not lead in a circle.
	Simpler func(Action) []Action
	// Shortcut, if set, gives the shortest steps that the caller knows to fail in this way.
	// Shrinking tries them, also after the last run. It does not go with Explains.
	Shortcut func(id string) (steps []Action, known bool)
	// Progress, if set, is called after every run, also while shrinking.
	Progress func(Progress)
}

// Progress is how far a search has come.
type Progress struct {
	Runs, Steps, Failures int
	// Shrinking is the id of the failure being shrunk, if any, and Length its steps so far.
	Shrinking string
	Length    int
}

// Result is what a search found.
type Result[S System] struct {
	// Runs counts the random runs that ended, and Steps the steps in them.
	Runs, Steps int
	// Fired counts those steps by the name of their action.
	Fired    map[string]int
	Failures []Failure[S]
	// Stopped says that the context ended the search early.
	Stopped bool
}

// Count adds a random run to the totals, and to the system's own.
func (r *Result[S]) Count(run Run[S]) {
	r.Runs++
	r.Steps += len(run.Steps)
	for _, step := range run.Steps {
		r.Fired[step.Name]++
	}
	if counter, ok := System(run.System).(Counter); ok {
		counter.Count()
	}
}

// Failure is a run that breaks the rule ID.
type Failure[S System] struct {
	ID string
	Run[S]
	// FoundIn is the number of the random run that first showed it, from 1.
	FoundIn int
	// Minimal says that shrinking ran to its end, so that no step can be removed.
	Minimal bool
	// Confirmed says that the steps broke the rule again when they were replayed.
	Confirmed bool
}

// Search runs random interleavings and shrinks those that fail. The result holds
// what was found so far even if the context ends or there is an error.
func Search[S System](ctx context.Context, start Start[S], opts Options) (Result[S], error) {
	s := search[S]{start: start, opts: opts, result: Result[S]{Fired: map[string]int{}}}
	err := s.sampleAll(ctx)
	if err == nil {
		err = s.takeShortcuts(ctx)
	}
	if s.result.Stopped = err != nil && ctx.Err() != nil; s.result.Stopped {
		err = nil
	}
	return s.result, err
}

type search[S System] struct {
	start  Start[S]
	opts   Options
	result Result[S]
}

func (s *search[S]) sampleAll(ctx context.Context) error {
	for number := s.opts.Offset; number < s.opts.Runs; number += max(s.opts.Stride, 1) {
		if !s.opts.KeepGoing && len(s.result.Failures) > 0 || s.opts.Enough != nil && s.opts.Enough() {
			break
		}
		if err := s.sample(ctx, seeded(number, &s.opts)); err != nil {
			return err
		}
	}
	return nil
}

// takeShortcuts shrinks again each failure to which later runs have shown another way.
func (s *search[S]) takeShortcuts(ctx context.Context) error {
	for i := range s.result.Failures {
		if _, known := s.shortcut(&s.result.Failures[i]); known {
			if err := s.shrink(ctx, &s.result.Failures[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// shortcut returns other steps than the failure's, and no more of them.
func (s *search[S]) shortcut(failure *Failure[S]) ([]Action, bool) {
	if s.opts.Shortcut == nil {
		return nil, false
	}
	steps, known := s.opts.Shortcut(failure.ID)
	return steps, known && len(steps) <= len(failure.Steps) && !slices.EqualFunc(steps, failure.Steps, Action.Is)
}

// sample does one random run, and shrinks each new failure in it.
func (s *search[S]) sample(ctx context.Context, next chooser) error {
	run, err := execute(ctx, s.start, limitFaults(s.opts.MaxFaults, next), s.isNew)
	if err != nil {
		return err
	}
	s.result.Count(run)
	s.report("", 0)

	for _, id := range run.Failed {
		failure := Failure[S]{ID: id, Run: run, FoundIn: s.result.Runs}
		err := s.shrink(ctx, &failure)
		s.result.Failures = append(s.result.Failures, failure)
		if err != nil || !s.opts.KeepGoing {
			return err
		}
	}
	return nil
}

func (s *search[S]) isNew(id string, steps []Action) bool {
	return !slices.ContainsFunc(s.result.Failures, func(f Failure[S]) bool {
		return f.ID == id && (s.opts.Explains == nil || s.opts.Explains(f.Steps, steps))
	})
}

func (s *search[S]) report(shrinking string, length int) {
	if s.opts.Progress != nil {
		s.opts.Progress(Progress{
			Runs: s.result.Runs, Steps: s.result.Steps, Failures: len(s.result.Failures),
			Shrinking: shrinking, Length: length,
		})
	}
}
