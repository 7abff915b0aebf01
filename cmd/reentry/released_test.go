package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/baseline"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/config"
)

const released = "testdata/release-1"

func checkReleasedCases(t *testing.T, policies []*spec.Policy) *checker.Report {
	t.Helper()
	cases, err := os.ReadFile(filepath.Join(released, "cases.txt"))
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	for name := range strings.FieldsSeq(string(cases)) {
		folders = append(folders, filepath.Join(root, "corpus", name))
	}
	accepted, err := baseline.Read(filepath.Join(released, "baseline.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	report, err := checker.CheckLogs(folders, checker.Options{Policies: policies, Baseline: accepted})
	if err != nil || report.Errors != nil || report.Suppressed == 0 {
		t.Fatalf("%v, %+v", err, report)
	}
	if report.Unmatched > 0 {
		t.Errorf("%d findings of the release are gone, or have another fingerprint", report.Unmatched)
	}
	return report
}

func TestReleasedPoliciesGiveTheFindingsThatTheyGave(t *testing.T) {
	policies, err := config.Config{NoBuiltin: true, Policies: []string{filepath.Join(released, "policies")}}.LoadPolicies()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range checkReleasedCases(t, policies).Findings {
		t.Errorf("%s:%d: %s is new: %s", f.File, f.Line, f.Rule, f.Message)
	}
}

// A rule that came later, or that looks at more than prompts, may find more.
func TestAReleasedBaselineStillMatches(t *testing.T) {
	for _, f := range checkReleasedCases(t, spec.Builtin()).Findings {
		_, err := os.Stat(filepath.Join(released, "policies", f.Rule+".policy.yaml"))
		aboutItem := slices.ContainsFunc(f.Evidence, func(e checker.Evidence) bool { return strings.HasPrefix(string(e.Kind), "item.") })
		if err == nil && !aboutItem {
			t.Errorf("%s:%d: %s is new: %s", f.File, f.Line, f.Rule, f.Message)
		}
	}
}
