package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/config"
	"github.com/reentry/reentry/spec/design"
)

var checkCommand = command{
	name: "check", args: "PATH...", summary: "Check logs and traces against the rules",
	about: `A PATH is a Codex rollout or app-server log, a Claude Code transcript or stream, a trace,
a folder of those, or - for standard input.`,
	examples: `
reentry check ~/.codex/sessions ~/.claude/projects
reentry check --no-builtin --policy team.policy.yaml trace.jsonl
reentry check --explain undone-stays-undone rollout.jsonl
reentry check --design trim.design.yaml --set prompts=20 logs
reentry check --baseline baseline.jsonl --report sarif=reentry.sarif logs`,
	bind: func(flags *pflag.FlagSet) action {
		c := &check{judging: bindJudging(flags)}
		flags.StringVar(&c.explain, "explain", "", "show the facts of one `RULE` changing, event by event")
		flags.StringVar(&c.design, "design", "", "also ask whether each thread is a behaviour of this `DESIGN`: a file, or builtin:NAME")
		c.set = pairsFlag(flags, "set", "set a parameter of the design, as `NAME=VALUE` (repeatable)")
		flags.IntVar(&c.options.MaxDesignStates, "max-states", checker.DefaultMaxDesignStates, "try at most `N` states of the design to explain one event")
		flags.BoolVar(&c.following, "follow", false, "go on until interrupted, and report each finding once as the logs grow and appear")
		shardFlag(flags, &c.options.Shard, "check only part `I/N` of the threads")
		offer(flags, "explain", builtin.IDs)
		return c.run
	},
}

type check struct {
	following bool
	*judging
	explain, design string
	set             map[string]string
}

func (c *check) run(paths []string) (status, error) {
	if len(paths) == 0 {
		return unusable, usagef("name a log, a trace or a folder to check")
	}
	if err := c.prepare(); err != nil {
		return unusable, err
	}
	if c.following {
		return c.follow(paths)
	}
	document := report.Document{FailOn: c.options.FailOn, Redact: c.options.Redact, Inputs: paths}
	if c.output.wants("html") {
		document.Timeline = timeline.New(c.options.Redact)
		c.options.Watch = document.Timeline.Watch
	}
	result, err := c.judge(paths)
	if err != nil {
		return unusable, err
	}
	document.Report = result
	return c.publish(document)
}

func (c *check) prepare() error {
	if c.explain != "" {
		c.settings.flags.Rules = []string{c.explain}
	}
	settings, err := c.settings.load()
	if err != nil {
		return err
	}
	settings.Conformance = c.design != ""
	if settings.Conformance && len(settings.Rules) > 0 {
		settings.Rules = append(settings.Rules, design.Conforms)
	}
	if err := c.apply(settings); err != nil {
		return err
	}
	return c.loadDesign(settings)
}

func (c *check) loadDesign(settings config.Config) (err error) {
	switch {
	case c.options.MaxDesignStates < 1:
		return usagef("--max-states must be at least 1")
	case c.design == "" && len(c.set) > 0:
		return usagef("--set is for the parameters of a --design; --param sets those of a policy")
	case c.design == "":
		return nil
	case slices.Contains(settings.SkipRules, design.Conforms):
		return usagef("--design has nothing to do while %s is skipped", design.Conforms)
	}
	c.options.Design, err = spec.LoadDesign(c.design, c.set)
	return err
}

func (c *check) judge(paths []string) (*checker.Report, error) {
	if c.explain != "" {
		out := os.Stdout
		if c.output.format != "text" {
			out = os.Stderr
		}
		explainer := report.NewExplainer(out, coloured(out), c.options.Redact)
		c.options.Observe = explainer.Observe
		result, err := checker.CheckLogs(paths, c.options)
		return result, errors.Join(err, explainer.Close())
	}
	line := startProgress()
	defer line.clear()
	c.options.Progress = func(done, total int64) {
		line.showf("checking: %d%% of %s MB", 100*done/max(total, 1), report.Number(int(total/1e6)))
	}
	return checker.CheckLogs(paths, c.options)
}
