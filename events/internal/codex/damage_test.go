package codex_test

// What these tests expect is what Codex 0.128.0, 0.153.4 and 0.177.3 sent to a mock model,
// or answered, when they resumed a file with damage of the same kind.

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

// edit replaces the first place in the file that has some text.
func (f *file) edit(from, to string) {
	if !strings.Contains(f.String(), from) {
		panic(f.name + " does not have " + from)
	}
	f.Buffer = *bytes.NewBufferString(strings.Replace(f.String(), from, to, 1))
}

func callItem(id string) object {
	return object{"type": "function_call", "name": "x", "arguments": "{}", "call_id": id}
}

func resultItem(id string, output any) object {
	return object{"type": "function_call_output", "call_id": id, "output": output}
}

func TestItemsAsCodexSendsThem(t *testing.T) {
	text := func(kind, text string) object { return object{"type": kind, "text": text} }
	reply := func(content any) object { return object{"type": "message", "role": "assistant", "content": content} }
	for name, test := range map[string]struct {
		items []object
		want  string
	}{
		"a reply of two blocks":  {[]object{reply([]object{text("output_text", "x"), text("output_text", "y")})}, " reply:x reply:y"},
		"an empty reply":         {[]object{reply([]object{})}, " reply:"},
		"content as a string":    {[]object{reply("x")}, ""},
		"a part of type text":    {[]object{reply([]object{text("text", "x")})}, ""},
		"a system message":       {[]object{message("system", "x")}, ""},
		"a developer message":    {[]object{message("developer", "x")}, " instruction:x"},
		"reasoning":              {[]object{{"type": "reasoning", "summary": []object{text("summary_text", "x")}, "encrypted_content": "y"}}, " reasoning:x\ny"},
		"reasoning, no summary":  {[]object{{"type": "reasoning", "encrypted_content": "y"}}, ""},
		"a call twice":           {[]object{callItem("c"), callItem("c")}, " call:c result:c* call:c result:c*"},
		"a result alone":         {[]object{resultItem("c", "x")}, ""},
		"a result first":         {[]object{resultItem("c", "x"), callItem("c")}, " result:c call:c"},
		"a result that is null":  {[]object{callItem("c"), resultItem("c", nil)}, " call:c result:c*"},
		"a result in parts":      {[]object{callItem("c"), resultItem("c", []object{text("input_text", "x")})}, " call:c result:c"},
		"a result of reply text": {[]object{callItem("c"), resultItem("c", []object{text("output_text", "x")})}, " call:c result:c*"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a")
			for _, item := range test.items {
				r.item(item)
			}
			h.wantContext(r.as(""), "prompt:a reply:done"+test.want)
		})
	}
}

func TestALineWithAWrongEnvelopeIsSkipped(t *testing.T) {
	const whole, short = "prompt:a reply:done instruction:x", "prompt:a reply:done"
	for _, test := range []struct {
		field          string
		value          any
		early, current string
	}{
		{"timestamp", 5, short, short},
		{"ordinal", "7", whole, short},
		{"metadata", "x", whole, short},
	} {
		h := newHome(t)
		r := h.legacy(current)
		r.turns("a")
		line := object{"timestamp": h.now(), "type": "response_item", "payload": message("developer", "x")}
		line[test.field] = test.value
		r.put(line)
		r.record("turn_context", object{})
		h.wantContext(r.as(early), test.early)
		h.wantContext(r.as(current), test.current)
		wantCause(t, h.wantFindings("context-stays-whole"), "context-stays-whole", "its "+test.field)
	}
}

