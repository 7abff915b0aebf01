package claude_test

import (
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

func session() *log { return newLog("s") }

type historyCase struct {
	name string
	log  *log
	want outcome
}

func runHistories(t *testing.T, cases []historyCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := readLogs(t, c.log)
			expect(t, "outcome", got.outcome(), c.want)
			for _, e := range got.all(events.HistoryLeft, events.HistoryEntered) {
				if e.Detail == "" || e.Line == 0 {
					t.Errorf("no cause or no line in %+v", e)
				}
			}
		})
	}
}

func TestRewinds(t *testing.T) {
	runHistories(t, []historyCase{
		{"none", session().turns(1, 2), outcome{restored: "p1 p2"}},
		{"by a prompt's parent", session().turns(1, 2, 3).from("r1").turns(4), outcome{restored: "p1 p4", undone: "p2 p3"}},
		{"to the start", session().turns(1).from(nil).turns(2), outcome{restored: "p2", undone: "p1"}},
		{"with only context after it", session().turns(1, 2).from("r1").row("attachment", "a"), outcome{restored: "p1", undone: "p2"}},
		{"stored", session().turns(1, 2).storedRewind("r1", "p2").hint("r1"), outcome{restored: "p1", undone: "p2"}},
		{"stored, to the start", session().turns(1).storedRewind(nil, "p1"), outcome{undone: "p1"}},
		{"stored, then a turn", session().turns(1, 2).storedRewind("r1", "p2").turns(3), outcome{restored: "p1 p3", undone: "p2"}},
		{"stored, then ignored", session().turns(1, 2).storedRewind("r1", "p2").from("r2").turns(3),
			outcome{restored: "p1 p2 p3", undone: "p2", back: "p2"}},
		{"parallel calls are none", session().prompt("p1").call("a").call("b").result("b").result("a").reply("r1").turns(2),
			outcome{restored: "p1 p2"}},
		{"late progress is none", session().turns(1, 2).from("r1").row("progress", "x"), outcome{restored: "p1 p2"}},
		{"two writers take turns", session().turns(1, 2).from("r1").turns(3).from("r2").turns(4),
			outcome{restored: "p1 p2 p4", lost: "p3"}},
		{"a reply as a new root drops what came before", session().release("1.0.60").turns(1).from(nil).reply("copy").turns(2),
			outcome{restored: "p2", lost: "p1"}},
	})
}

func TestLeafChoice(t *testing.T) {
	branched := func() *log { return session().turns(1, 2).hint("r2").from("r1").turns(3) }
	runHistories(t, []historyCase{
		{"a hint on the way to the last row", session().turns(1).hint("r1").turns(2), outcome{restored: "p1 p2"}},
		{"a fresh hint", branched().hint("r3"), outcome{restored: "p1 p3", undone: "p2"}},
		{"a hint that names nothing", branched().hint("gone"), outcome{restored: "p1 p3", undone: "p2"}},
		{"a hint that names a boundary", session().turns(1).compact("c").turns(2).storedRewind("c", "p2"), outcome{restored: "p2", undone: "p2", back: "p2"}},
		{"the all-zero hint", branched().line(fields{"type": "last-prompt", "explicit": true, "leafUuid": "00000000-0000-0000-0000-000000000000"}),
			outcome{restored: "p1 p3", undone: "p2"}},
		{"a stale hint", branched(), outcome{restored: "p1 p2", undone: "p2", back: "p2", lost: "p3"}},
		{"a resume from a stale hint", branched().from("r2").turns(4), outcome{restored: "p1 p2 p4", undone: "p2", back: "p2", lost: "p3"}},
		{"a row written again is not the last", session().turns(1, 2).from("p1").reply("r1"), outcome{restored: "p1 p2"}},
		{"but it is against a hint", session().turns(1).hint("r1").turns(2).from("p1").reply("r1"), outcome{restored: "p1", lost: "p2"}},
		{"a row written again unpins the hint", session().turns(1, 2).storedRewind("r1", "p2").from("p2").reply("r2"),
			outcome{restored: "p1 p2", undone: "p2", back: "p2"}},
		{"timestamps do not count", session().turns(1).wait(-time.Hour).turns(2), outcome{restored: "p1 p2"}},
		{"timestamps once did", session().release("2.0.77").turns(1).wait(-time.Hour).turns(2), outcome{restored: "p1", lost: "p2"}},
		{"a resume from the newest timestamp is no rewind",
			session().release("2.0.77").turns(1).wait(-time.Hour).turns(2).wait(2 * time.Hour).from("r1").turns(3),
			outcome{restored: "p1 p3", lost: "p2"}},
	})
}

