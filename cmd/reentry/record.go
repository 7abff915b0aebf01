package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/events/tap"
)

var recordCommand = command{
	name: "record", args: "-- COMMAND...", summary: "Log the traffic between a client and codex app-server",
	about: `
Have your client start this in place of the server. Bytes, signals and the exit status pass through.
The log is appended to, only you can read it, and what is no part of the conversation is left out.
If it cannot be written, the server still runs.`,
	examples: `
reentry record -o rpc.jsonl -- codex app-server
reentry check rpc.jsonl ~/.codex/sessions`,
	bind: func(flags *pflag.FlagSet) action {
		flags.SetInterspersed(false)
		log := flags.StringP("output", "o", "", "append the traffic to `FILE`")
		return func(server []string) (status, error) {
			switch {
			case *log == "" || *log == "-":
				return unusable, usagef("name the log with -o FILE")
			case len(server) == 0:
				return unusable, usagef("name the server to run, as in: reentry record -o %s -- codex app-server", *log)
			}
			ended, err := tap.Run(*log, server, os.Stdin, os.Stdout, os.Stderr)
			if err != nil {
				return unusable, err
			}
			return status(tap.Status(ended)), nil
		}
	},
}
