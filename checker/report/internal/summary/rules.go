package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
)

// AllRules returns the rules in force, then any other that a finding names.
func AllRules(r *verdict.Report) []verdict.RuleResult {
	rules := slices.Clone(r.Rules)
	for _, f := range r.Findings {
		switch i := slices.IndexFunc(rules, func(rule verdict.RuleResult) bool { return rule.ID == f.Rule }); {
		case i < 0:
			rules = append(rules, verdict.RuleResult{ID: f.Rule, Severity: f.Severity, Findings: 1})
		case i >= len(r.Rules):
			rules[i].Findings++
		}
	}
	return rules
}

// RuleCoverage words the rules that were checked, those that had nothing to check, and those that the logs cannot decide.
func RuleCoverage(rules []verdict.RuleResult) (triggered, idle, undecided []string) {
	for _, rule := range rules {
		switch {
		case rule.Triggered > 0:
			triggered = append(triggered, fmt.Sprintf("%s (%s)", rule.ID, phrase.Number(rule.Triggered)))
		case rule.Undecided == 0 && rule.Findings == 0:
			idle = append(idle, rule.ID)
		}
		if rule.Undecided > 0 && rule.Why != "" {
			undecided = append(undecided, fmt.Sprintf("%s (%s)", rule.ID, rule.Why))
		} else if rule.Undecided > 0 {
			var needs []string
			for _, kind := range rule.Needs {
				needs = append(needs, string(kind))
			}
			undecided = append(undecided, fmt.Sprintf("%s (the logs of %s cannot show %s)", rule.ID, phrase.Count(rule.Undecided, "thread"), strings.Join(append(needs, rule.Unfilled...), " or ")))
		}
	}
	return triggered, idle, undecided
}

// foundByRule counts the findings, once there are too many to see at a glance.
func foundByRule(r *verdict.Report) []string {
	const mostAtAGlance = 5
	if r.Logs == nil || len(r.Findings) <= mostAtAGlance {
		return nil
	}
	var counts []string
	for _, rule := range r.Rules {
		if rule.Findings > 0 {
			counts = append(counts, phrase.Number(rule.Findings)+" of "+rule.ID)
		}
	}
	return counts
}
