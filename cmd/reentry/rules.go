package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/properties/drive"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
)

var rulesCommand = command{
	name: "rules", args: "[ID]", summary: "List the rules, or explain one",
	words: builtin.IDs,
	examples: `
reentry rules
reentry rules undone-stays-undone
reentry rules --source no-replayed-prompt > replay.policy.yaml`,
	bind: func(flags *pflag.FlagSet) action {
		settings := bindRules(flags)
		sourceOnly := flags.Bool("source", false, "print only the rule's policy file, to copy and change")
		isJSON := bindJSON(flags)
		return func(ids []string) (status, error) {
			if len(ids) > 1 || *sourceOnly && len(ids) == 0 {
				return unusable, usagef("name one rule")
			}
			settings.flags.Rules = append(settings.flags.Rules, ids...)
			rules, err := rulesInForce(settings)
			switch {
			case err != nil:
			case isJSON():
				err = report.JSON(os.Stdout, report.ListRules(rules))
			case len(ids) == 0 || len(rules) != 1:
				err = report.Rules(os.Stdout, rules, coloured(os.Stdout))
			case *sourceOnly:
				_, err = fmt.Print(rules[0].Policy.File.Text)
			default:
				err = report.Rule(os.Stdout, rules[0], coloured(os.Stdout))
			}
			return holds, err
		}
	},
}

func rulesInForce(s *settings) ([]*policy.Rule, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	// Only drive and check --design run their own rules, so those are explained on request but not listed.
	loaded.Conformance = len(loaded.Rules) > 0
	var own []*spec.Policy
	if len(loaded.Rules) > 0 {
		prediction, err := drive.Policy()
		if err != nil {
			return nil, err
		}
		own = append(own, prediction)
	}
	policies, err := loaded.LoadPolicies(own...)
	var rules []*policy.Rule
	for _, p := range policies {
		rules = append(rules, p.Compiled().Rules...)
	}
	return rules, err
}
