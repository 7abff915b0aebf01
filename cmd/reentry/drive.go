package main

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/properties/drive"
)

var driveCommand = command{
	name: "drive", args: strings.Join(drive.Hosts(), "|") + " --bin PATH", summary: "Fuzz a real agent against a mock model",
	about: `Each run has a new scratch home and a dummy key, and the model is a mock on loopback:
no account, no tokens. What reaches that model is judged by the rules.

With --trim, the subject is your trim command: each run builds a session, has the command
rewrite it, and compares what the model gets before and after.

Actions of all: prompt, begin, finish, interrupt, compact, auto-compact, fork, switch, restart, kill, upgrade, trim,
                tool, long, parallel-tools, failed-tool, reasoning, api-error, repeat, parts, image, queue
Of codex:       undo, steer, inject, second-process, migrate, rollover
Of claude:      resume-at, subagent, and only when named: undo, second-process
Of pi:          undo, steer, and only when named: second-process`,
	examples: `
reentry drive codex --bin node_modules/.bin/codex --out faults
reentry drive claude --bin node_modules/.bin/claude --keep-going --timeout 10m
reentry drive claude --bin node_modules/.bin/claude --trim 'python3 trim.py {file}' --runs 50
reentry drive codex --bin old/codex --upgrade-to new/codex --actions compact,undo,migrate
reentry drive codex --bin new/codex --replay faults/undone-stays-undone`,
	bind: func(flags *pflag.FlagSet) action {
		d := &driving{flags: flags}
		agent := &d.options.Agent
		flags.StringVar(&agent.Bin, "bin", "", "the `PATH` of the agent program, or of its npm launcher")
		flags.StringVar(&agent.UpgradeTo, "upgrade-to", "", "let runs switch to the build at this `PATH`, and migrate its logs")
		flags.StringVar(&agent.Trim, "trim", "", "test this trim `COMMAND`, in which {file}, {thread} and {home} are filled in")
		flags.BoolVar(&agent.TrimLive, "trim-live", false, "run it while the agent has the thread open")
		flags.Uint64Var(&d.plan.Seed, "seed", 0, "draw the runs from seed `N` (default: a random one)")
		flags.IntVar(&d.plan.Runs, "runs", 200, "try `N` interleavings")
		flags.IntVar(&d.plan.Steps, "steps", 12, "take `N` random steps in each")
		flags.StringSliceVar(&d.plan.Actions, "actions", nil, "take only these `ACTIONS` and those they need, or all")
		flags.BoolVar(&d.plan.KeepGoing, "keep-going", false, "go on after a failure, to collect distinct faults")
		flags.DurationVar(&d.options.Timeout, "timeout", 0, "stop after this `DURATION`, such as 10m")
		flags.StringVar(&d.options.Out, "out", "", "save each finding as a bug report in this `FOLDER`")
		flags.StringVar(&d.replay, "replay", "", "take the steps saved at this `PATH` in place of random ones")
		choiceFlag(flags, &agent.Storage, "storage", "storage", drive.Storages, "the `MODE` of new Codex threads")
		flags.BoolVar(&agent.RemoteCompaction, "remote-compaction", false, "have Codex compact through the model's API, as it does with OpenAI")
		flags.BoolVar(&agent.Rollover, "rollover", false, "have Codex roll over to a new context, with notes, in place of compacting")
		flags.DurationVar(&agent.Patience, "patience", usualPatience, "take an agent or a trim command that needs more than this `DURATION` as hung")
		d.settings = bindRules(flags)
		bindIntent(flags, d.settings)
		d.settings.bindVerdict(flags)
		d.output = bindOutput(flags)
		return d.run
	},
}

// mostSteps bounds a run, whose steps are all drawn before --timeout or Ctrl-C can stop it.
const mostSteps = 10_000

type driving struct {
	flags    *pflag.FlagSet
	settings *settings
	output   *output
	options  drive.Options
	plan     drive.Plan
	replay   string
}

func (d *driving) run(args []string) (status, error) {
	if err := d.prepare(args); err != nil {
		return unusable, err
	}
	result, err := d.drive()
	if err != nil {
		return unusable, err
	}
	return d.output.publish(report.Document{Report: result, FailOn: d.options.Judge.FailOn, Redact: d.options.Judge.Redact})
}

func (d *driving) prepare(args []string) error {
	switch {
	case len(args) != 1:
		return usagef("name one host: %s", strings.Join(drive.Hosts(), ", "))
	case d.options.Agent.Bin == "":
		return usagef("name the program to drive with --bin")
	case d.plan.Runs < 1 || d.plan.Steps < 1:
		return usagef("--runs and --steps must be at least 1")
	case d.plan.Steps > mostSteps:
		return usagef("--steps must be at most %d", mostSteps)
	case d.flags.Changed("timeout") && d.options.Timeout <= 0 || d.options.Agent.Patience <= 0:
		return usagef("--timeout and --patience must be more than zero")
	}
	// An unset shell variable must not turn the command into another that passes.
	for _, name := range []string{"replay", "upgrade-to", "out", "actions", "trim"} {
		if value := d.flags.Lookup(name).Value.String(); d.flags.Changed(name) && (value == "" || value == "[]") {
			return usagef("--%s is empty", name)
		}
	}
	for _, name := range []string{"seed", "runs", "steps", "actions", "keep-going"} {
		if d.replay != "" && d.flags.Changed(name) {
			return usagef("--replay takes saved steps, so --%s has no meaning with it", name)
		}
	}
	for _, name := range []string{"trim-live", "allow", "keep-last", "undo-last", "min-saved"} {
		if d.options.Agent.Trim == "" && d.flags.Changed(name) {
			return usagef("--%s has no meaning without --trim", name)
		}
	}
	if !d.flags.Changed("seed") {
		d.plan.Seed = uint64(rand.Uint32())
	}
	d.options.Agent.Host = args[0]
	settings, err := d.settings.load()
	if err != nil {
		return err
	}
	// A config file or --param can say this too.
	d.options.Agent.TrimUndoes, _ = strconv.Atoi(cmp.Or(settings.Params["rewrite-keeps-context.undo_last"], settings.Params["undo_last"]))
	prediction, err := drive.Policy()
	if err != nil {
		return err
	}
	d.options.Judge = checker.Options{FailOn: checker.Severity(settings.FailOn), Require: settings.Require, Redact: settings.Redact}
	d.options.Judge.Policies, err = settings.LoadPolicies(prediction)
	return err
}

func (d *driving) drive() (*checker.Report, error) {
	ctx, stop := untilSignal()
	defer stop()
	line := startProgress()
	defer line.clear()
	d.options.Progress = func(text string) { line.showf("driving: %s", text) }
	if d.replay != "" {
		return drive.Replay(ctx, d.options, d.replay)
	}
	return drive.Search(ctx, d.options, d.plan)
}
