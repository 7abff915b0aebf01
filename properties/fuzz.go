// Package properties looks for interleavings that break a rule. It draws random
// runs of a [Design], or of an [Implementation] in Go, with rapid, and shrinks
// those that fail. Call [Check] from a test, or [Fuzz] for the report itself.
//
// Its sub-packages are shared with the command. They carry no compatibility
// promise.
package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/internal/explore"
)

// The defaults of Options.
const (
	DefaultRuns  = 5000
	DefaultSteps = 40
)

const (
	mostSteps = 10_000
	// defaultEffort is the number of distinct steps that ends a search without Runs.
	// It is those that take time, and unlike a clock they are the same on any machine.
	defaultEffort = 20_000
)

// Options bound a search, and say what fails it. The zero Options are fit for use.
type Options struct {
	// Seed decides every run. The same Options give the same report.
	Seed uint64
	// Runs is the number of interleavings. Without it there are DefaultRuns, or
	// fewer once they have taken about 20,000 distinct steps.
	Runs int
	// Steps is the most steps in one run, up to 10,000. The default is DefaultSteps.
	Steps int
	// MaxFaults, if set, is the most faults in one run.
	MaxFaults *int
	// Shard, if set, does only its share of the runs: all the shards of a seed do
	// each run once. Without Runs they share DefaultRuns, never fewer.
	Shard checker.Shard
	// FailOn is the least severity that fails the search. The default is Error.
	FailOn checker.Severity
	// Require lists rules that must be triggered for the search to pass.
	Require []string
	// Progress, if set, is called after every run, also while shrinking.
	Progress func(runs, findings int)
}

func (o Options) validate() error {
	switch {
	case o.Runs < 0 || o.Steps < 0 || o.MaxFaults != nil && *o.MaxFaults < 0:
		return errors.New("a bound on runs, steps or faults cannot be negative")
	case o.Steps > mostSteps:
		return fmt.Errorf("a run can have at most %d steps", mostSteps)
	case o.Shard != checker.Shard{} && (o.Shard.Index < 1 || o.Shard.Index > o.Shard.Count):
		return fmt.Errorf("there is no shard %d of %d: they count from 1", o.Shard.Index, o.Shard.Count)
	}
	return nil
}

// Subject is what is fuzzed. [Design] and [Implementation] make one.
type Subject interface {
	fuzz(context.Context, Options) (*checker.Report, error)
}

// Fuzz tries random interleavings. Each violated rule gives one finding, with steps
// of which none can be removed. A pass is a sample: other interleavings may fail.
//
// If ctx ends first, the report says how far the search got, and is no pass. The
// error is for wrong options. An error of the subject ends the search, and is in the
// report's Errors with the steps that led there.
func Fuzz(ctx context.Context, subject Subject, options Options) (*checker.Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	return subject.fuzz(ctx, options)
}

// plan returns the search that the options ask for, and that ends when the sample has enough.
func (s *sample) plan() explore.Options {
	o := s.options
	plan := explore.Options{
		Seed: o.Seed, Runs: cmp.Or(o.Runs, DefaultRuns), Steps: cmp.Or(o.Steps, DefaultSteps),
		Offset: max(o.Shard.Index-1, 0), Stride: o.Shard.Count, KeepGoing: true, VaryFaultRate: true,
		Enough: func() bool { return s.broken || o.Runs == 0 && o.Shard.Count <= 1 && s.effort >= defaultEffort },
	}
	if o.Progress != nil {
		plan.Progress = func(p explore.Progress) { o.Progress(p.Runs, p.Failures) }
	}
	return plan
}
