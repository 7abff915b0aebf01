package claude_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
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

func TestFileTimeDatesAStoredRewind(t *testing.T) {
	text := session().turns(1, 2).storedRewind("r1", "p2").text.String()
	source := &logfile.File{Path: filepath.Join(t.TempDir(), "s.jsonl"), Size: int64(len(text))}
	for modified, back := range map[time.Duration]string{time.Minute: "p2'", 2 * time.Hour: "", -time.Hour: ""} {
		if err := errors.Join(os.WriteFile(source.Path, []byte(text), 0o600), os.Chtimes(source.Path, epoch, epoch.Add(modified))); err != nil {
			t.Fatal(err)
		}
		got := read(t, logfile.Options{}, nil, source, sdkFork("f", "s", "'", time.Hour, 1, 2).file())
		expect(t, modified.String(), got.of("f").outcome().back, back)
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
	expect(t, "without it", readLogs(t, fork).all(events.ReferenceChecked)[0].OK, false)
	expect(t, "with it", readLogs(t, fork, session().turns(1)).all(events.ReferenceChecked)[0].OK, true)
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
