package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/config"
	"github.com/reentry/reentry/spec/policy"
)

// settings are the flags that a config file can give too.
type settings struct {
	flags    config.Config
	file     string
	noConfig bool
}

// bindRules declares the flags that choose and adjust rules.
func bindRules(flags *pflag.FlagSet) *settings {
	s := &settings{}
	flags.StringArrayVarP(&s.flags.Policies, "policy", "p", nil, "add the rules of a policy `FILE` or folder (repeatable)")
	flags.BoolVar(&s.flags.NoBuiltin, "no-builtin", false, "leave out the built-in rules")
	flags.StringSliceVar(&s.flags.Rules, "rule", nil, "use only this `RULE` (repeatable)")
	flags.StringSliceVar(&s.flags.SkipRules, "skip-rule", nil, "leave out this `RULE` (repeatable)")
	s.flags.Severity = pairsFlag(flags, "severity", "change a severity, as `RULE=LEVEL` (repeatable)")
	s.flags.Params = pairsFlag(flags, "param", "set a policy's parameter, as `NAME=VALUE` (repeatable)")
	flags.StringVar(&s.file, "config", "", "read settings from this `FILE` (default: ./"+config.FileName+", if it exists)")
	flags.BoolVar(&s.noConfig, "no-config", false, "do not read ./"+config.FileName)
	offer(flags, "rule", builtin.IDs)
	offer(flags, "skip-rule", builtin.IDs)
	return s
}

// bindVerdict declares the flags that say what fails a run, and what its report may hold.
func (s *settings) bindVerdict(flags *pflag.FlagSet) {
	choiceFlag(flags, &s.flags.FailOn, "fail-on", "severity", policy.Severities, "the least `LEVEL` that exits 1 (default error)")
	flags.StringSliceVar(&s.flags.Require, "require", nil, "exit 3 if this `RULE` never triggers (repeatable)")
	flags.BoolVar(&s.flags.Redact, "redact", false, "keep the conversation's text, and a design's variables, out of every report")
	offer(flags, "require", builtin.IDs)
}

// load returns the config file's settings with the flags on top.
func (s *settings) load() (config.Config, error) {
	if s.file == "" {
		if s.noConfig {
			return s.flags, nil
		}
		if _, err := os.Stat(config.FileName); errors.Is(err, fs.ErrNotExist) {
			for _, misnamed := range []string{"reentry.yml", ".reentry.yaml", ".reentry.yml"} {
				if _, err := os.Stat(misnamed); err == nil {
					remark(misnamed + " is not read; name it " + config.FileName + ", or give it to --config")
				}
			}
			return s.flags, nil
		}
		// The user did not name this file, and it can change the verdict.
		remark("using the settings in " + config.FileName)
	}
	fromFile, err := config.Load(cmp.Or(s.file, config.FileName))
	return fromFile.Overlay(s.flags), err
}
