package corpus_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

// logCase is a folder of logs, and its expect.yaml.
type logCase struct {
	folder string
	About  string
	// Findings has "rule file:line" for each finding, in the report's order.
	Findings []string
	Restore  map[string]struct {
		Verdict checker.RestoreVerdict
		Prompts []string
	}
}

func eachCase(t *testing.T, test func(*testing.T, logCase)) {
	t.Helper()
	paths, err := filepath.Glob("*/*/expect.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Dir(path), func(t *testing.T) {
			t.Parallel()
			c := logCase{folder: filepath.Dir(path)}
			decoder := yaml.NewDecoder(bytes.NewReader(read(t, path)))
			decoder.KnownFields(true)
			if err := decoder.Decode(&c); err != nil || c.About == "" {
				t.Fatalf("%s needs about and findings: %v", path, err)
			}
			test(t, c)
		})
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func check(t *testing.T, paths ...string) *checker.Report {
	t.Helper()
	report, err := checker.CheckLogs(paths, checker.Options{Policies: spec.Builtin()})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// places gives each finding as expect.yaml does.
func places(report *checker.Report, folder string) []string {
	var all []string
	for _, f := range report.Findings {
		all = append(all, fmt.Sprintf("%s %s:%d", f.Rule, filepath.ToSlash(strings.TrimPrefix(f.File, folder+string(filepath.Separator))), f.Line))
	}
	return all
}

func wantEqual(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got  %s\n want %s", what, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
	}
}

func TestFindings(t *testing.T) {
	eachCase(t, func(t *testing.T, c logCase) {
		report := check(t, c.folder)
		wantEqual(t, "findings", places(report, c.folder), c.Findings)
		if len(report.Doubts) > 0 {
			t.Errorf("inconclusive: %v %v", report.Doubts, report.Errors)
		}
	})
}

func TestRestore(t *testing.T) {
	eachCase(t, func(t *testing.T, c logCase) {
		for thread, want := range c.Restore {
			report, err := checker.Restore([]string{c.folder}, checker.RestoreOptions{Thread: thread})
			if err != nil || len(report.Threads) != 1 {
				t.Fatalf("thread %s: %+v, %v", thread, report, err)
			}
			if got := report.Threads[0].Verdict; got != want.Verdict {
				t.Errorf("thread %s is %s, want %s", thread, got, want.Verdict)
			}
			wantEqual(t, "prompts of "+thread, report.Threads[0].Prompts, want.Prompts)
		}
	})
}

func TestEveryRuleHasABrokenAndAHealthyTrace(t *testing.T) {
	for i, id := range builtin.IDs {
		broken, healthy := check(t, "rules/"+id+"/broken.jsonl"), check(t, "rules/"+id+"/healthy.jsonl")
		if broken.Rules[i].Findings == 0 {
			t.Errorf("%s holds on its broken trace", id)
		}
		if len(healthy.Findings) > 0 || healthy.Rules[i].Triggered == 0 {
			t.Errorf("%s: the healthy trace has %d findings, and triggers it %d times", id, len(healthy.Findings), healthy.Rules[i].Triggered)
		}
	}
}

func TestBuiltinPoliciesPassTheirOwnTests(t *testing.T) {
	for i, policy := range spec.Builtin() {
		fails, holds := false, false
		for _, result := range checker.TestPolicy(policy) {
			if !result.Passed() {
				t.Errorf("%s:%d: %s: got %v, want %v %v", result.File, result.Line, result.Name, result.Actual, result.Expected, result.Mismatches)
			}
			fails, holds = fails || len(result.Actual) > 0, holds || len(result.Actual) == 0
		}
		if !fails || !holds {
			t.Errorf("%s needs a test that fails it and one that it holds on", builtin.IDs[i])
		}
	}
}