func TestFilesThatCodexRefuses(t *testing.T) {
	for cause, damage := range map[string]func(*rollout){
		"byte order mark":   func(r *rollout) { r.edit("{", "\ufeff{") },
		"no valid record":   func(r *rollout) { r.edit("{", "junk\n{") },
		"does not start":    func(r *rollout) { _, _ = r.ReadBytes('\n') },
		"its timestamp":     func(r *rollout) { r.edit(`"timestamp":`, `"timestamp":5,"was":`) },
		"is not a count":    func(r *rollout) { r.edit(`"ordinal":0`, `"ordinal":"0"`) },
		"has no ordinal":    func(r *rollout) { r.paginated = false; r.event("token_count", object{}) },
		"is shorter than":   func(r *rollout) { r.revert(r.turns("b")); r.Truncate(r.Len() / 3) },
		"not among the log": func(r *rollout) { r.revert(r.turns("b")); r.home.remove(r.file) },
	} {
		t.Run(cause, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a")
			damage(r)
			wantCause(t, h.check(), "session-loads", cause)
			if got := h.restore(r.as("")).Threads[0].Verdict; got != "unresolved" {
				t.Errorf("restore says %s", got)
			}
		})
	}
}

func TestDamageThatCodexAccepts(t *testing.T) {
	for name, damage := range map[string]func(*rollout){
		"a blank first line":     func(r *rollout) { r.edit("{", "\n{") },
		"no ordinal in between":  func(r *rollout) { r.edit(`"ordinal":3,`, "") },
		"an unknown last record": func(r *rollout) { r.put(object{"timestamp": "x", "type": "foo", "payload": object{}}) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a")
			damage(r)
			h.wantFindings()
		})
	}
	h := newHome(t)
	r := h.legacy(early)
	r.turns("a")
	r.edit("{", "junk\n{")
	h.wantFindings()
}

func TestARefusedFileIsStillChecked(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.turns("a")
	r.item(message("user", "memory"))
	r.rollBack(1)
	r.edit("{", "\ufeff{")
	h.wantFindings("session-loads", "undone-stays-undone", "views-agree")
}

func TestABaseIsCutByItsBytes(t *testing.T) {
	padding := strings.Repeat(" ", 520)
	write := func(t *testing.T) (*home, *rollout, cut) {
		h := newHome(t)
		r := h.paginated()
		r.turns("a" + padding)
		r.edit(padding, "")
		return h, r, r.turns("b")
	}
	t.Run("a shrunk base brings back a reverted prompt", func(t *testing.T) {
		h, base, at := write(t)
		r := base.revert(at)
		base.edit(padding, "")
		h.wantContext(r.as(""), "prompt:a reply:done prompt:b")
		wantCause(t, h.wantFindings("undone-stays-undone"), "undone-stays-undone", "edited or redacted")
	})
	t.Run("a shrunk base gives a fork its source's next prompt", func(t *testing.T) {
		h, base, at := write(t)
		r := base.forkAt(at)
		r.turns("c")
		base.edit(padding, "")
		h.wantContext(r.as(""), "prompt:a reply:done prompt:b prompt:c reply:done")
		wantProblem(t, h.check().Warnings, "end_byte_offset")
	})
	t.Run("a grown base loses its end", func(t *testing.T) {
		h, base, at := write(t)
		r := base.revert(at)
		base.edit(padding, padding+padding[:300])
		h.wantContext(r.as(""), "prompt:a")
		h.wantFindings("context-stays-whole")
	})
	t.Run("CRLF is named", func(t *testing.T) {
		h := newHome(t)
		base := h.paginated()
		for range 40 {
			base.turns("a")
		}
		base.revert(base.turns("b"))
		base.Buffer = *bytes.NewBufferString(strings.ReplaceAll(base.String(), "\n", "\r\n"))
		wantCause(t, h.check(), "context-stays-whole", "CRLF")
	})
	t.Run("a stale ordinal does no harm", func(t *testing.T) {
		h, base, at := write(t)
		at.ordinal += 4
		h.wantRestore(base.revert(at).as(""), "durable: a")
	})
}

func TestABaseElsewhereInTheHomeIsNoRefusal(t *testing.T) {
	h := newHome(t)
	source := h.paginated()
	source.turns("a")
	fork := source.forkAt(source.here())
	dir := t.TempDir()
	for folder, f := range map[string]*file{"archived_sessions": source.file, "sessions/2027/01/15": fork.file} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, folder, f.name), f.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report, err := checker.CheckLogs([]string{filepath.Join(dir, "sessions")}, checker.Options{Policies: builtin()})
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Rule != "lineage-intact" {
		t.Errorf("got %+v, %v", report.Findings, err)
	}
}

