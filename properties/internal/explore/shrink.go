package explore

import (
	"context"
	"crypto/sha256"
	"iter"
	"slices"
)

// Minimise shrinks a run that breaks the rule id, as Search does with those that it finds.
func Minimise[S System](ctx context.Context, start Start[S], opts Options, run Run[S], id string) (Failure[S], error) {
	s, failure := search[S]{start: start, opts: opts}, Failure[S]{ID: id, Run: run}
	err := s.shrink(ctx, &failure)
	return failure, err
}

// shrink replaces the failure's run by shorter ones that break the same rule, then
// confirms the last. No clock is involved, so the result is the same on any machine.
func (s *search[S]) shrink(ctx context.Context, failure *Failure[S]) error {
	k := shrinker[S]{search: s, failure: failure, tried: map[digest]bool{}}
	failure.Minimal, failure.Confirmed = false, false
	for {
		before := key(failure.Steps)
		if steps, known := s.shortcut(failure); known {
			if _, err := k.try(ctx, steps); err != nil {
				return err
			}
		}
		if err := k.removeChunks(ctx); err != nil {
			return err
		}
		if err := k.simplify(ctx); err != nil {
			return err
		}
		if key(failure.Steps) == before && !s.opts.Costly {
			if err := k.rewrite(ctx); err != nil {
				return err
			}
		}
		if key(failure.Steps) == before {
			break
		}
	}
	failure.Minimal = true

	again, err := Replay(ctx, s.start, failure.Steps, failure.ID)
	if err == nil && len(again.Failed) > 0 {
		failure.Run, failure.Confirmed = again, true
	}
	return err
}

type shrinker[S System] struct {
	*search[S]
	failure *Failure[S]
	tried   map[digest]bool
	// rewritten counts the steps in the candidates of rewrite.
	rewritten int
}

// mostRewritten bounds rewrite, whose work grows with the cube of a run's length.
const mostRewritten = 50_000

// removeChunks tries the run without each half, then each quarter, down to each
// step. It works from the end, where a removal disturbs the fewest other steps.
func (k *shrinker[S]) removeChunks(ctx context.Context) error {
	for size := max(len(k.failure.Steps)/2, 1); size > 0; size /= 2 {
		for end := len(k.failure.Steps); end >= size; end = min(end-size, len(k.failure.Steps)) {
			if _, err := k.try(ctx, without(k.failure.Steps, end-size, end)); err != nil {
				return err
			}
		}
	}
	return nil
}

// simplify tries each step's simpler forms in its place, and keeps the first that works.
// A form may work only without the step before, as when it counts such steps.
func (k *shrinker[S]) simplify(ctx context.Context) error {
	for i := 0; k.opts.Simpler != nil && i < len(k.failure.Steps); i++ {
		for _, simpler := range k.opts.Simpler(k.failure.Steps[i]) {
			candidate := slices.Clone(k.failure.Steps)
			candidate[i] = simpler
			kept, err := k.try(ctx, candidate)
			if err == nil && !kept && i > 0 {
				kept, err = k.try(ctx, without(candidate, i-1, i))
			}
			if err != nil {
				return err
			}
			if kept {
				break
			}
		}
	}
	return nil
}

// rewrite tries the edits that get past a run from which no single step can go,
// and stops at the first that works.
func (k *shrinker[S]) rewrite(ctx context.Context) error {
	for _, edits := range []iter.Seq[[]Action]{withoutPairs(k.failure.Steps), replacements(k.failure.Run)} {
		for candidate := range edits {
			if k.rewritten += len(candidate); k.rewritten > mostRewritten {
				return nil
			}
			if shorter, err := k.try(ctx, candidate); shorter || err != nil {
				return err
			}
		}
	}
	return nil
}

// try runs the candidate, which is shorter or simpler than the failure's steps,
// and keeps it up to the failure if there is one.
func (k *shrinker[S]) try(ctx context.Context, candidate []Action) (kept bool, err error) {
	name := key(candidate)
	if k.tried[name] {
		return false, nil
	}
	k.tried[name] = true

	next := limitFaults(k.opts.MaxFaults, skipping(candidate))
	run, err := execute(ctx, k.start, next, func(id string, steps []Action) bool {
		return id == k.failure.ID && (k.opts.Explains == nil || k.isNew(id, steps))
	})
	if err != nil {
		return false, err
	}
	k.tried[key(run.Steps)] = true
	if kept = len(run.Failed) > 0; kept {
		k.failure.Run = run
	}
	k.report(k.failure.ID, len(k.failure.Steps))
	return kept, nil
}

func withoutPairs(steps []Action) iter.Seq[[]Action] {
	return func(yield func([]Action) bool) {
		for j := range steps {
			for i := range j {
				if !yield(without(without(steps, j, j+1), i, i+1)) {
					return
				}
			}
		}
	}
}

// replacements swaps one step for another that was enabled there, and removes a later one.
func replacements[S System](run Run[S]) iter.Seq[[]Action] {
	return func(yield func([]Action) bool) {
		for i, offered := range run.offered {
			for _, other := range offered {
				swapped := slices.Clone(run.Steps)
				swapped[i] = other
				for j := i + 1; j < len(swapped); j++ {
					if !yield(without(swapped, j, j+1)) {
						return
					}
				}
			}
		}
	}
}

func without(steps []Action, from, to int) []Action {
	return slices.Concat(steps[:from], steps[to:])
}

type digest [sha256.Size]byte

func key(steps []Action) digest {
	var text []byte
	for _, step := range steps {
		text = append(append(text, step.String()...), 0)
	}
	return sha256.Sum256(text)
}