func TestMissingParents(t *testing.T) {
	runHistories(t, []historyCase{
		{"at the start", session().from("gone").turns(1, 2), outcome{restored: "p1 p2"}},
		{"written later", session().prompt("p1").from("r1").row("attachment", "a").from("p1").reply("r1").from("a").turns(2), outcome{restored: "p1 p2"}},
		{"a prompt written after its reply", session().turns(1).from("p2").reply("r2").from("r1").prompt("p2").from("r2").turns(3), outcome{restored: "p1 p2 p3"}},
		{"and after two", session().turns(1).from("p2").reply("a").from("b").reply("c").from("a").reply("b").from("r1").prompt("p2").from("c").turns(3), outcome{restored: "p1 p2 p3"}},
		{"not bridged against a hint", session().turns(1).hint("r1").from("gone").turns(2), outcome{restored: "p1", lost: "p2"}},
		{"a reply written after the next prompt", session().prompt("p1").from("r1").prompt("p2").from("p1").reply("r1").from("p2").reply("r2"), outcome{restored: "p1 p2"}},
		{"bridged", session().turns(1).from("gone").wait(3 * time.Second).turns(2), outcome{restored: "p1 p2"}},
		{"too wide to bridge", session().turns(1).from("gone").wait(5 * time.Second).turns(2), outcome{restored: "p2", lost: "p1"}},
		{"in a release without bridges", session().release("2.1.29").turns(1).from("gone").row("progress", "x").turns(2), outcome{restored: "p2", lost: "p1"}},
		{"of trailing progress", session().release("2.1.29").turns(1).from("gone").row("progress", "x"), outcome{restored: "p1"}},
		{"cutting off a summary", session().turns(1).compact("c").from("gone").wait(time.Minute).turns(2), outcome{restored: "p2", lost: "p1"}},
		{"a cycle", session().turns(1).from("r2").turns(2), outcome{restored: "p2", lost: "p1"}},
		{"a row that is its own parent", session().from("p1").prompt("p1"), outcome{restored: "p1"}},
	})
}

func TestCompactions(t *testing.T) {
	auto := func() *log { return session().turns(1, 2).prompt("p3").compact("c", "r2", "p3").reply("r3") }
	large := func() *log { return session().line(fields{"type": "summary", "summary": strings.Repeat("x", 5<<20)}) }
	segment := fields{"preservedSegment": fields{"headUuid": "p2", "tailUuid": "r2", "anchorUuid": "c-summary"}}
	fromHere := fields{"preservedMessages": fields{"anchorUuid": "c", "uuids": []string{"p1", "r1"}}}
	runHistories(t, []historyCase{
		{"nothing preserved", session().turns(1).compact("c").turns(2), outcome{restored: "p2"}},
		{"a prompt preserved", auto().turns(4), outcome{restored: "p3 p4"}},
		{"twice", auto().prompt("p4").compact("d", "r3", "p4"), outcome{restored: "p4"}},
		{"a segment preserved", session().turns(1, 2).boundary("c", segment).turns(3), outcome{restored: "p2 p3"}},
		{"the beginning preserved", session().turns(1, 2).from("r1").boundary("c", fromHere).turns(3), outcome{restored: "p1 p3"}},
		{"a preserved row is missing", session().turns(1, 2).compact("c", "gone", "p2", "r2").turns(3), outcome{restored: "p3", lost: "p2"}},
		{"a rewind just before", session().turns(1, 2).from("r1").compact("c", "r1"), outcome{undone: "p2"}},
		{"a rewind to a preserved row", auto().from("r2").turns(4), outcome{restored: "p4", undone: "p3"}},
		{"a rewind behind it", auto().from("r1").turns(4), outcome{restored: "p3 p4", undone: "p2 p3", back: "p3", lost: "p1"}},
		{"a stored rewind behind it", auto().storedRewind("r1", "p2"), outcome{restored: "p3", undone: "p2 p3", back: "p3", lost: "p1"}},
		{"a rewind behind it, an exit and another compaction", auto().from("r1").turns(4).exit().compact("d"), outcome{undone: "p2 p3", back: "p3", lost: "p1"}},
		{"a rewind behind it and another compaction", auto().exit().from("r1").turns(4).compact("d"), outcome{undone: "p2 p3"}},
		{"a rewind behind it, an exit and another rewind", auto().from("r1").turns(4, 5).exit().from("r4").turns(6),
			outcome{restored: "p3 p4 p6", undone: "p2 p3 p5", back: "p3", lost: "p1"}},
		{"a rewind behind one that preserves nothing", session().turns(1, 2).compact("c").from("r1").turns(3), outcome{restored: "p1 p3", undone: "p2"}},
		{"the same in a large file", large().turns(1, 2).compact("c").from("r1").turns(3), outcome{restored: "p3", undone: "p2", lost: "p1"}},
		{"then one that preserves a skipped row", large().turns(1, 2).compact("c").from("r1").turns(3).compact("d", "r1", "p3", "r3"), outcome{undone: "p2", lost: "p3"}},
		{"a large file with no rewind", large().turns(1).compact("c").turns(2), outcome{restored: "p2"}},
		{"no summary", session().turns(1).row("system", "c", fields{"subtype": "compact_boundary", "parentUuid": nil}), outcome{lost: "p1"}},
		{"rows written again below it", session().turns(1, 2).compact("c").turns(2, 3), outcome{restored: "p2 p3"}},
	})
}

