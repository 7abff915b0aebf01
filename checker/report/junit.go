package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/verdict"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Err   string      `xml:"system-err,omitempty"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     int    `xml:"time,attr"`
}

// junitCase has one outcome at most, since CI systems read no second one.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a test case for each rule, so that a CI system can follow it
// from run to run, then one for each unusable input and one for the verdict.
func writeJUnit(w io.Writer, d Document) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "reentry " + d.Command}}
	// CI systems merge cases of one name and class, which two designs must not share.
	class := "reentry." + d.Command
	if d.Search != nil {
		class += " " + Inert(d.Search.Subject)
	}
	byRule := map[string][]verdict.Finding{}
	for _, f := range gravestFirst(d.Findings) {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	for _, rule := range allRules(d.Report) {
		suite.add(class, d.ruleCase(rule, byRule[rule.ID]))
	}
	for i, problem := range d.Errors {
		text := InertLines(problem.String())
		first, _, _ := strings.Cut(text, "\n")
		suite.add(class, junitCase{Name: fmt.Sprintf("(unusable input %d)", i+1), Error: &junitOutcome{first, "unusable", text}})
	}
	suite.add(class, d.verdictCase(suite.Failures))
	suite.Err = unpainted(func(p page) {
		for _, problem := range d.Warnings {
			p.linef("warning: %s", problem.String())
		}
	})
	text, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	// Jenkins and GitLab would attach the file that this names.
	_, err = fmt.Fprintln(w, xml.Header+strings.ReplaceAll(string(text), "[[ATTACHMENT|", `[[ATTACHMENT\|`))
	return err
}

func (s *junitSuite) add(class string, c junitCase) {
	c.Class = class
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// ruleCase takes the rule's findings gravest first.
func (d Document) ruleCase(rule verdict.RuleResult, findings []verdict.Finding) junitCase {
	c := junitCase{Name: Inert(rule.ID), Out: findingsText(findings, rule.Findings)}
	_, idle, undecided := ruleCoverage([]verdict.RuleResult{rule})
	switch {
	case len(findings) > 0 && findings[0].Severity.Reaches(d.FailOn):
		message := Inert(findings[0].Message)
		if more := max(rule.Findings, len(findings)) - 1; more > 0 {
			message += " (and " + Count(more, "more finding") + ")"
		}
		c.Failure, c.Out = &junitOutcome{message, string(findings[0].Severity), c.Out}, ""
	case len(undecided) > 0:
		c.Skipped = &junitOutcome{Message: "not decided: " + Inert(undecided[0]) + "; triggered " + Count(rule.Triggered, "time")}
	case len(idle) > 0:
		c.Skipped = &junitOutcome{Message: "never triggered"}
	case len(d.Doubts) > 0:
		c.Skipped = &junitOutcome{Message: "inconclusive: " + Inert(strings.Join(d.Doubts, "; "))}
	}
	return c
}

// findingsText gives the first few of a rule's findings, and counts the rest of the total.
func findingsText(findings []verdict.Finding, total int) string {
	const mostShown = 100
	groups := cause.Of(findings)
	groups = groups[:min(len(groups), mostShown)]
	return unpainted(func(p page) {
		for _, c := range groups {
			p.cause(c)
			p.line("")
		}
		if more := total - len(slices.Concat(groups...)); more > 0 {
			p.linef("and %s", Count(more, "more finding"))
		}
	})
}

// verdictCase carries the summary, and whatever part of the verdict no rule's case shows.
func (d Document) verdictCase(failures int) junitCase {
	c, summary := junitCase{Name: "(verdict)"}, summaryText(d.Report)
	switch {
	case d.Verdict == verdict.Fail && failures == 0:
		c.Failure = &junitOutcome{Inert(verdictLine(d.Report)), string(verdict.Fail), summary}
	case d.Verdict == verdict.Inconclusive || len(d.Doubts) > 0:
		c.Error = &junitOutcome{"inconclusive: " + Inert(strings.Join(d.Doubts, "; ")), string(verdict.Inconclusive), summary}
	case d.Verdict == verdict.Fail:
		c.Skipped, c.Out = &junitOutcome{Message: Inert(verdictLine(d.Report))}, summary
	default:
		c.Out = summary
	}
	return c
}
