package claude_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
	"github.com/reentry/reentry/events/logfile"
)

const stream = `{"type":"system","subtype":"init","session_id":"s","claude_code_version":"2.1.358"}
{"type":"assistant","session_id":"s","message":{"content":[{"type":"tool_use","id":"a","name":"Bash"}]}}
{"type":"user","session_id":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}
{"type":"result","subtype":"success","session_id":"s"}
{"type":"control_response","response":{"request_id":"1","response":{"rewound":true,"targetMessageUuid":"p3"}}}
{"type":"result","subtype":"error_during_execution","session_id":"s","errors":["No message found with message.uuid of: r1"]}
`

func TestRecognize(t *testing.T) {
	transcript := session().turns(1).text.String()
	for text, want := range map[string]bool{
		transcript:                          true,
		"\uFEFF\r\n" + transcript:           true,
		transcript[20:]:                     true,
		`{"type":"future"}` + "\n" + stream: true,
		`{"type":"summary","summary":"a title","leafUuid":"x"}`:                      true,
		`{"display":"hello","timestamp":1,"project":"/p","sessionId":"s"}`:           false,
		`{"step":"start","kind":"main","body":{}}`:                                   false,
		`{"type":"session_meta","payload":{"id":"t"}}`:                               false,
		`{"kind":"prompt.recorded","thread":"t"}`:                                    false,
		`{"type":"api-request","sessionId":"s","id":"q","querySource":"other"}`:      false,
		`{"type":"attachment","uuid":"a","parentUuid":null,"agentId":"model-calls"}`: false,
		"":                   false,
		"plain\nwords\n[]\n": false,
	} {
		expect(t, text, claude.Recognize(file("x.jsonl", text)), want)
	}
}

func TestThreadNames(t *testing.T) {
	const id = "0a4410be-d4c0-4c4a-a8bf-190fb1a40519"
	main := session().turns(1).text.String()
	agent := session().prompt("a1", fields{"isSidechain": true, "agentId": "x"}).text.String()
	inline := session().prompt("p1").call("task").from(nil).prompt("a1", fields{"isSidechain": true}).reply("a2", fields{"isSidechain": true}).result("task")
	for want, files := range map[string][]*logfile.File{
		id:             {file("dir/"+id+".jsonl", main)},
		"s":            {file("renamed.jsonl", main)},
		"s s#2":        {file("a/s.jsonl", main), file("b/s.jsonl", main)},
		"s s/agent-x":  {file("s.jsonl", main), file("s/subagents/agent-x.jsonl", agent)},
		"s s/agent-a1": {inline.file()},
	} {
		got := read(t, logfile.Options{}, nil, files...)
		var names []string
		for _, e := range got.all(events.ThreadStarted) {
			names = append(names, e.Thread)
			expect(t, "prompts of "+e.Thread, len(strings.Fields(got.of(e.Thread).outcome().restored)), 1)
		}
		slices.Sort(names)
		expect(t, "threads", strings.Join(names, " "), want)
	}
}

func TestLongestCopyHasTheName(t *testing.T) {
	l := session().turns(1, 2)
	backup := file("a/s.jsonl", l.text.String())
	got := read(t, logfile.Options{}, nil, backup, l.storedRewind("r1", "p2").file())
	expect(t, "outcome", got.of("s").outcome(), outcome{restored: "p1", undone: "p2"})
}

func TestDamageIsSkippedAndSaid(t *testing.T) {
	l := session().turns(1).line(fields{"type": "novel", "message": "words", "id": 1})
	l.text.WriteString(`{"type":"user","uuid":"torn` + "\n")
	got := readLogs(t, l.turns(2))
	expect(t, "outcome", got.outcome(), outcome{restored: "p1 p2"})
	expect(t, "ignored", strings.Join(got.ignored, " "), "claude/novel")
	expect(t, "warnings", strings.Join(got.warnings, " "), "s.jsonl:4: line skipped: the line is cut short")
}

func TestRowsThatShareALineKeepTheirOrder(t *testing.T) {
	text := session().turns(1, 2).prompt("p3").compact("c", "r2", "p3").reply("r3").from("r1").turns(4).text.String()
	for joined, boundaryLine := range map[int]int{0: 6, 2: 4, 5: 1, 9: 1} {
		got := read(t, logfile.Options{}, nil, file("s.jsonl", strings.Replace(text, "\n", "\r", joined)))
		expect(t, "outcome", got.outcome(), outcome{restored: "p3 p4", undone: "p2 p3", back: "p3", lost: "p1"})
		entered := got.all(events.HistoryEntered)
		expect(t, "line", entered[len(entered)-1].Line, boundaryLine)
	}
}

var streamKinds = []events.Kind{
	events.ToolCall, events.ToolResult, events.UndoStored, events.UndoAcknowledged, events.HistoryStayed,
	events.CursorUsed, events.CursorChecked, events.HistoryRestored,
}

func TestStreamAlone(t *testing.T) {
	got := read(t, logfile.Options{}, nil, file("out.jsonl", stream))
	expect(t, "events", got.list(streamKinds...), "tool.call a, tool.result a, undo.acknowledged p3, cursor.used r1, cursor.checked r1")
	expect(t, "history is unseen", slices.Contains(got.events[0].Unseen, events.HistoryEntered), true)
}

func TestStreamBesideItsTranscript(t *testing.T) {
	transcript := func() *log { return session().turns(1).compact("c").prompt("p2").call("a").result("a").turns(3) }
	const calls, end = "tool.call a, tool.result a, ", "undo.acknowledged p3, cursor.used r1, cursor.checked r1, history.restored"
	for want, l := range map[string]*log{
		calls + "undo.stored p3, " + end:    transcript().storedRewind("a-result", "p3"),
		calls + "history.stayed p3, " + end: transcript(),
	} {
		got := read(t, logfile.Options{}, nil, file("out.jsonl", stream), l.file())
		expect(t, "events", got.list(streamKinds...), want)
		checked := got.all(events.CursorChecked)[0]
		expect(t, "refusal", [3]any{checked.Reason, checked.File, checked.Line}, [3]any{"compacted", "out.jsonl", 6})
	}
}

func TestStreamOpensWithARewind(t *testing.T) {
	lines := strings.SplitAfter(stream, "\n")
	got := read(t, logfile.Options{}, nil, file("out.jsonl", lines[4]+lines[0]))
	expect(t, "events", got.of("s").list(streamKinds...), "undo.acknowledged p3")
}

func TestSkippedPromptIsSaid(t *testing.T) {
	var text strings.Builder
	for _, state := range []string{"queued", "started", "completed", "completed"} {
		text.WriteString(`{"type":"command_lifecycle","session_id":"s","command_uuid":"p1","state":"` + state + "\"}\n")
	}
	got := read(t, logfile.Options{}, nil, file("out.jsonl", text.String())).warnings
	if len(got) != 1 || !strings.HasPrefix(got[0], "out.jsonl:4: Claude Code skipped a prompt") {
		t.Errorf("warnings: %q", got)
	}
}

func TestLostWritesAreReportedInTheirSession(t *testing.T) {
	lost := func(what string) *trace {
		notice := `{"type":"system","subtype":"session_writes_lost","error_code":"ENOSPC","session_id":"t",` + what + "}\n"
		return read(t, logfile.Options{}, nil, file("out.jsonl", notice), session().turns(1).file())
	}
	expect(t, "of a transcript", lost(`"lost":["transcript"],"transcript_session_ids":["s"]`).of("s").list(events.WriteFailed), "write.failed")
	expect(t, "of the settings", lost(`"lost":["global_config"]`).list(events.WriteFailed), "")
}
