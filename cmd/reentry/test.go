package main

import (
	"errors"
	"io"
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
reentry test --verbose policies designs
reentry test --report junit=tests.xml`,
	bind: func(flags *pflag.FlagSet) action {
		verbose := flags.BoolP("verbose", "v", false, "name the tests that pass too")
		strict := flags.Bool("strict", false, "exit 3 if a policy has a rule that no test makes fail")
		output := bindFormats(flags, []string{"text", "json", "junit"})
		return func(paths []string) (status, error) {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			run := suite.Test(paths, *strict)
			tell(nil, run.Errors)
			write := func(w io.Writer, format string) error {
				switch format {
				case "json":
					return report.JSON(w, run)
				case "junit":
					return report.JUnitTests(w, run)
				}
				return report.Tests(w, run, *verbose, w == os.Stdout && coloured(os.Stdout))
			}
			return statusOf(run.Verdict, run.Errors), errors.Join(output.writeFiles(write), write(os.Stdout, output.format))
		}
	},
}
