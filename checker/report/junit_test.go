package report_test

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/events"
)

// junitOutcomes returns what a CI system makes of each case, and checks the totals.
func junitOutcomes(t *testing.T, d report.Document) map[string]string {
	t.Helper()
	var suites struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Name     string                       `xml:"name,attr"`
			Children []struct{ XMLName xml.Name } `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(render(t, d, "junit")), &suites); err != nil {
		t.Fatal(err)
	}
	outcomes, counts := map[string]string{}, map[string]int{}
	for _, c := range suites.Cases {
		outcomes[c.Name] = "passed"
		for _, child := range c.Children {
			if name := child.XMLName.Local; name != "system-out" {
				outcomes[c.Name] = name
				counts[name]++
			}
		}
	}
	if suites.Tests != len(outcomes) || suites.Failures != counts["failure"] || suites.Errors != counts["error"] || suites.Skipped != counts["skipped"] {
		t.Errorf("the totals do not add up: %+v", suites)
	}
	return outcomes
}

func TestJUnitOutcomes(t *testing.T) {
	revived := revival("a.jsonl", "t", "deploy")
	undone := slices.Clone(revived[:6])
	retained := append(slices.Clone(undone), events.Event{Kind: events.SourceRetains, Thread: "t", ID: "p2"})
	unseen := append(slices.Clone(undone), events.Event{Kind: events.ThreadStarted, Thread: "u", Unseen: []events.Kind{events.UndoAcknowledged}})
	unusable := checked(revived, checker.Options{})
	unusable.Errors, unusable.Doubts = []checker.Problem{{Message: "gone"}}, []string{"not every input could be checked"}
	cappedFailure := checked(retained, checker.Options{})
	cappedFailure.Verdict, cappedFailure.Omitted = checker.Fail, 1

	const rule, note, verdict = "undone-stays-undone", "undone-text-retained", "(verdict)"
	for name, test := range map[string]struct {
		report.Document
		want map[string]string
	}{
		"a pass":           {checked(undone, checker.Options{}), map[string]string{rule: "passed", "cursor-resolves": "skipped", verdict: "passed"}},
		"a failure":        {checked(revived, checker.Options{}), map[string]string{rule: "failure", verdict: "skipped"}},
		"below --fail-on":  {checked(retained, checker.Options{}), map[string]string{note: "passed", verdict: "passed"}},
		"at --fail-on":     {checked(retained, checker.Options{FailOn: checker.Note}), map[string]string{note: "failure"}},
		"undecided":        {checked(unseen, checker.Options{}), map[string]string{"undo-is-durable": "skipped", verdict: "passed"}},
		"no events":        {checked(nil, checker.Options{}), map[string]string{rule: "skipped", verdict: "error"}},
		"a bound":          {verified(t, checker.SearchOptions{MaxDepth: 2}), map[string]string{rule: "skipped", "deadlock": "skipped", verdict: "error"}},
		"unusable input":   {unusable, map[string]string{rule: "failure", "(unusable input 1)": "error", verdict: "error"}},
		"a capped failure": {cappedFailure, map[string]string{verdict: "failure"}},
	} {
		outcomes := junitOutcomes(t, test.Document)
		for testcase, want := range test.want {
			if outcomes[testcase] != want {
				t.Errorf("%s: %s is %q, want %q", name, testcase, outcomes[testcase], want)
			}
		}
	}
}
