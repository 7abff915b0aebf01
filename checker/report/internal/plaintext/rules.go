package plaintext

import (
	"io"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec/policy"
)

// Rules writes one entry for each rule: its id, severity and first sentence.
func Rules(w io.Writer, rules []*policy.Rule, colour bool) error {
	p := newPage(w, colour)
	idWidth := 0
	for _, rule := range rules {
		idWidth = max(idWidth, width(rule.ID))
	}
	for _, rule := range rules {
		p.wrap(padded(rule.ID, idWidth+2)+padded(rule.Severity, 9), phrase.FirstSentence(meaning(rule)))
	}
	return p.Flush()
}

// Rule writes what a rule means, and the policy file that defines it.
func Rule(w io.Writer, rule *policy.Rule, colour bool) error {
	p := newPage(w, colour)
	p.linef("%s (%s)", p.paint(bold, rule.ID), p.paint(severityStyles[verdict.Severity(rule.Severity)], rule.Severity))
	p.line("")
	for paragraph := range strings.SplitSeq(strings.TrimSpace(meaning(rule)), "\n") {
		p.wrap("", paragraph)
	}
	p.line("")
	p.line(p.paint(faint, "# "+rule.Policy.File.Name))
	for line := range strings.Lines(rule.Policy.File.Text) {
		p.linef("%s", strings.TrimRight(line, "\r\n"))
	}
	return p.Flush()
}

func meaning(rule *policy.Rule) string {
	if rule.Description == "" {
		return "(no description)"
	}
	return rule.Description
}
