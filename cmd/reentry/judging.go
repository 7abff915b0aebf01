package main

import (
	"errors"
	"io"
	"math"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/baseline"
	"github.com/reentry/reentry/checker/outfile"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/spec/config"
)

// judging is what the commands that judge logs share: rules, baselines and reports.
type judging struct {
	settings *settings
	output   *output
	// options are complete after apply.
	options     checker.Options
	newBaseline string
	verbose     bool
}

func bindJudging(flags *pflag.FlagSet) *judging {
	c := &judging{settings: bindRules(flags)}
	c.settings.bindVerdict(flags)
	c.output = bindOutput(flags)
	flags.BoolVar(&c.settings.flags.Strict, "strict", false, "exit 3 after a skipped line or other warning, an unknown kind, or a required rule not fully decided")
	flags.StringVar(&c.settings.flags.Baseline, "baseline", "", "count the findings in this `FILE` as suppressed")
	flags.StringVar(&c.newBaseline, "write-baseline", "", "accept all findings, and write them to this `FILE`")
	flags.IntVar(&c.options.MaxFindings, "max-findings", checker.DefaultMaxFindings, "keep at most `N` findings of each rule")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "print every finding in full, and how each rule fared")
	return c
}

// apply completes the options from the settings.
func (c *judging) apply(settings config.Config) (err error) {
	if c.options.MaxFindings < 1 {
		return usagef("--max-findings must be at least 1")
	}
	c.options.FailOn, c.options.Require, c.options.Redact = checker.Severity(settings.FailOn), settings.Require, settings.Redact
	c.options.Strict = settings.Strict
	if c.options.Policies, err = settings.LoadPolicies(); err != nil {
		return err
	}
	switch {
	case c.newBaseline != "":
		c.options.MaxFindings = math.MaxInt
		err = checkWritable(c.newBaseline)
	case settings.Baseline != "":
		c.options.Baseline, err = baseline.Read(settings.Baseline)
	}
	return err
}

// publish writes the new baseline, if one is wanted, and then the report.
func (c *judging) publish(document report.Document) (status, error) {
	if c.newBaseline != "" {
		if err := c.writeBaseline(document.Report); err != nil {
			return unusable, err
		}
		document.Report = baseline.Accept(document.Report)
	}
	document.Verbose = c.verbose
	return c.output.publish(document)
}

func (c *judging) writeBaseline(result *checker.Report) error {
	if len(result.Errors) > 0 {
		tell(result.Warnings, result.Errors)
		return errors.New("the baseline was not written, since not every input could be checked")
	}
	if result.Logs.Events == 0 && c.options.Shard.Count <= 1 {
		return errors.New("the baseline was not written, since there were no events to check")
	}
	if err := outfile.Write(c.newBaseline, func(w io.Writer) error { return baseline.Write(w, result.Findings) }); err != nil {
		return err
	}
	remark("wrote " + report.Count(len(result.Findings), "finding") + " to " + c.newBaseline)
	return nil
}
