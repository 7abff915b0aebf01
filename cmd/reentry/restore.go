package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
)

var restoreCommand = command{
	name: "restore", args: "PATH...", summary: "Say what a restart would give the model",
	about: `Verdicts: durable (exit 0); not-durable and unresolved (1); at-risk (3). A log that cannot be
read proves nothing, and exits 2.`,
	examples: `
reentry restore --thread "$THREAD" ~/.codex/sessions
reentry restore --thread "$THREAD" --as-version 0.177.3 ~/.codex/sessions
reentry restore --thread "$SESSION" --at "$UUID" ~/.claude/projects`,
	bind: func(flags *pflag.FlagSet) action {
		var options checker.RestoreOptions
		flags.StringVar(&options.Thread, "thread", "", "restore only the thread with this `ID`, or the start of it")
		flags.StringVar(&options.Version, "as-version", "", "use the loader of this `VERSION` of the agent")
		flags.StringVar(&options.Cursor, "at", "", "resume at this `CURSOR`")
		flags.BoolVar(&options.Redact, "redact", false, "keep the conversation's text out of the report")
		bin := bindRealAgent(flags)
		isJSON := bindJSON(flags)
		return func(paths []string) (status, error) {
			if len(paths) == 0 {
				return unusable, usagef("name a log or a folder of logs")
			}
			if err := refuseEmpty(flags, "thread", "as-version", "at"); err != nil {
				return unusable, err
			}
			agent, stop, err := bin.start()
			defer stop()
			if err != nil {
				return unusable, err
			}
			options.Agent = agent
			result, err := checker.Restore(paths, options)
			if err != nil {
				return unusable, err
			}
			tell(result.Warnings, result.Errors)
			if len(result.Threads)+len(result.Errors) == 0 {
				remark("inconclusive: the inputs hold no thread to restore")
			}
			if isJSON() {
				return statusOf(result.Verdict(), result.Errors), report.JSON(os.Stdout, result)
			}
			return statusOf(result.Verdict(), result.Errors), report.Restore(os.Stdout, result, coloured(os.Stdout))
		}
	},
}
