package claude_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/claude"
	"github.com/reentry/reentry/events/logfile"
)

// sdkFork copies turns from a source at a time, marking the new uuids.
func sdkFork(name, source, mark string, at time.Duration, turns ...int) *log {
	l := newLog(name).forkOf(source).wait(at - time.Duration(2*len(turns))*time.Second)
	for _, n := range turns {
		l.prompt(fmt.Sprint("p", n, mark)).reply(fmt.Sprint("r", n, mark))
	}
	return l.own()
}

func TestForkAfterAStoredRewind(t *testing.T) {
	source := func() *log { return session().turns(1, 2).wait(time.Minute).storedRewind("r1", "p2") }
	revived, copied := outcome{restored: "p1' p2'", undone: "p2'", back: "p2'"}, outcome{restored: "p1' p2'"}
	for _, c := range []struct {
		name     string
		source   *log
		at       time.Duration
		want     outcome
		warnings int
	}{
		{"a full copy", source().exit(), time.Hour, revived, 0},
		{"a full copy, and the source goes on", source().exit().wait(2 * time.Hour).turns(3), time.Hour, revived, 0},
		{"aimed at the abandoned row", source().turns(3), time.Hour, copied, 0},
		{"made before the rewind", source().exit(), 30 * time.Second, copied, 1},
		{"at a time that the logs do not show", source(), time.Hour, copied, 1},
	} {
		got := readLogs(t, c.source, sdkFork("f", "s", "'", c.at, 1, 2))
		expect(t, c.name, got.of("f").outcome(), c.want)
		expect(t, c.name+": warnings", len(got.warnings), c.warnings)
	}
}

func TestForkRestatesWhatItInherits(t *testing.T) {
	flag := newLog("f").prompt("p1").reply("r1", fields{"requestSessionId": "s"})
	for _, fork := range []*log{flag, sdkFork("f", "s", "'", time.Hour, 1)} {
		got := readLogs(t, session().turns(1), fork.turns(2)).of("f")
		expect(t, "opening", [3]any{got.events[0].Kind, got.events[1].Kind, got.events[1].Ref}, [3]any{events.ThreadStarted, events.ThreadForked, "s"})
		prompts := got.all(events.PromptRecorded)
		expect(t, "reasons", [2]string{prompts[0].Reason, prompts[1].Reason}, [2]string{"inherited", ""})
	}
}

func TestMissingForkSource(t *testing.T) {
	fork := sdkFork("f", "s", "'", time.Hour, 1)
	alone := readLogs(t, fork)
	expect(t, "one file", [2]any{alone.list(events.ReferenceChecked), len(alone.warnings)}, [2]any{"", 1})
	expect(t, "a folder without it", readLogs(t, fork, newLog("other").turns(1)).all(events.ReferenceChecked)[0].OK, false)
	expect(t, "a folder with it", readLogs(t, fork, session().turns(1)).all(events.ReferenceChecked)[0].OK, true)
}

func TestForksOfEachOther(t *testing.T) {
	cursor := []events.Event{{Kind: events.CursorSaved, Thread: "a", ID: "gone"}}
	got := read(t, logfile.Options{}, cursor, sdkFork("a", "b", "", 0, 1).file(), sdkFork("b", "a", "", 0, 1).file())
	expect(t, "reason", got.all(events.CursorChecked)[0].Reason, "unknown")
}

type failingDisk struct{}

var errDisk = errors.New("the disk is gone")

func (failingDisk) ReadAt([]byte, int64) (int, error) { return 0, errDisk }

func TestUnreadableSourceIsAnError(t *testing.T) {
	source := session().turns(1).file()
	units := claude.Plan([]*logfile.File{sdkFork("f", "s", "'", time.Hour, 1).turns(2).file(), source}, nil)
	source.Content = failingDisk{}
	if err := units[0].Read(logfile.Options{}, logfile.Discard{}); !errors.Is(err, errDisk) {
		t.Errorf("got %v", err)
	}
}

func TestCursors(t *testing.T) {
	original := session().turns(1, 2).from("r1").turns(3, 4).compact("c", "r4").
		prompt("p5").call("a").call("b").result("a").result("b").reply("r5")
	child, grandchild := sdkFork("f", "s", "'", time.Hour, 1), sdkFork("g", "f", "''", time.Hour, 1)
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
