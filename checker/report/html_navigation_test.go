package report_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/internal/browsertest"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

// threeThreads has a finding in each of the first two. The third is sound.
func threeThreads(options checker.Options) report.Document {
	sound := revival("c.jsonl", "three", "then tidy up (a.k.a. [lint])")[:3]
	sound[0].Text = "fix the flaky test"
	return checked(slices.Concat(revival("a.jsonl", "one", "deploy"), revival("b.jsonl", "two", "drop the Table"), sound), options)
}

func rolloverMatrix(t *testing.T) report.Document {
	var designs []*spec.Design
	for _, path := range must(filepath.Glob("../../corpus/designs/rollover/*.design.yaml")) {
		designs = append(designs, must(spec.LoadDesign(path, nil)))
	}
	return report.Document{Command: "verify", Report: must(checker.FaultMatrix(t.Context(), designs, checker.SearchOptions{MaxDepth: 6}))}
}

const (
	// whereabouts has the pressed tab, and the heading of the finding or thread.
	whereabouts = "nav [aria-pressed=true], #subject h2"
	deployed    = `Findings | error the prompt "deploy" was undone, but the model gets it again after a restart`
	dropped     = `Findings | error the prompt "drop the Table" was undone, but the model gets it again after a restart`
)

func testFilter(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, threeThreads(checker.Options{}), 1280)
	wantParts(t, p.Eval(`document.getElementById("filter-scope").innerText`), "messages", "files")
	p.Type("/table")
	p.WantText(whereabouts, dropped)
	p.WantText("#item-count, #items .hit mark, #subject h2 mark", "Table | 1 of 2 findings | Table")

	p.Click("[data-view=threads]")
	p.Want(`document.getElementById("filter").value`, "table")
	p.WantText("#items .hit, #item-count", "prompt 2: drop the Table | 1 of 3 threads")
	wantParts(t, p.Eval(`document.getElementById("filter-scope").innerText`), "prompt")

	p.Type("/[lint")
	p.WantText("#items .title b, #items mark, #subject h2", "fix the flaky test | [lint | Thread three")
	p.Click("[data-view=findings]")
	p.WantText("#items .item, #item-count, #subject h2, #picture, #columns", "0 of 2 findings | No finding matches “[lint”")
	p.Want("location.hash", "#findings")
	p.Click("#subject button")
	p.WantText("#item-count, mark", "2 findings")
}

func testBackAndForward(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, threeThreads(checker.Options{}), 1280)
	p.Press("j")
	p.Click("[data-view=threads]")
	p.Click("[data-view=summary]")
	for _, want := range []string{"Threads | Thread one", dropped, deployed} {
		p.Go(-1)
		p.WantText(whereabouts, want)
	}
	for _, want := range []string{dropped, "Threads | Thread one", "Summary"} {
		p.Go(1)
		p.WantText(whereabouts, want)
	}

	// What is typed makes one entry, and a filter gives way to the finding that Back returns to.
	p.Load("#finding-1")
	p.Type("/tablex")
	p.Go(-1)
	p.WantText(whereabouts, deployed)
	p.WantText("#item-count", "2 findings")
}

func testUnknownAddress(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, threeThreads(checker.Options{}), 1280)
	for _, address := range []string{"#finding-3", "#matrix", "#constructor"} {
		p.Load(address)
		p.WantText("nav [aria-pressed=true], main h2", "This report has nothing at "+address)
		p.Want("location.hash", address)
	}
	p.Click("#unknown a")
	p.WantText(whereabouts, deployed)
	p.Go(-1)
	p.WantText("main h2", "This report has nothing at #constructor")
}

func testLinks(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, threeThreads(checker.Options{}), 1280)
	p.Press("j")
	p.WantText(".whereabouts", "In thread two, which begins “read the README”")
	p.Click(".whereabouts a")
	p.WantText(whereabouts, "Threads | Thread two")
	p.Click(".finding-links a")
	p.WantText(whereabouts, dropped)
}

func testPhone(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, rolloverMatrix(t), 390)
	for _, address := range []string{"", "#matrix", "#summary", "#finding-9"} {
		p.Load(address)
		p.Want("[scrollY, document.documentElement.scrollWidth <= innerWidth]", "0,true")
	}
	p.Load("")
	p.Eval("scrollTo(0, 5000)")
	p.Want("scrollY > 500", "true")
	p.Click("#matrix .wide:last-child a")
	p.Want("scrollY", "0")
	p.WantInSight("h1, #subject h2", 2)
	p.Click(".whereabouts a")
	p.Want("[location.hash, scrollY]", "#matrix,0")
}

func testUnlistedFindings(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, threeThreads(checker.Options{MaxFindings: 1}), 1280)
	p.Press("v")
	p.WantText("#items .item:has(.dot.error) p", "1 finding, 2 prompts | 1 finding (1 past --max-findings), 2 prompts")
	p.WantText("#items .item:has(.dot.idle) p", "0 findings, 2 prompts")

	// An obligation is found open only as its trace ends.
	waiting := []events.Event{{Kind: events.InputAccepted, ID: "i", Line: 1}, {Kind: events.NewTrace}, {Kind: events.InputAccepted, ID: "i", Line: 3}}
	p = open(t, browser, checked(waiting, checker.Options{MaxFindings: 1}), 1280)
	p.Press("v")
	p.WantText("#items p", "1 finding, 0 prompts | 1 finding (1 past --max-findings), 0 prompts")

	first := threeThreads(checker.Options{}).Findings[0].Fingerprint
	p = open(t, browser, threeThreads(checker.Options{Baseline: []string{first}}), 1280)
	p.Press("v")
	p.WantText("#items p", "1 finding, 2 prompts | 1 finding in the baseline, 2 prompts | 0 findings, 2 prompts")
}
