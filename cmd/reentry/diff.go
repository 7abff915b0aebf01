package main

import (
	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
)

var diffCommand = command{
	name: "diff", args: "BEFORE AFTER", summary: "Judge a rewrite of logs by what the model then gets",
	about: `BEFORE and AFTER are logs or folders of logs: a copy from before a trim, and what the trim left.
Sessions are paired by id, or by their content where the tool wrote a new id.`,
	examples: `
reentry diff session.jsonl.bak session.jsonl
reentry diff --allow change:result,change:reply --keep-last 2 --min-saved 30% before after
reentry diff --undo-last 1 --allow none --report html=diff.html before after`,
	bind: func(flags *pflag.FlagSet) action {
		var options checker.DiffOptions
		c := bindJudging(flags)
		bindIntent(flags, c.settings)
		flags.StringVar(&options.Thread, "thread", "", "compare only the earlier session with this `ID`, or the start of it")
		options.Pairs = pairsFlag(flags, "pair", "compare only these two sessions, as `OLD=NEW` (repeatable)")
		flags.StringVar(&options.Version, "as-version", "", "use the loader of this `VERSION` of the agent")
		bin := bindRealAgent(flags)
		return func(paths []string) (status, error) {
			if len(paths) != 2 {
				return unusable, usagef("name two logs or folders: one from before the rewrite, and one from after it")
			}
			if options.Thread != "" && len(options.Pairs) > 0 {
				return unusable, usagef("give --thread or --pair, not both")
			}
			if err := refuseEmpty(flags, "thread", "as-version"); err != nil {
				return unusable, err
			}
			settings, err := c.settings.load()
			if err != nil {
				return unusable, err
			}
			if err := c.apply(settings); err != nil {
				return unusable, err
			}
			agent, stop, err := bin.start()
			defer stop()
			if err != nil {
				return unusable, err
			}
			options.Agent = agent
			options.Judge = c.options
			result, err := checker.Diff(paths[0], paths[1], options)
			if err != nil {
				return unusable, err
			}
			return c.publish(report.Document{Report: result, FailOn: c.options.FailOn, Redact: c.options.Redact})
		}
	},
}
