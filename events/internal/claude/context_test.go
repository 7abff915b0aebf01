package claude_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/logfile"
)

// whole is what became of all the items of a thread. Each field lists ids, with
// "+" and its kind for an item that a resume makes up.
type whole struct{ sent, undone, lost string }

func (t *trace) whole() whole {
	var f conversation.Follower
	for i := range t.events {
		f.Apply(&t.events[i])
	}
	var sent []string
	for _, e := range f.Context() {
		if e.MadeUp {
			sent = append(sent, "+"+string(e.Kind))
		} else {
			sent = append(sent, e.ID)
		}
	}
	byFate := map[conversation.Fate][]string{}
	for _, e := range f.All {
		byFate[e.Fate()] = append(byFate[e.Fate()], e.ID)
	}
	return whole{strings.Join(sent, " "), strings.Join(byFate[conversation.FateUndone], " "), strings.Join(byFate[conversation.FateLost], " ")}
}

// blocks adds a row of the reply with the id message.
func (l *log) blocks(id, message string, content ...fields) *log {
	return l.row("assistant", id, fields{"message": fields{"id": message, "content": content}})
}

func textBlock(text string) fields { return fields{"type": "text", "text": text} }

var thinking = fields{"type": "thinking", "thinking": "hmm", "signature": "sealed"}

type contextCase struct {
	name string
	log  *log
	want whole
}

func runContexts(t *testing.T, cases []contextCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { expect(t, "context", readLogs(t, c.log).whole(), c.want) })
	}
}

// The expected values follow what Claude Code 2.1.358 was seen to send for such damage (docs/claude.md).
func TestWhatAResumeSends(t *testing.T) {
	asked := func() *log { return session().prompt("p1") }
	answer := func(l *log, id, call string) *log {
		return l.row("user", id, says([]fields{{"type": "tool_result", "tool_use_id": call}}))
	}
	runContexts(t, []contextCase{
		{"several blocks in a row", asked().blocks("r", "m", thinking, textBlock("a"), textBlock("b")), whole{sent: "p1 r r#1 r#2"}},
		{"blank text", asked().blocks("r", "m", textBlock(" \n")).turns(2), whole{sent: "p1 p2 r2"}},
		{"a list of strings", asked().row("assistant", "r", says([]string{"a"})).wait(time.Hour).turns(2), whole{sent: "p1 p2 r2"}},
		{"a prompt with null content", session().row("user", "p1", says(nil), fields{"promptSource": "sdk"}).reply("r1"), whole{sent: "r1", lost: "p1"}},
		{"thinking alone", asked().blocks("t", "m", thinking).turns(2), whole{sent: "p1 p2 r2"}},
		{"a failed request", asked().reply("e", fields{"isApiErrorMessage": true}).turns(2), whole{sent: "p1 p2 r2"}},
		{"a failed request at the end", asked().reply("e", fields{"isApiErrorMessage": true}), whole{sent: "p1"}},
		{"a slash command at the end", asked().row("user", "v", says("<local-command-caveat>"), fields{"isMeta": true}).row("user", "c", says("<command-name>/cost")),
			whole{sent: "p1 v c"}},
		{"a shell command at the end", session().turns(1).row("user", "c", says("<bash-input>ls</bash-input>")), whole{sent: "p1 r1 c +reply"}},
		{"a call twice", asked().call("a").blocks("b", "for-a", fields{"type": "tool_use", "id": "a"}).row("user", "x", says([]fields{{"type": "tool_result", "tool_use_id": "a"}})).reply("r1"),
			whole{sent: "p1 a x r1", lost: "b"}},
		{"a prompt at the end", asked(), whole{sent: "p1 +reply"}},
		{"a call at the end", asked().call("a"), whole{sent: "p1 a +result +reply"}},
		{"a call that was stopped", asked().call("a").turns(2), whole{sent: "p1 p2 r2"}},
		{"a call that an interrupt follows", asked().call("a").row("user", "stop", says("[Request interrupted by user for tool use]")), whole{sent: "p1 stop +reply"}},
		{"a call whose result is gone", asked().call("a").reply("r1").turns(2), whole{sent: "p1 r1 p2 r2", lost: "a"}},
		{"parallel results go in file order", asked().call("a").call("b").result("b").result("a").reply("r1"), whole{sent: "p1 a b b-result a-result r1"}},
		{"a block beside the chain goes last", asked().blocks("x", "m", textBlock("x")).from("p1").blocks("y", "m", textBlock("y")).turns(2), whole{sent: "p1 y x p2 r2"}},
		{"a result with no call", answer(asked().reply("r1"), "x", "gone").reply("r2"), whole{sent: "p1 r1 +instruction r2", lost: "x"}},
		{"a result at the start", answer(session(), "x", "gone").reply("r1"), whole{sent: "+instruction r1", lost: "x"}},
		{"a result twice", answer(asked().call("a").result("a"), "x", "a").reply("r1"), whole{sent: "p1 a a-result r1", lost: "x"}},
		{"a result too late", answer(asked().call("a").reply("r1").prompt("p2"), "x", "a").reply("r2"), whole{sent: "p1 a +result r1 p2 r2", lost: "x"}},
		{"results come first", answer(asked().call("a").prompt("p2"), "x", "a").reply("r2"), whole{sent: "p1 a x p2 r2"}},
		{"a summary and what it preserves", session().turns(1, 2).compact("c", "r2").turns(3), whole{sent: "c-summary r2 p3 r3"}},
		{"a blank summary", session().turns(1).row("system", "c", fields{"subtype": "compact_boundary", "parentUuid": nil}).
			row("user", "s", says(""), fields{"isCompactSummary": true}).turns(2), whole{sent: "p2 r2", lost: "p1 r1"}},
		{"a gap", session().turns(1).from("gone").wait(time.Minute).turns(2), whole{sent: "p2 r2", lost: "p1 r1"}},
	})
}

