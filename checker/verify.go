package checker

import (
	"context"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec"
)

// The bounds that end the search of an unbounded design.
const (
	DefaultMaxStates = 20_000_000
	DefaultMaxDepth  = 10_000
)

// SearchOptions bound the search of a design, and say what fails it.
type SearchOptions struct {
	// MaxFaults, if set, is the most faults in one run.
	MaxFaults *int
	// MaxStates and MaxDepth make a search that goes past them inconclusive.
	// Without MaxStates, a search also stops at about 1 GiB of states, or 200,000
	// states after a violation.
	MaxStates, MaxDepth int
	// FailOn is the least severity that fails the design. The default is Error.
	FailOn Severity
	// Require lists rules that must be triggered for the design to pass.
	Require []string
	// Progress, if set, is called now and then.
	Progress func(states, depth int)
}

// Verify visits every state of a design. Each violated rule gives one finding,
// with a shortest counterexample that is the same on every run. If ctx ends
// first, the report says how far the search got. The error is for wrong options;
// an expression that fails is in the report's Errors.
func Verify(ctx context.Context, design *spec.Design, options SearchOptions) (*Report, error) {
	t, err := newTrial(design, machine.Faults{Max: options.MaxFaults}, options)
	if err != nil {
		return nil, err
	}
	t.verify(ctx, untilDecided)
	t.report.requireAnyTriggered()
	return t.conclude(), nil
}
