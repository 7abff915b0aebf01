package claude_test

import (
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
	"github.com/reentry/reentry/events/logfile"
)

func TestWhichRowsArePrompts(t *testing.T) {
	text := func(s string) fields { return fields{"type": "text", "text": s} }
	queued := func(prompt any) fields {
		return fields{"type": "attachment", "attachment": fields{"type": "queued_command", "prompt": prompt}}
	}
	for _, c := range []struct {
		row  fields
		want string
	}{
		{says("hello"), "hello"},
		{says([]fields{text("<ide_opened_file>a.go</ide_opened_file>"), text("one"), text("two")}), "one\ntwo"},
		{says("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>a.go</command-args>"), "/review a.go"},
		{fields{"promptSource": "typed", "message": fields{"content": "<bash-input> is a tag"}}, "<bash-input> is a tag"},
		{says("<ide_selection>x</ide_selection> fix it"), "fix it"},
		{says("<ide_opened_file>a.go</ide_opened_file>\n<ide_selection>x</ide_selection>"), ""},
		{says("Operation stopped by hook: the tree is not clean"), ""},
		{says("Stop hook feedback:\nrun the tests"), ""},
		{queued("while busy"), "while busy"},
		{queued([]fields{text("in blocks")}), "in blocks"},
		{queued("<task-notification>done"), ""},
		{says("<task-notification>done"), ""},
		{says("<command-name>/compact</command-name>"), ""},
		{says("<local-command-stdout>ok"), ""},
		{says("<bash-input>ls</bash-input>"), ""},
		{says([]fields{text("[Request interrupted by user]")}), ""},
		{fields{"isMeta": true, "message": fields{"content": "a note"}}, ""},
	} {
		got := ""
		for _, e := range readLogs(t, session().row("user", "p", c.row)).all(events.PromptRecorded) {
			got += "|" + e.Text
		}
		if c.want != "" {
			c.want = "|" + c.want
		}
		expect(t, "prompt", got, c.want)
	}
}

func TestTurnsAndTools(t *testing.T) {
	l := session().prompt("p1").call("a").result("a").
		row("assistant", "b", says([]fields{{"type": "tool_use", "id": "b", "name": "Read", "input": fields{"path": "x"}}})).result("b").reply("r1").
		prompt("p2").row("user", "stop", says("[Request interrupted by user]"))
	got := read(t, logfile.Options{Text: true}, nil, l.file())
	expect(t, "events", got.list(events.TurnStarted, events.ToolCall, events.ToolResult, events.ReplyRecorded, events.TurnEnded),
		"turn.started, tool.call a, tool.result a, tool.call b, tool.result b, reply.recorded, turn.ended, turn.started, turn.ended")
	calls, ends := got.all(events.ToolCall), got.all(events.TurnEnded)
	expect(t, "effects", [2]bool{calls[0].Effect, calls[1].Effect}, [2]bool{true, false})
	expect(t, "input", calls[1].Text, `{"path":"x"}`)
	expect(t, "ended well", [2]bool{ends[0].OK, ends[1].OK}, [2]bool{true, false})
}