func TestWhatIsUndone(t *testing.T) {
	runContexts(t, []contextCase{
		{"all of a turn", session().turns(1).prompt("p2").call("a").result("a").reply("r2").from("r1").turns(3),
			whole{sent: "p1 r1 p3 r3", undone: "p2 a a-result r2"}},
		{"a reply alone", session().turns(1, 2).from("p2").turns(3), whole{sent: "p1 r1 p2 p3 r3", undone: "r2"}},
		{"not the other half of a parallel call", session().prompt("p1").call("a").call("b").result("a").result("b").from("a-result").turns(2),
			whole{sent: "p1 a b a-result b-result p2 r2"}},
		{"a summary made from an undone turn", session().turns(1, 2).compact("c").from("r1").turns(3),
			whole{sent: "p1 r1 p3 r3", undone: "p2 r2 c-summary"}},
	})
}

func TestDamageIsNoRewind(t *testing.T) {
	worked := func() *log {
		return session().prompt("p1").call("a").row("progress", "during").result("a").reply("r1").row("progress", "after").turns(2)
	}
	hook := func(l *log) *log { return l.row("saved_hook_context", "h", fields{"content": []string{"a hint"}}) }
	foreign := fields{"sessionId": "other"}
	runHistories(t, []historyCase{
		{"a retry under progress in the middle of a turn", worked().from("during").turns(3), outcome{restored: "p1 p3", lost: "p2"}},
		{"but a prompt under progress at its end is one", worked().from("after").turns(3), outcome{restored: "p1 p3", undone: "p2"}},
		{"a parent among rows written again", session().turns(1).compact("c", "r1").turns(2).from(nil).turns(1).from("r2").compact("d", "r2").from("p1").turns(3),
			outcome{restored: "p3"}},
		{"a hook's row on the chain", hook(session().release("2.1.27").turns(1)).turns(2), outcome{restored: "p1 p2"}},
		{"in a release that does not load it", hook(session().turns(1)).wait(time.Minute).turns(2), outcome{restored: "p2", lost: "p1"}},
		{"rows of another session", session().turns(1).from("theirs").wait(time.Minute).prompt("x1", foreign).from("r1").turns(2).from("x1").prompt("x2", foreign),
			outcome{restored: "x1 x2", lost: "p1 p2"}},
	})
	circle := readLogs(t, hook(hook(session().release("2.1.27")).turns(1)).turns(2))
	expect(t, "a circle", circle.list(events.PromptUndone, events.ReferenceChecked, events.LoadFailed), "reference.checked p1, load.failed")
}

