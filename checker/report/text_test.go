package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

func TestOneBrokenChainIsOneFindingInTheText(t *testing.T) {
	d := checked(brokenChain(), checker.Options{})
	if len(d.Findings) != 2 {
		t.Fatalf("the report has %d findings, and the chain breaks two rules", len(d.Findings))
	}
	for _, format := range []string{"text", "github"} {
		text := render(t, d, format)
		wantParts(t, text, "error[kept-stays-kept]", "= also: warning[context-stays-whole]")
		if n := strings.Count(text, "names a parent"); n != 1 {
			t.Errorf("%s gives the cause %d times:\n%s", format, n, text)
		}
	}
	d.Verbose = true
	wantParts(t, render(t, d, "text"), "\nwarning[context-stays-whole]", "never triggered:")
}

func TestTheTextKeepsCausesApart(t *testing.T) {
	// Two undos of one thread, and a thread of the same name in another trace.
	again := revival("a.jsonl", "t", "deploy again")[1:]
	for i := range again {
		again[i].ID, again[i].Line = strings.Replace(again[i].ID, "p2", "p3", 1), again[i].Line+10
	}
	other := brokenChain()
	for i := range other {
		other[i].Thread = "t"
	}
	text := render(t, checked(slices.Concat(revival("a.jsonl", "t", "deploy"), again, []events.Event{{Kind: events.NewTrace}}, other), checker.Options{}), "text")
	if n := strings.Count(text, "\nerror["); n != 3 {
		t.Errorf("three causes give %d findings:\n%s", n, text)
	}
	wantParts(t, text, `== thread t "read the README"`, `== thread t "fix the parser"`, "2 of 2 broke")
}

func TestTheTextLeadsWithTheConversationsThatBroke(t *testing.T) {
	waiting := events.Event{Kind: events.InputAccepted, Thread: "waiting", ID: "i", File: "w.jsonl", Line: 1}
	d := checked(slices.Concat([]events.Event{waiting, {Kind: events.NewTrace}}, revival("c.jsonl", "sound", "tidy")[:3], brokenChain()), checker.Options{})
	d.Inputs = []string{"my logs"}
	text := render(t, d, "text")
	if !strings.HasPrefix(text, `== thread broken "fix the parser"`) {
		t.Errorf("the broken thread is not first:\n%s", text)
	}
	wantParts(t, text, "1 of 3 broke, 1 with notes", "reentry restore --thread broken 'my logs'", "reentry rules kept-stays-kept")
	if strings.Contains(text, "one-writer") {
		t.Errorf("the lists of rules are not folded:\n%s", text)
	}
	if redacted := render(t, checked(slices.Concat(revival("c.jsonl", "sound", "tidy")[:3], brokenChain()), checker.Options{Redact: true}), "text"); strings.Contains(redacted, "parser") {
		t.Errorf("a redacted report quotes a prompt:\n%s", redacted)
	}
}

func TestAPassThatRestsOnLittleSaysSo(t *testing.T) {
	trace := revival("a.jsonl", "t", "deploy")
	wantParts(t, render(t, checked(trace[:3], checker.Options{}), "text"), "PASS", "checked:          nothing")
	wantParts(t, render(t, checked(trace[:5], checker.Options{}), "text"), "PASS", "checked:          only ", "undone-stays-undone (")
}
