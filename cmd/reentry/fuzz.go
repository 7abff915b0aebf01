package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/counterexample"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/properties/program"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

var fuzzCommand = command{
	name: "fuzz", args: "DESIGN | --exec COMMAND", summary: "Try random interleavings of a design, or of your own program",
	about: "A DESIGN is a file, or one of builtin:" + strings.Join(builtin.DesignNames(), ", builtin:") + `.
A program speaks the JSON Lines protocol in docs/fuzz.md, and policies judge its events.
Each violated rule is shown with a shrunk counterexample. A pass is a sample: verify tries them all.`,
	examples: `
reentry fuzz trim.design.yaml
reentry fuzz --seed 7 --set prompts=10 --steps 100 trim.design.yaml
reentry fuzz --seed 7 --runs 100000 --shard 2/4 --timeout 10m trim.design.yaml
reentry fuzz --out bug.jsonl trim.design.yaml
reentry fuzz --replay bug.jsonl fixed.design.yaml
reentry fuzz --exec 'node system.js' --require undone-stays-undone`,
	bind: func(flags *pflag.FlagSet) action {
		f := &fuzz{flags: flags}
		flags.Uint64Var(&f.plan.Seed, "seed", 0, "draw the runs from seed `N` (default: a random one)")
		flags.IntVar(&f.plan.Runs, "runs", 0, fmt.Sprintf("try `N` interleavings (default %d, or fewer of a large design)", properties.DefaultRuns))
		flags.IntVar(&f.plan.Steps, "steps", properties.DefaultSteps, "take at most `N` steps in one run")
		flags.DurationVar(&f.timeout, "timeout", 0, "give up after this `TIME`, such as 90s; that is no pass")
		shardFlag(flags, &f.plan.Shard, "do only part `I/N` of the runs")
		flags.StringVar(&f.exec, "exec", "", "fuzz the program that this `COMMAND` starts, in place of a design")
		flags.DurationVar(&f.patience, "answer-timeout", program.DefaultPatience, "with --exec, take it for a hang if one answer takes this `TIME`")
		f.designRun = bindDesign(flags)
		return f.start
	},
}

type fuzz struct {
	*designRun
	flags    *pflag.FlagSet
	plan     properties.Options
	timeout  time.Duration
	exec     string
	patience time.Duration
}

func (f *fuzz) start(paths []string) (status, error) {
	switch changed := f.flags.Changed; {
	case f.plan.Steps < 1 || changed("runs") && f.plan.Runs < 1:
		return unusable, usagef("--runs and --steps must be at least 1")
	case changed("timeout") && f.timeout <= 0 || f.patience <= 0:
		return unusable, usagef("--timeout and --answer-timeout must be more than 0")
	case changed("exec") && len(paths) > 0:
		return unusable, usagef("--exec takes the place of a design; put the whole command in quotes, as in --exec 'node system.js'")
	case changed("exec") && changed("set"):
		return unusable, usagef("--set is for a design's parameters; put a program's arguments in its command")
	case changed("answer-timeout") && !changed("exec"):
		return unusable, usagef("--answer-timeout goes with --exec")
	case f.replay != "" && (changed("seed") || changed("runs") || changed("steps") || changed("shard") || changed("timeout")):
		return unusable, usagef("--replay takes the saved steps, so it goes with none of --seed, --runs, --steps, --shard and --timeout")
	case !changed("seed"):
		f.plan.Seed = uint64(rand.Uint32())
	}
	if f.flags.Changed("exec") {
		return f.runProgram()
	}
	return f.run(paths, func(ctx context.Context, design *spec.Design) (*checker.Report, error) {
		ctx, cancel := f.limit(ctx)
		defer cancel()
		return f.search(ctx, properties.Design(design))
	})
}

// runProgram searches the program of --exec, or replays against it, and publishes the report.
func (f *fuzz) runProgram() (status, error) {
	if err := f.prepare(); err != nil {
		return unusable, err
	}
	policies, err := f.config.LoadPolicies()
	if err != nil {
		return unusable, err
	}
	system, err := program.New(f.exec, f.patience)
	if err != nil {
		return unusable, err
	}
	defer system.Close()
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := f.limit(ctx)
	defer cancel()
	subject := properties.Implementation(f.exec, func() (properties.System, error) { return system.Reset(ctx) }, policies)
	try := f.search
	if f.replay != "" {
		try = f.replayOnProgram
	}
	result, err := try(ctx, subject)
	if err != nil {
		return unusable, err
	}
	return f.publish(result)
}

func (f *fuzz) replayOnProgram(ctx context.Context, subject properties.Subject) (*checker.Report, error) {
	saved, err := counterexample.Read(f.replay)
	if err != nil {
		return nil, err
	}
	f.options.MaxFaults = cmp.Or(f.options.MaxFaults, saved.MaxFaults)
	return properties.Replay(ctx, subject, checker.Finding{Rule: saved.Rule, Steps: saved.Steps}, f.bounds())
}

// limit applies --timeout.
func (f *fuzz) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, f.timeout)
}

// bounds returns the plan, with what the flags shared with verify add to it.
func (f *fuzz) bounds() properties.Options {
	plan := f.plan
	plan.MaxFaults, plan.FailOn, plan.Require, plan.Redact = f.options.MaxFaults, f.options.FailOn, f.options.Require, f.options.Redact
	return plan
}

func (f *fuzz) search(ctx context.Context, subject properties.Subject) (*checker.Report, error) {
	line := startProgress()
	defer line.clear()
	plan := f.bounds()
	plan.Progress = func(runs, findings int) {
		line.showf("fuzzing with seed %d: %s, %s", f.plan.Seed, report.Count(runs, "run"), report.Count(findings, "finding"))
	}
	return properties.Fuzz(ctx, subject, plan)
}
