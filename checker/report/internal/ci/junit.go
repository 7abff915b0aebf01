package ci

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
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
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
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

// JUnit writes a test case for each rule, so that a CI system can follow it
// from run to run, then one for each unusable input and one for the verdict.
func JUnit(w io.Writer, d Run) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "reentry " + d.Command}}
	// CI systems merge cases of one name and class, which two designs must not share.
	class := "reentry." + d.Command
	if d.Search != nil {
		class += " " + phrase.Inert(d.Search.Subject)
	}
	byRule := map[string][]verdict.Finding{}
	for _, f := range gravestFirst(d.Findings) {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	for _, rule := range summary.AllRules(d.Report) {
		suite.add(class, d.ruleCase(rule, byRule[rule.ID]))
	}
	suite.addUnusable(class, d.Errors)
	suite.add(class, d.verdictCase(suite.Failures))
	var warnings []string
	for _, problem := range d.Warnings {
		warnings = append(warnings, "warning: "+phrase.Inert(problem.String()))
	}
	suite.Err = strings.Join(warnings, "\n")
	return writeSuites(w, suite.Name, suite)
}

func writeSuites(w io.Writer, name string, suites ...junitSuite) error {
	all := junitSuites{junitCounts: junitCounts{Name: name}, Suites: suites}
	for _, suite := range suites {
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
		all.Skipped += suite.Skipped
	}
	text, err := xml.MarshalIndent(all, "", "  ")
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

func (s *junitSuite) addUnusable(class string, problems []verdict.Problem) {
	for i, problem := range problems {
		text := phrase.InertLines(problem.String())
		first, _, _ := strings.Cut(text, "\n")
		s.add(class, junitCase{Name: fmt.Sprintf("(unusable input %d)", i+1), Error: &junitOutcome{first, "unusable", text}})
	}
}

// ruleCase takes the rule's findings gravest first.
func (d Run) ruleCase(rule verdict.RuleResult, findings []verdict.Finding) junitCase {
	c := junitCase{Name: phrase.Inert(rule.ID), Out: findingsText(findings, rule.Findings)}
	_, idle, undecided := summary.RuleCoverage([]verdict.RuleResult{rule})
	switch {
	case len(findings) > 0 && findings[0].Severity.Reaches(d.FailOn):
		message := phrase.Inert(findings[0].Message)
		if more := max(rule.Findings, len(findings)) - 1; more > 0 {
			message += " (and " + phrase.Count(more, "more finding") + ")"
		}
		c.Failure, c.Out = &junitOutcome{message, string(findings[0].Severity), c.Out}, ""
	case len(undecided) > 0:
		c.Skipped = &junitOutcome{Message: "not decided: " + phrase.Inert(undecided[0]) + "; triggered " + phrase.Count(rule.Triggered, "time")}
	case len(idle) > 0:
		c.Skipped = &junitOutcome{Message: "never triggered"}
	case len(d.Doubts) > 0:
		c.Skipped = &junitOutcome{Message: "inconclusive: " + phrase.Inert(strings.Join(d.Doubts, "; "))}
	}
	return c
}

// findingsText gives the first few of a rule's findings, and counts the rest of the total.
func findingsText(findings []verdict.Finding, total int) string {
	const mostShown = 100
	groups := cause.Of(findings)
	groups = groups[:min(len(groups), mostShown)]
	var parts []string
	for _, c := range groups {
		parts = append(parts, plaintext.Cause(c))
	}
	if more := total - len(slices.Concat(groups...)); more > 0 {
		parts = append(parts, "and "+phrase.Count(more, "more finding"))
	}
	return strings.Join(parts, "\n\n")
}

// verdictCase carries the summary, and whatever part of the verdict no rule's case shows.
func (d Run) verdictCase(failures int) junitCase {
	c, text := junitCase{Name: "(verdict)"}, plaintext.Summary(d.Report)
	switch {
	case d.Verdict == verdict.Fail && failures == 0:
		c.Failure = &junitOutcome{phrase.Inert(verdictLine(d.Report)), string(verdict.Fail), text}
	case d.Verdict == verdict.Inconclusive || len(d.Doubts) > 0:
		c.Error = &junitOutcome{"inconclusive: " + phrase.Inert(strings.Join(d.Doubts, "; ")), string(verdict.Inconclusive), text}
	case d.Verdict == verdict.Fail:
		c.Skipped, c.Out = &junitOutcome{Message: phrase.Inert(verdictLine(d.Report))}, text
	default:
		c.Out = text
	}
	return c
}
