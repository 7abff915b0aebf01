// Package properties looks for interleavings that break a rule. It draws random
// runs of a [Design], or of an [Implementation] in Go, with rapid, and shrinks
// those that fail.
//
// There are two ways to run a subject. [Fuzz] does a whole search from a seed and
// returns the report, with a counterexample for each broken rule; [Check] does that in
// a test. [RapidCheck] and [Property] let rapid lead instead: one of its test cases is
// one interleaving, so its shrinking, its fail files and `go test -fuzz` work on the
// steps. Either way the same minimiser has the last word, and [Replay] takes the steps
// of a counterexample again.
//
// Its sub-packages are shared with the command. They carry no compatibility
// promise.
package properties

import (
	"context"
	"errors"
	"fmt"

	"github.com/reentry/reentry/checker"
)

// The defaults of Options.
const (
	DefaultRuns  = 5000
	DefaultSteps = 40
)

const mostSteps = 10_000

// Options bound a search, and say what fails it. The zero Options are fit for use.
type Options struct {
	// Seed decides every run. The same Options give the same report.
	Seed uint64
	// Runs is the number of interleavings. Without it there are DefaultRuns, or
	// fewer once they have taken about 20,000 distinct steps. If that leaves fewer
	// than 100, the search is no pass.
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
	// Redact keeps the values of a design's variables out of the report, but for the Args of steps.
	Redact bool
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
	open(Options) (*sample, error)
	replay(context.Context, checker.Finding, Options) (*checker.Report, error)
}

// Fuzz tries random interleavings. Each violated rule gives one finding, with steps
// of which none can be removed. A pass is a sample: other interleavings may fail.
//
// If ctx ends first, the report says how far the search got, and is no pass. The
// error is for wrong options. An error of the subject ends the search, and is in the
// report's Errors with the steps that led there.
func Fuzz(ctx context.Context, subject Subject, options Options) (*checker.Report, error) {
	s, err := subject.open(options)
	if err != nil {
		return nil, err
	}
	return s.search(ctx), nil
}
