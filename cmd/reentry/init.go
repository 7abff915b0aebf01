package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/spec/starter"
)

var initCommand = command{
	name: "init", args: "[FOLDER]", summary: "Write a working config, policy, design and trace",
	about:    "Files that exist are kept. The JSON Schemas for editors go in " + starter.SchemaFolder + "/.",
	examples: "reentry init && reentry test",
	bind: func(flags *pflag.FlagSet) action {
		return func(args []string) (status, error) {
			if len(args) > 1 {
				return unusable, usagef("name at most one folder")
			}
			written, kept, err := starter.Write(cmp.Or(flags.Arg(0), "."))
			if err != nil {
				return unusable, err
			}
			for _, path := range written {
				fmt.Println("wrote", report.Inert(path))
			}
			for _, path := range kept {
				fmt.Println("kept ", report.Inert(path))
			}
			fmt.Print("\nTry, in that folder:\n  reentry test\n  reentry check example.trace.jsonl\n  reentry verify example.design.yaml\n")
			return holds, nil
		}
	},
}