func TestRequestsAreEvidence(t *testing.T) {
	start := func() *log { return session().prompt("p1").request("r1", "p1").prompt("p2").request("r2", "p1", "p2") }
	cut := func() *log {
		return start().compact("c", "p2", "r2").row("attachment", "a").from("c-summary").prompt("p3").request("r3", "p3")
	}
	runHistories(t, []historyCase{
		{"as expected", start(), outcome{restored: "p1 p2"}},
		{"a prompt is missing", start().prompt("p3").request("r3", "p2", "p3").compact("c"), outcome{lost: "p1"}},
		{"an undone prompt is sent", start().from("r1").prompt("p3").request("r3", "p1", "p2", "p3").compact("c"), outcome{undone: "p2", back: "p2"}},
		{"the same text is typed again", start().from("r1").row("user", "again", says("say p2")).request("r3", "p1", "p2"),
			outcome{restored: "p1 again", undone: "p2"}},
		{"a message without a blob proves nothing",
			start().prompt("p3").line(fields{"type": "api-request", "id": "q", "querySource": "sdk", "tail": []string{"unknown"}}).reply("r3", fields{"requestRef": "q"}),
			outcome{restored: "p1 p2 p3"}},
		{"a rewind to the summary", cut(), outcome{restored: "p2 p3", undone: "p2", back: "p2"}},
		{"a rewind after a return", cut().prompt("p4").request("r4", "p2", "p3", "p4").from("r3").prompt("p5").request("r5", "p2", "p3", "p5"),
			outcome{restored: "p2 p3 p5", undone: "p2 p4", back: "p2"}},
		{"a return is reported once", cut().prompt("p4").request("r4", "p2", "p3", "p4"), outcome{restored: "p2 p3 p4", undone: "p2", back: "p2"}},
	})
}

func TestRequestsShowASecondWriter(t *testing.T) {
	request := func(l *log, id string, base any) *log {
		return l.line(fields{"type": "api-request", "id": id, "base": base, "querySource": "sdk"})
	}
	restarted := request(request(request(session().turns(1), "a", nil), "b", nil), "c", "b")
	expect(t, "after a restart", readLogs(t, restarted).list(events.LogAppended), "")
	writes := readLogs(t, request(restarted, "d", "a")).all(events.LogAppended)
	if len(writes) != 2 || writes[0].Process == writes[1].Process {
		t.Errorf("want the writes of two processes, got %+v", writes)
	}
}

func TestSecondWriterIsNoRewind(t *testing.T) {
	request := func(id string, base any) fields {
		return fields{"type": "api-request", "id": id, "base": base, "querySource": "sdk"}
	}
	l := session().turns(1).line(request("a", nil)).turns(2).line(request("b", nil)).from("r1").turns(3).line(request("c", "a"))
	expect(t, "outcome", readLogs(t, l).outcome(), outcome{restored: "p1 p3", lost: "p2"})
}

func TestSummaryRetainsUndonePrompts(t *testing.T) {
	start := func() *log { return session().row("attachment", "a").turns(1) }
	for want, l := range map[string]*log{
		"source.retains p1": start().compact("c", "r1").from("a").turns(2),
		"":                  start().compact("c").from("a").turns(2),
	} {
		expect(t, "retained", readLogs(t, l).list(events.SourceRetains), want)
	}
}

