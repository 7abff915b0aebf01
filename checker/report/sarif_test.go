package report_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/internal/ci/sarif"
	"github.com/reentry/reentry/spec"
)

var sarifSchema = sync.OnceValue(func() *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.MustCompile(filepath.Join("testdata", "sarif", "sarif-schema-2.1.0.json"))
})

func validSARIF(t *testing.T, d report.Document) sarif.Run {
	t.Helper()
	text := render(t, d, "sarif")
	if err := sarifSchema().Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text)))); err != nil {
		t.Fatal(err)
	}
	run := decodeSARIF(t, text)
	for _, result := range run.Results {
		if rule := run.Tool.Driver.Rules[result.RuleIndex]; rule.ID != result.RuleID || rule.Short.Text == "" || len(result.Locations) != 1 {
			t.Errorf("the result %+v has the rule %+v", result, rule)
		}
	}
	return run
}

func decodeSARIF(t *testing.T, text string) sarif.Run {
	t.Helper()
	var log sarif.Log
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFSchemaRejectsAWrongLevel(t *testing.T) {
	text := strings.ReplaceAll(render(t, verified(t, checker.SearchOptions{}), "sarif"), `"error"`, `"grave"`)
	if sarifSchema().Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text)))) == nil {
		t.Error("the schema checks nothing")
	}
}

func TestSARIFIsValidForTheCorpusAndAMatrix(t *testing.T) {
	corpus := must(checker.CheckLogs([]string{"../../corpus/codex", "../../corpus/claude", "missing"}, checker.Options{Policies: spec.Builtin()}))
	for _, d := range []report.Document{{Report: corpus}, faultMatrix(t, trimDesign())} {
		if run := validSARIF(t, d); len(d.Findings) == 0 || len(run.Results) != len(d.Findings)+len(d.Doubts) {
			t.Errorf("%d results for %d findings and %d doubts", len(run.Results), len(d.Findings), len(d.Doubts))
		}
	}
}

func TestSARIFLinksEvidence(t *testing.T) {
	result := validSARIF(t, checked(revival("a.jsonl", "t", `see [this](1) \[or\](2) {0}`), checker.Options{})).Results[0]
	wantParts(t, result.Message.Text, `see \[this\](1) \\\[or\\\](2) {{0}}`, "\nEvidence: [asked](1), [undone](2), [back](3)")
	var lines []int
	for _, related := range result.Related {
		lines = append(lines, related.Physical.Region.Line)
	}
	if !slices.Equal(lines, []int{2, 4, 7}) {
		t.Errorf("the evidence is at the lines %v", lines)
	}
}

func TestSARIFNamesFilesFromTheWorkingFolder(t *testing.T) {
	fingerprints := map[string]bool{}
	for file, want := range map[string]string{
		"./logs/a.jsonl":                "logs/a.jsonl",
		inWorkingFolder("logs/a.jsonl"): "logs/a.jsonl",
		"../report/a.jsonl":             "a.jsonl",
		"my logs/#1 100%?.jsonl":        "my%20logs/%231%20100%25%3F.jsonl",
		"10:30.jsonl":                   "./10:30.jsonl",
		"/elsewhere/é.jsonl":            "file:///elsewhere/%C3%A9.jsonl",
	} {
		result := validSARIF(t, checked(revival(file, "t", "deploy"), checker.Options{})).Results[0]
		if got := result.Locations[0].Physical.Artifact.URI; got != want {
			t.Errorf("%s has the URI %s, want %s", file, got, want)
		}
		fingerprints[result.Fingerprints["reentry/v1"]] = true
	}
	if len(fingerprints) != 1 || fingerprints[""] {
		t.Errorf("moving the log changed its fingerprint: %v", fingerprints)
	}
}

func TestSARIFGivesStepsAsACodeFlow(t *testing.T) {
	d := verified(t, checker.SearchOptions{})
	result := validSARIF(t, d).Results[0]
	steps := result.CodeFlows[0].ThreadFlows[0].Steps
	if len(steps) != 3 || steps[0].Location.Physical.Region.Line != 10 || steps[2].Location.Physical.Region.Line != 22 {
		t.Fatalf("the steps are %+v", steps)
	}
	wantParts(t, steps[2].Location.Message.Text, "crash (fault); restarted: false -> true; emits history.restored")

	d.Findings[0].Steps, d.Findings[0].Message = d.Findings[0].Steps[1:], "found with another seed"
	if again := validSARIF(t, d).Results[0]; again.Fingerprints["reentry/v1"] != result.Fingerprints["reentry/v1"] {
		t.Error("other steps changed the fingerprint")
	}
}

func TestSARIFTellsInconclusiveFromAPass(t *testing.T) {
	pass := validSARIF(t, verified(t, checker.SearchOptions{MaxFaults: new(0)}))
	if !pass.Invocations[0].Successful || len(pass.Results) > 0 {
		t.Errorf("a pass gives %+v", pass)
	}
	for _, d := range []report.Document{checked(nil, checker.Options{}), verified(t, checker.SearchOptions{MaxDepth: 1})} {
		run := validSARIF(t, d)
		if run.Invocations[0].Successful || len(run.Results) != 1 || run.Results[0].RuleID != "reentry/inconclusive" || run.Results[0].Level != "error" {
			t.Errorf("an inconclusive %s gives %+v and %+v", d.Command, run.Invocations, run.Results)
		}
	}
}

func TestSARIFNotifiesOfInputs(t *testing.T) {
	d := checked(revival("a.jsonl", "t", "deploy"), checker.Options{})
	d.Errors, d.Warnings = []checker.Problem{{Message: "b.jsonl: gone"}}, []checker.Problem{{File: "a.jsonl", Line: 9, Message: "torn"}}
	invocation := validSARIF(t, d).Invocations[0]
	failure, warning := invocation.Notifications[1], invocation.Notifications[2]
	if invocation.Successful || failure.Level != "error" || warning.Level != "warning" || warning.Locations[0].Physical.Region.Line != 9 {
		t.Errorf("got %+v", invocation)
	}
}

func TestSARIFKeepsTheGravestOfTooManyResults(t *testing.T) {
	findings := slices.Repeat([]checker.Finding{{Rule: "slight", Severity: checker.Note}}, 25_001)
	findings = append(findings, checker.Finding{Rule: "grave", Severity: checker.Error})
	run := decodeSARIF(t, render(t, report.Document{Report: &checker.Report{Verdict: checker.Fail, Findings: findings, Omitted: 5}}, "sarif"))
	if len(run.Results) != 25_000 || run.Results[0].RuleID != "grave" || run.Properties.Omitted != 7 {
		t.Errorf("%d results, the first of %s, and %+v", len(run.Results), run.Results[0].RuleID, run.Properties)
	}
	wantParts(t, run.Invocations[0].Notifications[1].Message.Text, "2 more findings left out")
}
