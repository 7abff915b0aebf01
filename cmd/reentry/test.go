package main

import (
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/suite"
)

var testCommand = command{
	name: "test", args: "[PATH...]", summary: "Run the tests inside policy and design files",
	about: "In a folder, which is the current one by default, it takes *.policy.yaml and *.design.yaml.",
	examples: `
reentry test team.policy.yaml
reentry test --verbose policies designs`,
	bind: func(flags *pflag.FlagSet) action {
		verbose := flags.BoolP("verbose", "v", false, "name the tests that pass too")
		strict := flags.Bool("strict", false, "exit 3 if a policy has a rule that no test makes fail")
		isJSON := bindJSON(flags)
		return func(paths []string) (status, error) {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			run := suite.Test(paths, *strict)
			tell(nil, run.Errors)
			if isJSON() {
				return statusOf(run.Verdict, run.Errors), report.JSON(os.Stdout, run)
			}
			return statusOf(run.Verdict, run.Errors), report.Tests(os.Stdout, run, *verbose, coloured(os.Stdout))
		}
	},
}
