// Package verify searches designs exhaustively, and words what it finds as a report.
package verify

import (
	"context"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

// The bounds that end the search of an unbounded design.
const (
	DefaultMaxStates = 20_000_000
	DefaultMaxDepth  = 10_000
)

// Options bound the search of a design, and say what fails it.
type Options struct {
	// MaxFaults, if set, is the most faults in one run.
	MaxFaults *int
	// MaxStates and MaxDepth make a search that goes past them inconclusive.
	// Without MaxStates, a search also stops at about 1 GiB of states, or 200,000
	// states after a violation.
	MaxStates, MaxDepth int
	// FailOn is the least severity that fails the design. The default is Error.
	FailOn verdict.Severity
	// Require lists rules that must be triggered for the design to pass.
	Require []string
	// Redact keeps the values of variables out of the report, but for the Args of steps, which a replay needs.
	Redact bool
	// Progress, if set, is called now and then.
	Progress func(states, depth int)
}

func (o Options) criteria() verdict.Criteria {
	return verdict.Criteria{FailOn: o.FailOn, Require: o.Require}
}

// Design visits every state of a design.
func Design(ctx context.Context, design *spec.Design, options Options) (*verdict.Report, error) {
	t, err := newTrial(design, machine.Faults{Max: options.MaxFaults}, options)
	if err != nil {
		return nil, err
	}
	t.verify(ctx, untilDecided)
	remarkOnForgotten(t.report, t.machine.Design)
	t.report.DoubtIfIdle()
	return t.report.Conclude(), nil
}

// remarkOnForgotten names the actions that `extends` has made ordinary ones, since that changes what a search finds.
func remarkOnForgotten(report *verdict.Builder, d *design.Design) {
	for _, action := range d.Actions {
		if action.Forgotten != "" {
			report.Remark("In %s, %s replaces an action that has `%s`, and does not inherit that. Give it again, or write `fair: weak`.", d.Name, action.Name, action.Forgotten)
		}
	}
}
