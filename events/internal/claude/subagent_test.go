package claude_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

func subagentOf(l *log) *log {
	l.extra = func(string) fields { return fields{"isSidechain": true, "agentId": "x"} }
	return l
}

func TestAForkSubagentInheritsItsSession(t *testing.T) {
	main := session().turns(1, 2).from("r1").prompt("p3").call("spawn").result("spawn").turns(4)
	agent := func(point string) *logfile.File {
		l := subagentOf(session()).line(fields{"type": "fork-context-ref", "agentId": "x", "parentLastUuid": point})
		return file("s/subagents/agent-x.jsonl", l.call("spawn").result("spawn").reply("done").text.String())
	}
	got := read(t, logfile.Options{}, nil, main.file(), agent("p3")).of("s/agent-x")
	expect(t, "context", got.whole(), whole{sent: "p1 r1 p3 spawn spawn-result done"})
	first := got.all(events.PromptRecorded)[0]
	expect(t, "source, text and reason", [3]string{got.all(events.ThreadForked)[0].Ref, first.Text, first.Reason}, [3]string{"s", "say p1", "inherited"})

	expect(t, "a row that is gone", len(read(t, logfile.Options{}, nil, main.file(), agent("gone")).all(events.ReferenceChecked)), 1)
	expect(t, "warnings without the session", len(read(t, logfile.Options{}, nil, agent("p3")).warnings), 1)
}

func TestASubagentFolderWithoutItsSession(t *testing.T) {
	project, text := t.TempDir(), subagentOf(session()).turns(1).text.String()
	references := func(path string) string {
		return read(t, logfile.Options{}, nil, file(filepath.Join(project, path), text)).list(events.ReferenceChecked)
	}
	expect(t, "left behind", references("s/subagents/agent-x.jsonl"), "reference.checked s")
	expect(t, "copied out on its own", references("agent-x.jsonl"), "")
	if err := os.WriteFile(filepath.Join(project, "s.jsonl"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, "named without its session", references("s/subagents/agent-x.jsonl"), "")
}
