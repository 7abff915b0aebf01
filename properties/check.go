package properties

import (
	"context"
	"strings"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
)

// Check fuzzes a subject, and fails the test with the report unless the verdict is
// a pass. It logs the report of a pass. t is a *testing.T, or a *rapid.T where the
// test draws the seed or the subject itself.
func Check(t rapid.TB, subject Subject, options Options) {
	t.Helper()
	result, err := Fuzz(context.Background(), subject, options)
	if err != nil {
		t.Fatalf("properties: %v", err)
		return
	}
	requirePass(t, result)
}

func requirePass(t rapid.TB, result *checker.Report) {
	t.Helper()
	if result.Verdict == checker.Pass && len(result.Errors) == 0 {
		t.Logf("\n%s", textOf(result))
	} else {
		t.Fatalf("\n%s", textOf(result))
	}
}

func textOf(result *checker.Report) string {
	var text strings.Builder
	for _, problem := range result.Errors {
		text.WriteString(report.InertLines("error: "+problem.String()) + "\n\n")
	}
	_ = report.Document{Report: result}.Write(&text, "text") // A Builder cannot fail.
	return strings.TrimSpace(text.String())
}
