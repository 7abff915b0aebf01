package checker

import (
	"fmt"
	"slices"
)

func (r *Report) rule(id string) *RuleResult {
	if i := slices.IndexFunc(r.Rules, func(rule RuleResult) bool { return rule.ID == id }); i >= 0 {
		return &r.Rules[i]
	}
	return nil
}

func (r *Report) requireTriggered(ids []string) {
	for _, id := range ids {
		if rule := r.rule(id); rule == nil || rule.Triggered == 0 {
			r.Doubts = append(r.Doubts, fmt.Sprintf("the required rule %s never triggered", id))
		}
	}
}

// requireAnyTriggered keeps a search that checked nothing from passing.
func (r *Report) requireAnyTriggered() {
	checked := func(rule RuleResult) bool { return rule.Triggered+rule.Findings > 0 }
	if len(r.Doubts) == 0 && !slices.ContainsFunc(r.Rules, checked) {
		r.Doubts = append(r.Doubts, "no rule was triggered, so nothing was checked")
	}
}

func verdictOf(report *Report, failOn Severity) Verdict {
	switch {
	case slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Severity.Reaches(failOn) }):
		return Fail
	case len(report.Doubts) > 0:
		return Inconclusive
	}
	return Pass
}
