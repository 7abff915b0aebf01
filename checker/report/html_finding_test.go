package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/internal/browsertest"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func designOf(t *testing.T, text string) *spec.Design {
	path := filepath.Join(t.TempDir(), "made.design.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(spec.LoadDesign(path, nil))
}

func searched(t *testing.T, design string) report.Document {
	return report.Document{Command: "verify", Report: must(checker.Verify(t.Context(), designOf(t, design), checker.SearchOptions{}))}
}

func testReasonAndFiles(t *testing.T, browser browsertest.Browser) {
	trace := revival("logs/a.jsonl", "one", "deploy")
	reason := strings.Repeat("the host loads what the file holds, ", 12) + "and so on"
	trace[6].Detail = reason
	p := open(t, browser, checked(trace, checker.Options{}), 1280)
	p.WantText("#subject h2 + p", reason)
	p.WantInSight(".reason", 1)
	p.WantText(".evidence-list .where", "line 2 | line 4 | line 7")

	trace[3].File = "logs/old/a.jsonl"
	p = open(t, browser, checked(trace, checker.Options{}), 1280)
	p.WantText(".evidence-list .where", "line 2 of a.jsonl | line 4 of old/a.jsonl | line 7 of a.jsonl")
}

// brokenChain is a host's thread that would lose its first turn at a restart.
func brokenChain() []events.Event {
	const reason = "line 6 names a parent that is not in the file"
	trace := []events.Event{
		{Kind: events.ThreadStarted, Line: 1, Attrs: map[string]any{"host": "claude"}},
		{Kind: events.PromptRecorded, Line: 2, ID: "p1", Text: "fix the parser"},
	}
	for i := range 3 {
		trace = append(trace, events.Event{Kind: events.ItemRecorded, Line: 3 + i, ID: fmt.Sprint("r", i), Item: events.Reply})
	}
	trace = append(trace,
		events.Event{Kind: events.PromptRecorded, Line: 6, ID: "p2", Text: "go on"},
		events.Event{Kind: events.HistoryRestored, Line: 7},
		events.Event{Kind: events.HistoryLeft, Line: 6, ID: "p1", Reason: "restart", Detail: reason},
	)
	for i := range 3 {
		trace = append(trace, events.Event{Kind: events.ItemLeft, Line: 6, ID: fmt.Sprint("r", i), Item: events.Reply, Reason: "restart", Detail: reason})
	}
	for i := range trace {
		trace[i].Thread, trace[i].File = "broken", "broken.jsonl"
	}
	return trace
}

func testForecast(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, checked(brokenChain(), checker.Options{}), 1280)
	p.WantText("#state-title, #state .heading:first-child", "If restarted now, from the log as it stands | The model would get 1 prompt")
	p.WantText(cursor+" .kind", "would leave")
	p.WantText("#state .row:has(.tag.lost) .content", "fix the parser | reply at line 3 | reply at line 4 | reply at line 5")
	p.Press("ArrowLeft")
	p.WantText("#state-title, #state .heading:first-child", "History after line 6 | The model has 2 prompts")
}

func testBoundedMatrix(t *testing.T, browser browsertest.Browser) {
	d := rolloverMatrix(t)
	for i := range 50 {
		d.Doubts = append(d.Doubts, fmt.Sprint("doubt ", i))
	}
	p := open(t, browser, d, 1280)
	p.Want(`document.querySelector("header").offsetHeight < 150`, "true")
	cells := p.Eval(`new Set([...document.querySelectorAll("#matrix a")].map((a) => a.hash)).size`)
	p.Press("v")
	p.WantText("#item-count", cells+" counterexamples")
	wantParts(t, p.Eval(`document.querySelector("h1").innerText`), cells+" counterexamples in 6 designs")

	p = open(t, browser, faultMatrix(t, designOf(t, `
state: {x: 0, crashed: false}
actions: [{name: raise, do: [x = 1]}, {name: crash, fault: true, do: [crashed = true]}]
done: x == 1
rules: [{id: stays-low, invariant: x == 0}]
`)), 1280)
	p.WantText("#matrix td:nth-of-type(2)", "error in 1 step | breaks without it too")
}

