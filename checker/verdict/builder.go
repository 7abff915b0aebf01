package verdict

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/suggest"
)

// Of is the verdict of any run. A failure counts even if the rest is in doubt.
func Of(failed, doubted bool) Verdict {
	switch {
	case failed:
		return Fail
	case doubted:
		return Inconclusive
	}
	return Pass
}

// Criteria say what fails a run, and what keeps it from passing.
type Criteria struct {
	// FailOn is the least severity that fails. The default is Error.
	FailOn Severity
	// Require lists rules that must be triggered.
	Require []string
}

// Validate refuses criteria that make no sense for the rules with these ids.
func (c Criteria) Validate(ids []string) error {
	switch {
	case c.FailOn != "" && !slices.Contains(policy.Severities, string(c.FailOn)):
		return suggest.Unknown("severity", string(c.FailOn), policy.Severities)
	case len(ids) == 0:
		return errors.New("no rule is in force, so nothing would be checked")
	}
	return suggest.FirstUnknown("required rule", c.Require, ids)
}

// Builder is a report in the making. A run adds its findings and its reasons for
// doubt, and Conclude sets the verdict.
type Builder struct {
	*Report
	Criteria
	// FailedUnlisted is set if a finding that fails the run was left out of Findings.
	FailedUnlisted bool
}

// NewBuilder starts a report on rules. The error is for wrong criteria.
func NewBuilder(rules []*policy.Rule, criteria Criteria) (*Builder, error) {
	b := &Builder{Report: &Report{}, Criteria: criteria}
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
		b.Rules = append(b.Rules, RuleResult{ID: rule.ID, Severity: Severity(rule.Severity), Description: rule.Description})
	}
	return b, criteria.Validate(ids)
}

// Rule returns the entry of a rule, or nil if it is not in force.
func (b *Builder) Rule(id string) *RuleResult {
	i := slices.IndexFunc(b.Rules, func(rule RuleResult) bool { return rule.ID == id })
	if i < 0 {
		return nil
	}
	return &b.Rules[i]
}

// Add reports a finding of a rule in force.
func (b *Builder) Add(finding Finding) {
	b.Findings = append(b.Findings, finding)
	b.Rule(finding.Rule).Findings++
}

// Doubt gives a reason for which the run cannot pass.
func (b *Builder) Doubt(format string, args ...any) {
	b.Doubts = append(b.Doubts, fmt.Sprintf(format, args...))
}

// Remark adds a sentence to the summary of a search.
func (b *Builder) Remark(format string, args ...any) {
	b.Search.Remarks = append(b.Search.Remarks, fmt.Sprintf(format, args...))
}

// Checked reports whether any rule had something to check.
func (b *Builder) Checked() bool {
	return slices.ContainsFunc(b.Rules, func(rule RuleResult) bool { return rule.Triggered+rule.Findings > 0 })
}

// DoubtIfIdle keeps a search that checked nothing from passing. The checks that every
// design gets count only if they are all that is in force.
func (b *Builder) DoubtIfIdle() {
	stated := slices.DeleteFunc(slices.Clone(b.Rules), func(rule RuleResult) bool { return rule.ID == design.Deadlock || rule.ID == design.CanFinish })
	switch {
	case len(b.Doubts) > 0 || len(b.Findings) > 0:
	case !b.Checked():
		b.Doubt("no rule was triggered, so nothing was checked")
	case len(stated) > 0 && !slices.ContainsFunc(stated, func(rule RuleResult) bool { return rule.Triggered > 0 }):
		b.Doubt("no rule was triggered, so nothing was checked but for deadlocks")
	}
}

// Conclude sets the verdict, and returns the report. Call it once.
func (b *Builder) Conclude() *Report {
	for _, id := range b.Require {
		if rule := b.Rule(id); rule == nil || rule.Triggered == 0 {
			b.Doubt("the required rule %s never triggered", id)
		}
	}
	fails := func(f Finding) bool { return f.Severity.Reaches(b.FailOn) }
	b.Verdict = Of(b.FailedUnlisted || slices.ContainsFunc(b.Findings, fails), len(b.Doubts) > 0)
	return b.Report
}