func TestTwoWritersLoseEachPromptOnce(t *testing.T) {
	const rounds = 50
	l := session().turns(0)
	tips := [2]string{"r0", "r0"}
	for n := 1; n <= 2*rounds; n++ {
		l.from(tips[n%2]).turns(n)
		tips[n%2] = fmt.Sprint("r", n)
	}
	got := readLogs(t, l)
	expect(t, "restored", len(strings.Fields(got.outcome().restored)), rounds+1)
	expect(t, "writers", len(got.all(events.LogAppended)), 2)
	// The first prompt of each writer leaves once more, before the two are told apart.
	expect(t, "departures", len(got.all(events.HistoryLeft)), rounds+2)
}

func TestCompactionsThatKeepBeingUndoneCostNoMoreEach(t *testing.T) {
	build := func(rounds int) *log {
		l := session()
		for i := range rounds {
			l.turns(3*i, 3*i+1).compact(fmt.Sprint("c", i)).turns(3*i + 2).from(fmt.Sprint("r", 3*i))
		}
		return l.turns(-1)
	}
	small, medium, large := readLogs(t, build(100)), readLogs(t, build(200)), readLogs(t, build(300))
	expect(t, "events for 100 more", len(large.events)-len(medium.events), len(medium.events)-len(small.events))
	expect(t, "restored", len(strings.Fields(large.outcome().restored)), 301)
	expect(t, "lost", large.whole().lost, "")
	lasting := readLogs(t, build(100).compact("last").turns(-2)).whole()
	expect(t, "one that lasts", [2]string{lasting.sent, lasting.lost}, [2]string{"last-summary p-2 r-2", ""})
}

func TestMissingHalves(t *testing.T) {
	orphan := says([]fields{{"type": "tool_result", "tool_use_id": "a"}})
	for _, c := range []struct {
		name string
		log  *log
		want string
	}{
		{"a completed turn", session().prompt("p1").call("a").reply("r1").turns(2), "tool.unpaired a"},
		{"a stopped turn", session().prompt("p1").call("a").turns(2), ""},
		{"a running turn", session().prompt("p1").call("a"), ""},
		{"a result alone", session().prompt("p1").row("user", "x", orphan).reply("r1"), "tool.unpaired a"},
		{"on the first line", session().row("user", "x", orphan).reply("r1"), ""},
		{"written before its call", session().prompt("p1").result("a").from("p1").call("a").from("a-result").reply("r1").turns(2), ""},
	} {
		expect(t, c.name, readLogs(t, c.log).list(events.ToolUnpaired), c.want)
	}
}

func TestItemsHaveTheirText(t *testing.T) {
	l := session().prompt("p1").
		row("attachment", "i", fields{"attachment": fields{"type": "instructions", "files": []fields{{"content": "never touch prod"}}}}).
		blocks("t", "m", thinking, fields{"type": "tool_use", "id": "a", "name": "Read", "input": fields{"path": "x"}}).
		row("user", "x", says([]fields{{"type": "tool_result", "tool_use_id": "a", "content": []fields{textBlock("one"), textBlock("two")}}})).reply("r1")
	spaced := strings.ReplaceAll(l.text.String(), `"path":`, `"path": `)
	var texts []string
	for _, e := range read(t, logfile.Options{}, nil, file("s.jsonl", "\uFEFF"+spaced)).all(events.ItemRecorded, events.ToolResult) {
		texts = append(texts, e.Text)
	}
	expect(t, "texts", strings.Join(texts, "|"), "never touch prod|hmm\nsealed|{\"path\":\"x\"}|one\ntwo|one\ntwo|fine")
}

func TestUsageIsReportedOnceForEachReply(t *testing.T) {
	row := func(l *log, id, message string, output int) *log {
		usage := fields{"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": output}
		return l.row("assistant", id, fields{"message": fields{"id": message, "content": "fine", "usage": usage}})
	}
	copied := row(session().forkOf("source").prompt("p0"), "r0", "m0", 4).own()
	var got []string
	for _, e := range readLogs(t, row(row(row(copied.prompt("p1"), "a", "m1", 2), "b", "m1", 7), "c", "m2", 9).compact("d")).all(events.UsageReported, events.ContextCompacted) {
		got = append(got, fmt.Sprint(e.Turn, ":", e.InputTokens, "/", e.OutputTokens))
	}
	expect(t, "usage", strings.Join(got, " "), "p1:321/7 p1:321/9 :0/0")
}

func TestARefusedResume(t *testing.T) {
	expect(t, "no row is left", readLogs(t, session().hint("r1")).list(events.LoadFailed), "load.failed")
	expect(t, "none was written yet", readLogs(t, session().queue("enqueue", "say p1")).list(events.LoadFailed), "")
}