func TestQueue(t *testing.T) {
	const first, second = "input.delivered input-1", "input.delivered input-2"
	two := func() *log { return session().turns(0).queue("enqueue", "say p1").queue("enqueue", "say p2") }
	blocked := func(l *log, prompt string) *log {
		return l.row("system", "no", fields{"subtype": "informational", "content": "UserPromptSubmit operation blocked by hook:\nno\n\n\nOriginal prompt: " + prompt})
	}
	repaired := func(l *log) *log {
		return l.row("assistant", "filler", fields{"message": fields{"model": "<synthetic>", "content": "No response requested."}})
	}
	old := func() *log { return session().release("2.0.77").queue("dequeue").turns(0) }
	for _, c := range []struct {
		name string
		log  *log
		want string
	}{
		{"in order", two().queue("dequeue").turns(1).queue("dequeue").turns(2), first + ", " + second},
		{"merged", two().queue("dequeue").queue("dequeue").row("user", "p", says("say p1\nsay p2")), first + ", " + second},
		{"reworded", two().queue("dequeue").turns(8).queue("dequeue").turns(2), first + ", " + second},
		{"absorbed", two().queue("remove").queue("remove", "say p2"), first + ", " + second},
		{"overtaken for a while", two().queue("dequeue").turns(2).queue("dequeue").turns(1), second + ", " + first},
		{"lost in a crash", two().queue("dequeue").turns(2), second + ", input.dropped input-1"},
		{"taken back", two().queue("popAll", "say p1").queue("dequeue").turns(2), "input.withdrawn input-1, " + second},
		{"still waiting", two(), ""},
		{"behind a notification", session().queue("enqueue", "<task-notification>").queue("enqueue", "say p1").queue("dequeue").turns(1), first},
		{"sent as blocks", session().queue("enqueue").queue("dequeue").turns(1), "input.delivered input-at-1"},
		{"blocks lost in a crash", session().queue("enqueue").queue("enqueue", "say p1").queue("dequeue").turns(1), first + ", input.dropped input-at-1"},
		{"blocks on both sides of a crash", repaired(session().prompt("p0").queue("enqueue").queue("enqueue").queue("dequeue")).turns(1),
			"input.delivered input-at-3, input.dropped input-at-2"},
		{"JSON lost in a crash", session().turns(0).queue("enqueue", `{"a":1}`).queue("enqueue", "say p1").queue("dequeue").turns(1), first + ", input.dropped input-at-3"},
		{"a task's state", session().release("2.1.49").turns(0).queue("enqueue", `{"task_id":"a"}`).queue("enqueue", "say p1").queue("dequeue").turns(1), first},
		{"blocked by a hook", blocked(two().queue("dequeue"), "say p1").queue("dequeue").turns(2), "input.withdrawn input-1, " + second},
		{"blocks blocked by a hook", blocked(session().queue("enqueue").queue("dequeue"), "say p1"), "input.withdrawn input-at-1"},
		{"never written", old().queue("dequeue").wait(time.Minute).queue("dequeue").turns(1), "input.dropped input-1"},
		{"absorbed and never written", old().queue("remove"), "input.dropped input-1"},
		{"written", old().wait(time.Minute).queue("dequeue").turns(1), ""},
	} {
		expect(t, c.name, readLogs(t, c.log).list(events.InputDelivered, events.InputWithdrawn, events.InputDropped), c.want)
	}
}

// The texts and kinds are those that Claude Code 2.1.358 wrote.
func TestADeniedCallHasNoEffect(t *testing.T) {
	const stopped = "The user doesn't want to proceed with this tool use. The tool use was rejected"
	for _, c := range []struct {
		tool, kind, text string
		denied           bool
	}{
		{"Bash", "permission-rule", "PreToolUse:Bash hook error: not now", true},
		{"Bash", "", "Permission to use Bash with command rmdir x has been denied.", true},
		{"Bash", "user-rejected", "touch in '/p/plain' needs approval.", true},
		{"Write", "", "Claude requested permissions to write to /p/w, but you haven't granted it yet.", true},
		{"Write", "user-rejected", stopped, true},
		{"Bash", "user-rejected", stopped, false},
		{"Bash", "interrupted", "[Tool call interrupted: the session ended", false},
		{"Bash", "", "Exit code 2", false},
	} {
		l := session().turns(0).prompt("p1").blocks("a", "m", fields{"type": "tool_use", "id": "a", "name": c.tool}).
			row("user", "x", says([]fields{{"type": "tool_result", "tool_use_id": "a", "is_error": true, "content": c.text}}), fields{"toolDenialKind": c.kind})
		got := readLogs(t, l).all(events.ToolCall, events.ToolResult)
		expect(t, c.text, [2]bool{!got[0].Effect, got[1].Reason == "denied"}, [2]bool{c.denied, c.denied})
	}
}

func TestEffect(t *testing.T) {
	for call, want := range map[[2]string]bool{
		{"Read", `{}`}: false, {"EnterPlanMode", `{}`}: false, {"Write", `{}`}: true, {"mcp__db__query", `{}`}: true,
		{"Bash", `{"command":"ls -l | head"}`}: false, {"Bash", `{"command":"ls > out"}`}: true, {"Bash", `{}`}: true,
		{"Config", `{"setting":"theme"}`}: false, {"Config", `{"setting":"theme","value":"dark"}`}: true,
		{"RemoteTrigger", `{"action":"list"}`}: false, {"RemoteTrigger", `{"action":"run"}`}: true,
	} {
		expect(t, call[0]+call[1], claude.Effect(call[0], []byte(call[1])), want)
	}
}
