package report_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/report/internal/browsertest"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

const (
	cursor  = "#events [aria-selected=true]"
	heldNow = "#state .row:has(.key:is(.kept, .undoing, .returned)) .content"
)

// longThread has turns of five events with no compaction, so that its history is
// as long as it can be. At the end, a restart brings back the undone first prompt.
func longThread(turns int) []events.Event {
	var trace []events.Event
	add := func(kind events.Kind, id, text string) {
		trace = append(trace, events.Event{Kind: kind, ID: id, Text: text, OK: true, File: "long.jsonl", Line: len(trace) + 1})
	}
	for i := range turns {
		id := strconv.Itoa(i)
		add(events.TurnStarted, "", "")
		add(events.PromptRecorded, id, "request number "+id)
		add(events.ToolCall, id, "")
		add(events.ToolResult, id, "")
		add(events.TurnEnded, "", "")
		if i == 0 {
			add(events.PromptUndone, id, "")
			add(events.HistoryLeft, id, "")
		}
	}
	add(events.HistoryRestored, "", "")
	add(events.HistoryEntered, "0", "")
	return trace
}

func TestPageGrowsLinearly(t *testing.T) {
	size := func(turns int) int { return len(render(t, checked(longThread(turns), checker.Options{}), "html")) }
	if small, large := size(1000), size(4000); large > 4*small {
		t.Errorf("four times the turns take %d bytes in place of %d", large, small)
	}
}

func open(t *testing.T, browser browsertest.Browser, d report.Document, width int) *browsertest.Tab {
	t.Helper()
	return browser.Open(t, render(t, d, "html"), width)
}

func TestPageInBrowsers(t *testing.T) {
	tests := map[string]func(*testing.T, browsertest.Browser){
		"keys and mouse": testKeysAndMouse, "history": testHistoryAtEachPoint, "long log": testLongLog, "many threads": testManyThreads,
		"matrix": testMatrixAndCounterexample, "live text": testLiveText, "themes": testThemesOnANarrowWindow, "inconclusive": testInconclusive,
		"filter": testFilter, "back and forward": testBackAndForward, "unknown address": testUnknownAddress, "links": testLinks, "phone": testPhone,
		"reason": testReasonAndFiles, "forecast": testForecast, "bounded matrix": testBoundedMatrix, "unlisted findings": testUnlistedFindings,
		"stepping": testStepping, "loop": testLoop, "conformance": testConformance, "contexts": testContexts,
	}
	browsertest.Each(t, func(t *testing.T, browser browsertest.Browser) {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { test(t, browser) })
		}
	})
}

func testKeysAndMouse(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, checked(append(revival("a.jsonl", "one", "deploy"), revival("b.jsonl", "two", "drop the table")...), checker.Options{}), 1280)
	p.WantText("#events .lit", "1 2 prompt deploy asked | 2 4 undo deploy undone | 3 7 enters history deploy restore back")
	p.Press("ArrowDown")
	p.WantText("#events .lit .content", "drop the table | drop the table | drop the table restore")
	p.WantText(heldNow, "read the README | drop the table")
	p.Want("location.hash", "#finding-2")
	p.Press("p")
	p.WantText(cursor, "2 4 undo drop the table undone")
	p.WantText(heldNow, "read the README")
	p.Press("]")
	p.WantText(cursor, "6 restart")
	p.Press("[", "a", "ArrowLeft")
	p.WantText(cursor, "3 turn ended")
	p.Press("k")
	p.WantText("#events .lit:has(.pin.error) .content", "deploy restore")

	p.ClickAt("#items-1", 0.5)
	p.ClickAt("#chart", 0.25)
	p.WantText(cursor+", #events .lit:has(.pin.error) .content", "1 prompt read the README | drop the table restore")

	p.Press("/", "t", "a", "b", "l", "e", "Enter")
	p.WantText("#item-count", "1 of 2 findings")
	p.Press("Tab", "Enter")
	p.WantText(cursor, "1 2 prompt drop the table asked")
	p.Press("v")
	p.WantText("#subject h2", "Thread two")
	p.Press("?")
	p.WantText("dialog h2", "Keys")
	p.Press("Escape", "v")
	p.WantText("dialog h2, main h2, main dt", "This run | made by | Rules")
}