func TestFirstReleasesResumeASubagent(t *testing.T) {
	for version, want := range map[string]outcome{"1.0.60": {restored: "a1", lost: "p1"}, "2.0.77": {restored: "p1"}} {
		l := session().release(version).prompt("p1").call("task").from(nil).prompt("a1", fields{"isSidechain": true})
		expect(t, version, readLogs(t, l).of("s").outcome(), want)
	}
}

func TestAnotherReleaseRestores(t *testing.T) {
	l := session().turns(1, 2).compact("c", "p2", "r2").turns(3)
	expect(t, "outcome", read(t, logfile.Options{Version: "2.0.77"}, nil, l.file()).outcome(), outcome{restored: "p3", lost: "p2"})
}

func TestNewerReleaseIsSaid(t *testing.T) {
	got := readLogs(t, session().release("2.2.0").turns(1).wait(-time.Hour).turns(2))
	expect(t, "outcome", got.outcome(), outcome{restored: "p1 p2"})
	if len(got.warnings) != 1 || !strings.Contains(got.warnings[0], "2.2.0 is newer") {
		t.Errorf("warnings: %q", got.warnings)
	}
	expect(t, "warnings for no release", len(readLogs(t, session().release("nightly").turns(1)).warnings), 1)
}

func TestLaterRowSuppliesTheText(t *testing.T) {
	got := readLogs(t, session().turns(1, 2, 3).hint("r3").from("r1").row("user", "p2", says("other words")))
	expect(t, "outcome", got.outcome(), outcome{restored: "p1 p2 p3"})
	expect(t, "text", got.all(events.HistoryEntered)[0].Text, "other words")
}

func TestUndoneCarriesTheDigestOfItsText(t *testing.T) {
	want := events.Event{Text: "say p2"}
	want.Measure()
	got := readLogs(t, session().turns(1, 2).from("r1").turns(3)).all(events.PromptUndone)[0]
	expect(t, "digest, length and turn", [3]any{got.Digest, got.Length, got.Turn}, [3]any{want.Digest, want.Length, "p2"})
}

func TestUnpairedTools(t *testing.T) {
	parallel := func(version string) *log {
		return session().release(version).prompt("p1").call("a").call("b").result("a").result("b").reply("r1")
	}
	for want, l := range map[string]*log{
		"":                parallel("2.1.358").compact("c", "a", "b", "a-result", "b-result", "r1"),
		"tool.unpaired a": parallel("2.0.77"),
		"tool.unpaired b": parallel("2.1.358").compact("c", "b-result", "r1"),
	} {
		expect(t, "unpaired", readLogs(t, l).list(events.ToolUnpaired), want)
	}
}

// Each pair of releases was run on such a transcript, and sent these items.
func TestReleaseRanges(t *testing.T) {
	large := session().line(fields{"type": "summary", "summary": strings.Repeat("x", 5<<20)})
	for _, c := range []struct {
		log                          *log
		old, sentOld, next, sentNext string
	}{
		{session().turns(1).row("saved_hook_context", "h").turns(2), "2.1.26", "p2 r2", "2.1.27", "p1 r1 p2 r2"},
		{large.turns(1, 2).compact("c").from("r1").turns(3), "2.1.68", "p1 r1 p3 r3", "2.1.69", "p3 r3"},
		{session().turns(1, 2).compact("c", "p2", "r2").turns(3), "2.1.75", "c-summary p3 r3", "2.1.76", "c-summary p2 r2 p3 r3"},
		{session().prompt("p1").call("a").call("b").result("b").result("a").reply("r1"), "2.1.79", "p1 a a-result r1", "2.1.80", "p1 a b b-result a-result r1"},
		{session().turns(1).from("gone").turns(2), "2.1.90", "p2 r2", "2.1.91", "p1 r1 p2 r2"},
		{session().turns(1).wait(-time.Hour).turns(2), "2.1.100", "p1 r1", "2.1.101", "p1 r1 p2 r2"},
		{session().turns(1, 2).storedRewind("r1", "p2"), "2.1.119", "p1 r1 p2 r2", "2.1.120", "p1 r1"},
		{session().prompt("p1").call("a"), "2.1.280", "p1 +reply", "2.1.281", "p1 a +result +reply"},
	} {
		for version, want := range map[string]string{c.old: c.sentOld, c.next: c.sentNext} {
			expect(t, version, read(t, logfile.Options{Version: version}, nil, c.log.file()).whole().sent, want)
		}
	}
}
