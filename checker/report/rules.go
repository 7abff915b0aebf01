package report

import (
	"io"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/spec/policy"
)

// Rules writes one entry for each rule: its id, severity and first sentence.
func Rules(w io.Writer, rules []*policy.Rule, colour bool) error {
	return plaintext.Rules(w, rules, colour)
}

// Rule writes what a rule means, and the policy file that defines it.
func Rule(w io.Writer, rule *policy.Rule, colour bool) error { return plaintext.Rule(w, rule, colour) }

// RuleList is the JSON form of Rules.
type RuleList struct {
	Rules []ruleEntry `json:"rules"`
}

type ruleEntry struct {
	ID          string `json:"id"`
	Severity    string `json:"severity"`
	Description string `json:"description"`
	File        string `json:"file"`
	Line        int    `json:"line"`
}

// ListRules returns the JSON form of the rules.
func ListRules(rules []*policy.Rule) *RuleList {
	list := &RuleList{}
	for _, rule := range rules {
		list.Rules = append(list.Rules, ruleEntry{rule.ID, rule.Severity, strings.TrimSpace(rule.Description), rule.Position.FileName(), rule.Position.Line})
	}
	return list
}