// Each step changes variables that the one before left far out of sight.
func testStepping(t *testing.T, browser browsertest.Browser) {
	const steps = 12
	var state, actions strings.Builder
	for i := range steps {
		fmt.Fprintf(&state, ", a%[1]d: 0, b%[1]d: 0, c%[1]d: 0", i+1)
		when := fmt.Sprintf("a%d == 1 && a%d == 0", i, i+1)
		fmt.Fprintf(&actions, "  - {name: s%[1]d, when: %[2]s, do: [a%[1]d = 1, b%[1]d = 1, c%[1]d = 1]}\n", i+1, when)
	}
	d := searched(t, fmt.Sprintf("state: {a0: 1%s}\nactions:\n%sdone: a%[3]d == 1\nrules: [{id: short, invariant: a%[3]d == 0}]\n", &state, &actions, steps))
	for width, onward := range map[int]func(*browsertest.Tab){
		1280: func(p *browsertest.Tab) { p.Press("ArrowRight") },
		390:  func(p *browsertest.Tab) { p.Click("#step-on") },
	} {
		p := open(t, browser, d, width)
		p.Eval(`document.getElementById("events").focus()`)
		p.Press("Home")
		for i := range steps {
			onward(p)
			if i%4 == 3 {
				p.WantText("#state-title", fmt.Sprint("After step ", i+1))
				p.WantInSight(fmt.Sprintf("#events-%d, #events-%d, #state .row:has(.fresh)", 4*i+1, 4*i+4), 5)
			}
		}
	}
}

func testLoop(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, searched(t, `
state: {sent: false, answered: false}
actions:
  - {name: send, when: "!sent", do: [sent = true]}
  - {name: time_out, when: sent && !answered, do: [sent = false]}
  - {name: answer, when: sent && !answered, do: [answered = true]}
done: answered
rules: [{id: answered, invariant: true leads to answered}]
`), 1280)
	wantParts(t, p.Eval(`document.getElementById("subject").innerText`), "After step 2 the run goes back to step 1, for ever.")
	p.WantText("#events .step .kind", "initial state | send [loop] | time_out [loop: back to step 1, for ever]")
}

func testConformance(t *testing.T, browser browsertest.Browser) {
	design := designOf(t, `
state: {open: false}
actions:
  - {name: call, when: "!open", do: [open = true], emit: [{kind: tool.call}]}
  - {name: answer, when: open, do: [open = false], emit: [{kind: tool.result}]}
`)
	trace := []events.Event{{Kind: events.ToolCall, ID: "a", File: "t.jsonl", Line: 1}, {Kind: events.ToolCall, ID: "b", File: "t.jsonl", Line: 2}}
	p := open(t, browser, checked(trace, checker.Options{Design: design}), 1280)
	p.WantText(cursor+" :is(.line, .tag)", "2 | unexplained")
	p.Click("#subject details:last-child summary")
	wantParts(t, p.Eval(`document.getElementById("subject").innerText`), "could have emitted", "1. call", "open: false -> true")
}

func testContexts(t *testing.T, browser browsertest.Browser) {
	const first, second = `{"kind":"prompt.recorded","thread":"t","id":"1","text":"fix the parser"}` + "\n", `{"kind":"prompt.recorded","thread":"t","id":"2","text":"go on"}` + "\n"
	before, after := filepath.Join(t.TempDir(), "before.jsonl"), filepath.Join(t.TempDir(), "after.jsonl")
	for path, text := range map[string]string{before: first + second, after: first} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := must(checker.Diff(before, after, checker.DiffOptions{Judge: checker.Options{Policies: spec.Builtin()}}))
	p := open(t, browser, report.Document{Command: "diff", Report: result}, 390)
	p.WantText("#contexts h2 + p, .pair.error :is(.tag, pre)", "It begins “fix the parser” | dropped | go on")
	p.Want("document.documentElement.scrollWidth <= innerWidth", "true")
	p.Press("v")
	p.Click(".whereabouts a")
	p.Want("location.hash", "#contexts")
}
