package claude_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

func TestCursors(t *testing.T) {
	original := session().turns(1, 2).from("r1").turns(3, 4).compact("c", "r4").
		prompt("p5").call("a").call("b").result("a").result("b").reply("r5")
	child, grandchild := sdkFork("f", "s", "'", time.Hour, 1), sdkFork("g", "f", "''", time.Hour, 1)
	// These two keep the uuids of their source.
	branch := sdkFork("b", "f", "'", time.Hour, 1)
	flag := newLog("k").prompt("p1").reply("r1", fields{"requestSessionId": "s"})
	subagent := newLog("s").prompt("a1", fields{"isSidechain": true, "agentId": "x"})
	beside := session().prompt("p1").call("a").call("b").result("b").result("a").reply("r1")
	for _, c := range []struct {
		thread, cursor string
		logs           []*log
		want           string
	}{
		{"s", "r5", []*log{original}, "ok"},
		{"s", "r4", []*log{original}, "ok"},
		{"s", "a-result", []*log{original}, "ok"},
		{"s", "r3", []*log{original}, "compacted: fork s at r3"},
		{"s", "r2", []*log{original}, "abandoned: fork s at r2"},
		{"s", "gone", []*log{original}, "unknown"},
		{"s", "r1'", []*log{original, child}, "unknown: resume f at r1'"},
		{"f", "r1", []*log{original, child}, "rewritten: fork s at r1"},
		{"g", "r1", []*log{original, child, grandchild}, "rewritten: fork s at r1"},
		{"g", "r1", []*log{child, grandchild}, "rewritten: resume g at r1''"},
		{"g", "r3", []*log{child, grandchild}, "source-missing"},
		{"s", "r1", []*log{child}, "source-missing: resume f at r1'"},
		{"f", "r3", []*log{original, child}, "not-copied: fork s at r3"},
		{"k", "r3", []*log{original, flag}, "not-copied: fork s at r3"},
		{"k", "r3", []*log{flag}, "source-missing"},
		{"b", "r1", []*log{flag, original, child, branch}, "rewritten: fork s at r1"},
		{"s", "a1", []*log{original, subagent}, "unknown"},
		{"s", "b-result", []*log{beside}, "ok"},
		{"s", "r1", nil, "source-missing"},
	} {
		var files []*logfile.File
		for _, l := range c.logs {
			files = append(files, l.file())
		}
		saved := []events.Event{{Kind: events.CursorSaved, Thread: c.thread, ID: c.cursor}}
		e := read(t, logfile.Options{}, saved, files...).of(c.thread).all(events.CursorChecked)[0]
		got := e.Reason
		if e.OK {
			got = "ok"
		} else if e.Ref != "" {
			got += fmt.Sprintf(": %s %s at %s", e.Attrs["route"], e.Ref, e.Attrs["cursor"])
		}
		expect(t, c.cursor+" in "+c.thread, got, c.want)
		expect(t, "has a detail", e.Detail != "", !e.OK)
	}
}

func TestEachLiveCursorIsCheckedOnce(t *testing.T) {
	var saved []events.Event
	for _, step := range []string{"saved r1", "saved r2", "used r2", "released r1"} {
		verb, id, _ := strings.Cut(step, " ")
		saved = append(saved, events.Event{Kind: events.Kind("cursor." + verb), Thread: "s", ID: id})
	}
	got := read(t, logfile.Options{}, saved, session().turns(1, 2).file())
	expect(t, "events", got.list(events.CursorSaved, events.CursorChecked), "cursor.saved r1, cursor.saved r2, cursor.checked r2")
}

func TestRestoreAtACursor(t *testing.T) {
	at := func(cursor string) *trace {
		return read(t, logfile.Options{Thread: "s", Cursor: cursor}, nil, session().turns(1, 2, 3).file())
	}
	expect(t, "at a reply", at("r1").outcome(), outcome{restored: "p1", undone: "p2 p3"})
	expect(t, "at a prompt", at("p2").outcome(), outcome{restored: "p1 p2", undone: "p3"})
	expect(t, "at nothing", at("gone").outcome(), outcome{restored: "p1 p2 p3"})
	expect(t, "order", at("r2").list(events.HistoryRestored, events.CursorUsed, events.CursorChecked, events.PromptUndone, events.HistoryLeft),
		"history.restored, cursor.used r2, cursor.checked r2, prompt.undone p3, history.left p3")
}

func TestUsedCursorIsCheckedAsOfItsTime(t *testing.T) {
	l := session().turns(1, 2).wait(time.Hour).from("r1").turns(3).wait(time.Hour).compact("c")
	for _, c := range []struct {
		kind   events.Kind
		cursor string
		at     time.Duration
		want   bool
	}{
		{events.CursorUsed, "r1", 90 * time.Minute, true},
		{events.CursorUsed, "r1", 3 * time.Hour, false},
		{events.CursorUsed, "r2", time.Minute, true},
		{events.CursorUsed, "r2", 90 * time.Minute, false},
		{events.CursorSaved, "r1", time.Minute, false},
	} {
		host := []events.Event{{Kind: c.kind, Thread: "s", ID: c.cursor, Time: epoch.Add(c.at), Line: 1}}
		expect(t, fmt.Sprint(c), read(t, logfile.Options{}, host, l.file()).all(events.CursorChecked)[0].OK, c.want)
	}
}
