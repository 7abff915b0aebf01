package report_test

import (
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
)

func TestGitHubEscapesPropertiesAndMessages(t *testing.T) {
	d := checked(revival(inWorkingFolder("a,b::c 100%.jsonl"), "t", "100%0A::error::x"), checker.Options{})
	d.Warnings = []checker.Problem{{File: "b.jsonl", Line: 3, Message: "torn"}}
	lines := strings.Split(render(t, d, "github"), "\n")
	for i, want := range []string{
		"::error title=reentry check::FAIL: 1 error in ",
		`::error title=undone-stays-undone,file=a%2Cb%3A%3Ac 100%25.jsonl,line=7::error[undone-stays-undone]: the prompt "100%250A::error::x" was undone`,
		"::warning title=reentry%3A input,file=b.jsonl,line=3::torn",
	} {
		if len(lines) != 4 || !strings.HasPrefix(lines[i], want) {
			t.Fatalf("want line %d to start with %s, got:\n%s", i+1, want, strings.Join(lines, "\n"))
		}
	}
}

func TestGitHubTellsInconclusiveFromAPass(t *testing.T) {
	wantParts(t, render(t, verified(t, checker.SearchOptions{MaxFaults: new(0)}), "github"), "::notice title=reentry verify::PASS")
	wantParts(t, render(t, verified(t, checker.SearchOptions{MaxDepth: 1}), "github"), "::error title=reentry verify::INCONCLUSIVE")
}
