package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

var fuzzCommand = command{
	name: "fuzz", args: "DESIGN", summary: "Try random interleavings of a design",
	about: "A DESIGN is a file, or one of builtin:" + strings.Join(builtin.DesignNames(), ", builtin:") + `.
Each violated rule is shown with a shrunk counterexample. A pass is a sample: verify tries them all.`,
	examples: `
reentry fuzz trim.design.yaml
reentry fuzz --seed 7 --set prompts=10 --steps 100 trim.design.yaml
reentry fuzz --seed 7 --runs 100000 --shard 2/4 --timeout 10m trim.design.yaml
reentry fuzz --out bug.jsonl trim.design.yaml
reentry fuzz --replay bug.jsonl fixed.design.yaml`,
	bind: func(flags *pflag.FlagSet) action {
		f := &fuzz{flags: flags}
		flags.Uint64Var(&f.plan.Seed, "seed", 0, "draw the runs from seed `N` (default: a random one)")
		flags.IntVar(&f.plan.Runs, "runs", 0, fmt.Sprintf("try `N` interleavings (default %d, or fewer of a large design)", properties.DefaultRuns))
		flags.IntVar(&f.plan.Steps, "steps", properties.DefaultSteps, "take at most `N` steps in one run")
		flags.DurationVar(&f.timeout, "timeout", 0, "give up after this `TIME`, such as 90s; that is no pass")
		shardFlag(flags, &f.plan.Shard, "do only part `I/N` of the runs")
		f.designRun = bindDesign(flags)
		return f.start
	},
}

type fuzz struct {
	*designRun
	flags   *pflag.FlagSet
	plan    properties.Options
	timeout time.Duration
}

func (f *fuzz) start(paths []string) (status, error) {
	switch changed := f.flags.Changed; {
	case f.plan.Steps < 1 || changed("runs") && f.plan.Runs < 1:
		return unusable, usagef("--runs and --steps must be at least 1")
	case changed("timeout") && f.timeout <= 0:
		return unusable, usagef("--timeout must be more than 0")
	case f.replay != "" && (changed("seed") || changed("runs") || changed("steps") || changed("shard") || changed("timeout")):
		return unusable, usagef("--replay takes the saved steps, so it goes with none of --seed, --runs, --steps, --shard and --timeout")
	case !changed("seed"):
		f.plan.Seed = uint64(rand.Uint32())
	}
	return f.run(paths, f.search)
}

func (f *fuzz) search(ctx context.Context, design *spec.Design) (*checker.Report, error) {
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, f.timeout)
		defer cancel()
	}
	line := startProgress()
	defer line.clear()
	f.plan.MaxFaults, f.plan.FailOn, f.plan.Require = f.options.MaxFaults, f.options.FailOn, f.options.Require
	f.plan.Progress = func(runs, findings int) {
		line.showf("fuzzing with seed %d: %s, %s", f.plan.Seed, report.Count(runs, "run"), report.Count(findings, "finding"))
	}
	return properties.Fuzz(ctx, properties.Design(design), f.plan)
}