func TestDamagedCompactions(t *testing.T) {
	const lifted = "prompt:a reply:done reply:summary"
	for name, test := range map[string]struct {
		payload       object
		context, rule string
	}{
		"metadata of another length": {
			object{"replacement_history": []object{message("user", summary)}, "replacement_history_metadata": []object{{}, {}}},
			lifted, "compaction-stays-applied",
		},
		"metadata alone":  {object{"replacement_history_metadata": []object{}}, lifted, "compaction-stays-applied"},
		"an invalid item": {object{"replacement_history": []object{{"type": "message", "role": "user", "content": "a"}}}, lifted, "compaction-stays-applied"},
		"no summary":      {object{"replacement_history": []object{message("user", "a")}}, "prompt:a", "context-stays-whole"},
		"a blank summary": {
			object{"replacement_history": []object{message("user", "a"), {"type": "compaction", "encrypted_content": ""}}},
			"prompt:a summary:", "context-stays-whole",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a")
			r.begin()
			r.item(message("assistant", "summary"))
			test.payload["message"] = summary
			r.record("compacted", test.payload)
			h.wantContext(r.as(""), test.context)
			h.wantFindings(test.rule)
		})
	}
}

func TestARollbackTakesTheSettingsInFrontOfItsPrompt(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.turns("a")
	r.item(message("developer", "memory"))
	r.item(message("developer", "<model_switch>x</model_switch>"))
	r.item(message("user", "<turn_aborted>"))
	r.rollBack(0)
	r.turns("b")
	r.rollBack(1)
	h.wantContext(r.as(""), "prompt:a reply:done instruction:memory")
	h.wantFindings()
}

func TestMissingRecords(t *testing.T) {
	for name, test := range map[string]struct {
		write func(*rollout)
		want  []string
	}{
		"ordinals":               {func(r *rollout) { r.ordinal++; r.reply(); r.ordinal += 2; r.end() }, []string{"one-writer"}},
		"a result":               {func(r *rollout) { r.item(callItem("c")); r.end() }, []string{"tool-pairs-intact"}},
		"a call":                 {func(r *rollout) { r.item(resultItem("c", "x")) }, []string{"context-stays-whole", "tool-pairs-intact"}},
		"a result still to come": {func(r *rollout) { r.item(callItem("c")) }, nil},
		"the result of an interrupted turn": {func(r *rollout) {
			r.item(callItem("c"))
			r.event("turn_aborted", object{"turn_id": r.turn})
			r.turns("b")
		}, nil},
		"none, for a call that answers twice": {func(r *rollout) {
			r.item(callItem("c"))
			r.item(resultItem("c", "x"))
			r.item(resultItem("c", "y"))
		}, nil},
		"the call of a file's first item": {func(r *rollout) { r.revert(r.turns("b")).item(resultItem("c", "x")) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.begin()
			r.ask("a")
			test.write(r)
			h.wantFindings(test.want...)
		})
	}
}

func TestInstructionsAreSentAgainOnlyWithoutTheirBookkeeping(t *testing.T) {
	for _, test := range []struct {
		version string
		records []string
		want    bool
	}{
		{early, nil, true},
		{early, []string{"turn_context"}, false},
		{newest, []string{"turn_context"}, true},
		{newest, []string{"world_state", "turn_context"}, false},
	} {
		h := newHome(t)
		r := h.legacy(test.version)
		r.turns("a")
		r.compactTurn("a")
		for _, kind := range test.records {
			r.record(kind, object{})
		}
		if got := h.events(events.HistoryRestored)[0].Attrs["resends_instructions"] == true; got != test.want {
			t.Errorf("%s after %v: %v, want %v", test.version, test.records, got, test.want)
		}
	}
}

func TestACompactionSendsAPromptWhoseOwnLineIsGone(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.turns("go")
	retained := message("user", "go")
	retained["internal_chat_message_metadata_passthrough"] = object{"turn_id": r.turn}
	r.begin()
	r.record("compacted", object{"message": summary, "replacement_history": []object{retained, message("user", "go"), message("user", summary)}})
	h.wantContext(r.as(""), "prompt:go prompt:go summary:S")
}