// The page replays changes by itself, so it is compared with the fold that restore uses.
func testHistoryAtEachPoint(t *testing.T, browser browsertest.Browser) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []events.Kind{events.PromptRecorded, events.HistoryEntered, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed, events.PromptUndone, events.PromptRedone}
	var trace []events.Event
	var folded conversation.Follower
	var want []string
	for range 80 {
		id := fmt.Sprint("p", random.IntN(6))
		change := events.Event{Kind: kinds[random.IntN(len(kinds))], ID: id, Ref: fmt.Sprint("p", random.IntN(8)), Reason: []string{"undo", "summarised", "switched"}[random.IntN(3)]}
		folded.Apply(&change)
		var held []string
		for _, prompt := range folded.Context() {
			held = append(held, prompt.ID)
		}
		trace, want = append(trace, change, events.Event{Kind: events.HistoryRestored}, events.Event{Kind: events.TurnEnded}), append(want, strings.Join(held, " "))
	}
	d := checked(trace, checker.Options{})
	d.Findings = nil
	p := open(t, browser, d, 1280)
	p.Press("a")
	p.Want(`(() => {
		const list = document.getElementById("events");
		const press = (key) => list.dispatchEvent(new KeyboardEvent("keydown", { key }));
		press("Home");
		return Array.from({ length: 80 }, () => {
			const held = [...document.querySelectorAll("`+heldNow+`")].map((e) => e.textContent).join(" ");
			["ArrowDown", "ArrowDown", "ArrowDown"].forEach(press);
			return held;
		});
	})()`, strings.Join(want, ","))
}

func testLongLog(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, checked(longThread(20_000), checker.Options{}), 1280)
	p.WantText(cursor, "3 100004 enters history request number 0 back")
	p.WantText("#state [aria-selected=true]", "request number 0 undone, yet back")
	p.Press("p", "p")
	p.WantText(cursor, "1 2 prompt request number 0 asked")
	p.WantText("#state .heading", "The model has 1 prompt")
	p.Press("a", "0")
	p.WantText("#events-title", "100,004 of 100,004 events")
	p.Eval(`document.getElementById("events").focus()`)
	p.Press("End", "ArrowUp", "ArrowUp")
	p.WantText(cursor, "100002 turn ended")
	p.WantText("#state .row:last-child, #state .row:nth-last-child(2)", "1 prompt out of its history | request number 0 undone")
	p.Want(`document.querySelectorAll("*").length < 1500`, "true")
}

func testManyThreads(t *testing.T, browser browsertest.Browser) {
	var trace []events.Event
	for i := range 3000 {
		trace = append(trace, revival("a.jsonl", fmt.Sprint("t", i), fmt.Sprint("job ", i))[:7-i%2]...)
	}
	p := open(t, browser, checked(trace, checker.Options{}), 1280)
	p.Press("End")
	p.WantText(cursor+" .content", "job 2998 restore")
	p.Press("v", "End")
	p.WantText("#item-count, #subject h2", "3,000 threads | Thread t2999")
	p.Want(`document.querySelectorAll("*").length < 1500`, "true")
}

func testMatrixAndCounterexample(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, faultMatrix(t, trimDesign(), trimDesign()), 1280)
	p.WantText("#matrix .wide:nth-of-type(1) tr + tr", "no fault holds holds | crash undone-stays-undone undone-stays-undone")
	p.WantText("#matrix .wide:nth-of-type(2) tr:last-child td", "error in 3 steps | holds | holds")
	p.Eval(`document.querySelector("#matrix a[href='#finding-2']").focus()`)
	p.Press("Enter")
	p.Want("location.hash", "#finding-2")
	p.WantText("#events .step", "initial state | 1 ask | 2 undo | 3 crash fault")
	p.WantText("#events .lit .tag", "asked | undone | back")
	p.WantText(".evidence-list .where", "step 1 | step 2 | step 3")
	p.Press("ArrowLeft", "ArrowLeft")
	p.WantText("#state .row", "Variables that change | asked true | undone false | restarted false | The model has 1 prompt | rotate the hunter2 key")
}

func testLiveText(t *testing.T, browser browsertest.Browser) {
	text := strings.Join(liveTexts, "")
	for _, d := range withText(t, text) {
		p := open(t, browser, d, 1280)
		for range 3 {
			wantParts(t, p.Eval("document.body.innerText"), liveTexts[0])
			p.Want(`[document.title, document.images.length, document.scripts.length]`, "fail: reentry "+d.Command+",0,2")
			p.Press("v")
		}
	}
}

func testThemesOnANarrowWindow(t *testing.T, browser browsertest.Browser) {
	p := open(t, browser, checked(revival(strings.Repeat("long-", 60)+".jsonl", "t", strings.Repeat("x", 300)), checker.Options{}), 360)
	const background, picture = "getComputedStyle(document.body).backgroundColor", `document.getElementById("chart").toDataURL()`
	p.Want(background, "rgb(18, 21, 26)")
	dark := p.Eval(picture)
	p.Press("t")
	p.Want(background, "rgb(245, 246, 248)")
	if p.Eval(picture) == dark {
		t.Error("the chart keeps its colours")
	}
	p.Load("")
	p.Want(background, "rgb(245, 246, 248)")
	p.Eval("localStorage.clear()")
	for range 3 {
		p.Want("document.documentElement.scrollWidth <= innerWidth", "true")
		p.Press("v")
	}
}

func testInconclusive(t *testing.T, browser browsertest.Browser) {
	for _, d := range []report.Document{checked(nil, checker.Options{}), verified(t, checker.SearchOptions{MaxDepth: 2})} {
		p := open(t, browser, d, 1280)
		p.WantText(".verdict, .caveat b, .tag.pass", "INCONCLUSIVE | inconclusive:")
	}
}
