package main

import (
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events/logs"
)

var traceCommand = command{
	name: "trace", args: "PATH...", summary: "Print the events of logs as one trace",
	about: "Checking the trace gives the same findings and warnings as checking the logs.",
	examples: `
reentry trace rollout.jsonl | jq -c 'select(.kind == "prompt.undone")'
reentry trace --redact ~/.codex/sessions > shareable.jsonl`,
	bind: func(flags *pflag.FlagSet) action {
		options := logs.TraceOptions{Warn: func(file string, line int, message string) {
			warn(checker.Problem{File: file, Line: line, Message: message})
		}}
		flags.StringVar(&options.Thread, "thread", "", "print only the thread with this `ID`, or the start of it")
		flags.BoolVar(&options.Redact, "redact", false, "leave out the conversation's text")
		return func(paths []string) (status, error) {
			if len(paths) == 0 {
				return unusable, usagef("name a log or a folder of logs")
			}
			inputs := logs.Find(paths)
			defer inputs.Close()
			count, err := inputs.WriteTrace(os.Stdout, options)
			if err := errors.Join(append(inputs.Errors, err)...); err != nil || count > 0 {
				return holds, err
			}
			remark("inconclusive: there were no events")
			return inconclusive, nil
		}
	},
}
