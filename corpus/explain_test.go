package corpus_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

const conformancePage = "../docs/conformance.md"

var codeSpan = regexp.MustCompile("`([^`]+)`")

func codeSpans(text string) (spans []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(text, -1) {
		spans = append(spans, match[1])
	}
	return spans
}

// explains reports whether each thread of a case is a behaviour of a design.
func explains(t *testing.T, d *spec.Design, folder string) bool {
	t.Helper()
	report, err := checker.CheckLogs([]string{folder}, checker.Options{Design: d})
	if err != nil || len(report.Doubts) > 0 {
		t.Fatal(folder, err, report)
	}
	return !slices.Contains(violated(report), design.Conforms)
}

func TestTheHostDesignsExplainWhatTheDocsSay(t *testing.T) {
	rows := 0
	for line := range strings.Lines(string(read(t, conformancePage))) {
		if !strings.HasPrefix(line, "| `builtin:") {
			continue
		}
		cells, set := strings.Split(line, "|")[1:], map[string]string{}
		for _, setting := range codeSpans(cells[1]) {
			name, value, _ := strings.Cut(setting, "=")
			set[name] = value
		}
		name := codeSpans(cells[0])[0]
		d := mustLoadDesign(t, name, set)
		for want, cell := range map[bool]string{true: cells[2], false: cells[3]} {
			for _, folder := range codeSpans(cell) {
				if explains(t, d, folder) != want {
					t.Errorf("that %s explains %s is not %t", name, folder, want)
				}
			}
		}
		rows++
	}
	if rows == 0 {
		t.Errorf("%s has no table of designs", conformancePage)
	}
}

func TestTheConversationDesignExplainsTheHealthyLogs(t *testing.T) {
	d := mustLoadDesign(t, "builtin:conversation", map[string]string{"items": "1000"})
	_, rest, _ := strings.Cut(string(read(t, conformancePage)), "but for ")
	exceptions, _, _ := strings.Cut(rest, "\n")
	harmful := func(rule string) bool {
		return slices.Contains([]string{"undone-stays-undone", "kept-stays-kept", "context-stays-whole", "compaction-stays-applied", "session-loads"}, rule)
	}
	for _, host := range []string{"codex", "claude", "pi"} {
		folders, _ := filepath.Glob(host + "/*") // The pattern is fixed.
		for _, folder := range folders {
			if slices.ContainsFunc(violated(check(t, folder)), harmful) {
				continue
			}
			if excepted := slices.Contains(codeSpans(exceptions), filepath.ToSlash(folder)); explains(t, d, folder) == excepted {
				t.Errorf("%s: mend builtin:conversation, or the exceptions in %s (listed: %t)", folder, conformancePage, excepted)
			}
		}
	}
}
