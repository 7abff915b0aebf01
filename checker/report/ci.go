package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/verdict"
)

// unpainted returns what write puts on a page without colour.
func unpainted(write func(page)) string {
	var text strings.Builder
	p := newPage(&text, false)
	write(p)
	_ = p.Flush() // A Builder cannot fail.
	return strings.TrimRight(text.String(), "\n")
}

// summaryText is the text format's summary, and its fault matrix.
func summaryText(r *verdict.Report) string {
	return unpainted(func(p page) {
		p.summary(r, asides(r))
		p.line("")
		p.matrix(r.Matrix)
	})
}

func verdictLine(r *verdict.Report) string {
	return strings.ToUpper(string(r.Verdict)) + ": " + headline(r)
}

// gravestFirst orders findings for readers that show only the first few.
func gravestFirst(findings []verdict.Finding) []verdict.Finding {
	return slices.SortedStableFunc(slices.Values(findings), cause.Graver)
}

// allRules returns the rules in force, then any other that a finding names.
func allRules(r *verdict.Report) []verdict.RuleResult {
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

// checkout is the working folder, which a CI job's paths are relative to.
type checkout string

func workingFolder() (checkout, error) {
	folder, err := os.Getwd()
	return checkout(folder), err
}

// path names a file from the checkout if it is inside, and in full if not.
func (c checkout) path(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(string(c), file)
	}
	if inside, err := filepath.Rel(string(c), file); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return file
}
