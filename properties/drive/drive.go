// Package drive runs random interleavings against a real agent program and a mock
// model, and judges the requests that reach the model.
//
// It is shared with the command, and carries no compatibility promise.
package drive

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec"
)

// Agent is the program to drive.
type Agent struct {
	// Host is one of Hosts.
	Host string
	Bin  string
	// UpgradeTo, if set, is a second build that a run may switch to.
	UpgradeTo string
	// Storage ("legacy" or "paginated"), RemoteCompaction and Rollover configure Codex.
	Storage                    string
	RemoteCompaction, Rollover bool
	// Trim, if set, is a command that rewrites a stored thread, and the subject of the test.
	Trim string
	// TrimLive runs it while the agent has the thread open.
	TrimLive bool
	// TrimUndoes is the number of turns that it is meant to take back. The rules need to be told too.
	TrimUndoes int
	// Patience is how long the agent may take over one answer, and the trim command in all.
	Patience time.Duration
}

// Options are what a search and a replay share.
type Options struct {
	Agent Agent
	// Judge has the policies, and says what fails and what is required.
	Judge checker.Options
	// Timeout, if set, ends the runs. It starts once the agent has shown that it works.
	Timeout time.Duration
	// Out, if set, is the folder in which each finding gets one of its own.
	Out string
	// Progress, if set, is given a line of text between runs.
	Progress func(string)
}

// Plan bounds a search.
type Plan struct {
	Seed uint64
	// Runs is the number of interleavings, and Steps the most random steps in one.
	Runs, Steps int
	// Actions, if not empty, replaces the host's usual ones. "all" stands for every one.
	Actions []string
	// KeepGoing goes on after a failure, to collect distinct faults.
	KeepGoing bool
}

const predictionRule = "reader-predicts-restore"

//go:embed prediction.policy.yaml
var predictionPolicy []byte

// Policy returns the rule that compares a predicted restore with the real one.
func Policy() (*spec.Policy, error) {
	return spec.ParsePolicy("prediction.policy.yaml", predictionPolicy)
}

// Search looks for interleavings that break a rule. The error is for wrong options,
// or an agent that cannot be driven at all. If the agent stops working later, that
// is in the report's Errors, beside what was found until then.
func Search(ctx context.Context, options Options, plan Plan) (*checker.Report, error) {
	actions, err := options.Agent.actions(plan.Actions)
	if err != nil {
		return nil, err
	}
	d, err := newDriver(ctx, options.Agent.forMigration(actions), options, actions)
	if err != nil {
		return nil, err
	}
	d.report.Search.Sampled, d.report.Search.Seed = true, &plan.Seed
	ctx, cancel := d.limit(ctx)
	defer cancel()
	result, err := explore.Search(ctx, d.start, explore.Options{
		Seed: plan.Seed, Runs: plan.Runs, Steps: plan.Steps, KeepGoing: plan.KeepGoing, Costly: true,
		Weights: session.Weights(d.setup.Trim != nil), Simpler: session.Simpler, Explains: session.Explains,
		Progress: func(p explore.Progress) { d.progress("%s", plan.describe(p)) },
	})
	d.addSearch(result, actions)
	if result.Stopped {
		d.report.Doubt("%s after %d of %d runs", stopReason(ctx), result.Runs, plan.Runs)
	}
	if err != nil && d.last != nil {
		d.addOthers(d.last, "shown just before an error, so neither shrunk nor confirmed")
	}
	d.addError(err)
	return d.conclude(), nil
}

func (plan Plan) describe(p explore.Progress) string {
	line := fmt.Sprintf("run %d of %d, %d steps, %d found", p.Runs, plan.Runs, p.Steps, p.Failures)
	if p.Shrinking != "" {
		line += fmt.Sprintf("; shrinking %s, now %d steps", p.Shrinking, p.Length)
	}
	return line
}

// driver is one search or replay in progress.
type driver struct {
	options Options
	setup   *session.Setup
	tally
}

func newDriver(ctx context.Context, agent Agent, options Options, actions []string) (*driver, error) {
	options.Agent = agent
	judge, err := checker.NewJudge(options.Judge)
	if err != nil {
		return nil, err
	}
	setup, err := agent.setUp(ctx, actions)
	if setup != nil && ctx.Err() != nil {
		err = nil // The first run reports the interruption.
	} else if err == nil && options.Out != "" {
		err = os.MkdirAll(options.Out, 0o755)
	}
	if err != nil {
		return nil, err
	}
	return &driver{options: options, setup: setup, tally: newTally(subject(setup), judge.Report().Rules, options.Judge)}, nil
}

func (d *driver) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if d.options.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, d.options.Timeout)
}

func (d *driver) progress(format string, args ...any) {
	if d.options.Progress != nil {
		d.options.Progress(fmt.Sprintf(format, args...))
	}
}

func stopReason(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "the time ran out"
	}
	return "interrupted"
}
