package checker

import (
	"context"

	"github.com/reentry/reentry/checker/internal/verify"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/spec"
)

// SearchOptions bound the search of a design, and say what fails it.
type SearchOptions = verify.Options

// The bounds that end the search of an unbounded design.
const (
	DefaultMaxStates = verify.DefaultMaxStates
	DefaultMaxDepth  = verify.DefaultMaxDepth
)

// Verify visits every state of a design. Each violated rule gives one finding,
// with a shortest counterexample that is the same on every run. If ctx ends
// first, the report says how far the search got. The error is for wrong options;
// an expression that fails is in the report's Errors.
func Verify(ctx context.Context, design *spec.Design, options SearchOptions) (*Report, error) {
	return verify.Design(ctx, design, options)
}

// FaultMatrix verifies each design with no fault, and then with each of its faults
// alone. It also asks whether `done` can always be reached with no further fault.
// The report has the shortest finding for each design and rule.
func FaultMatrix(ctx context.Context, designs []*spec.Design, options SearchOptions) (*Report, error) {
	return verify.FaultMatrix(ctx, designs, options)
}

// Replay takes the steps of a counterexample in a design, which may have changed
// since. Of the counterexample it needs only the Rule, the Loop, and each step's Action and
// Args. The report has a finding for each rule that the steps violate, with the
// steps up to there. A guard that refuses a step is a pass, unless the design is
// stuck there. A step or a rule that the design does not have is inconclusive, and
// so is a fault past MaxFaults.
func Replay(ctx context.Context, design *spec.Design, counterexample Finding, options SearchOptions) (*Report, error) {
	return verify.Replay(ctx, design, counterexample, options)
}

// TestDesign runs the tests inside a design file. Each searches the whole design,
// with the file's own rules and parameters.
func TestDesign(d *spec.Design) []TestResult { return suite.TestDesign(d) }
