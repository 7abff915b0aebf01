package codex_test

import (
	"strings"
	"testing"

	"github.com/reentry/reentry/events"
)

func TestKindsOfCompaction(t *testing.T) {
	for _, test := range []struct {
		name     string
		compact  func(*rollout)
		switches int
		restored string
	}{
		{"local", func(r *rollout) { r.compactLocally("b") }, 0, "durable: b"},
		{"remote", func(r *rollout) { r.compactRemotely("a", "b") }, 0, "durable: a b"},
		{"new window", (*rollout).newWindow, 1, "durable:"},
		{"prompts and no summary", func(r *rollout) { r.replace("", []string{"a", "b"}) }, 0, "durable: a b"},
		{"no replacement history", func(r *rollout) { r.record("compacted", object{"message": "summary"}) }, 0, "durable: a b"},
		{"a shortened prompt", func(r *rollout) { r.compactLocally("…9 tokens truncated…", "b") }, 0, "durable: b"},
		{"nothing left", func(r *rollout) { r.replace(summary, nil) }, 0, "not-durable:"},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a", "b")
			r.begin()
			test.compact(r)
			h.wantRestore(r.as(""), test.restored)
			h.wantCounts(map[events.Kind]int{
				events.ContextSwitched: test.switches, events.ContextCompacted: 1 - test.switches,
				events.PromptRecorded: 2, events.ReplyRecorded: 2,
			})
		})
	}
}

func TestPromptThatLooksLikeContextIsRetained(t *testing.T) {
	h := newHome(t)
	r := h.legacy(current)
	prompts := []string{"<task>a</task>", "# AGENTS.md instructions are stale"}
	r.turns(prompts...)
	r.compactTurn(prompts...)
	h.wantRestore(r.as(""), "durable: "+strings.Join(prompts, " "))
}

func TestCompactionLoop(t *testing.T) {
	for _, version := range []string{early, current} {
		h := newHome(t)
		r := h.legacy(version)
		r.turns("a")
		r.compactTurn("a")
		r.compactTurn("a")
		r.begin()
		r.ask("b")
		r.compactLocally("a", "b")
		r.item(message("assistant", "a reply with no event"))
		r.compactLocally("a", "b")
		h.wantFindings()
		r.compactLocally("a", "b")
		h.wantFindings("compaction-makes-progress")
	}
}

func TestCompactionBetweenACallAndItsResult(t *testing.T) {
	call := object{"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": ""}
	result := object{"type": "custom_tool_call_output", "call_id": "c", "output": ""}
	for _, test := range []struct {
		before, kept, after []object
		want                []string
	}{
		{before: []object{call}, after: []object{result}, want: []string{"context-stays-whole", "tool-pairs-intact"}},
		{before: []object{call, result}, kept: []object{result}, want: []string{"context-stays-whole", "tool-pairs-intact"}},
		{before: []object{call}, kept: []object{call}, after: []object{result}},
		{before: []object{call, result}, kept: []object{call, result}},
	} {
		h := newHome(t)
		r := h.paginated()
		r.begin()
		r.ask("a")
		for _, item := range test.before {
			r.item(item)
		}
		r.replace("", []string{"a"}, test.kept...)
		for _, item := range test.after {
			r.item(item)
		}
		h.wantFindings(test.want...)
	}
}

func TestNotesAcrossANewContext(t *testing.T) {
	const note, failure = `{"path":"task.md"}`, "Unable to perform operation: not found"
	encrypted := []object{{"type": "encrypted_content", "encrypted_content": "blob"}}
	steps := map[string]func(*rollout){
		"write":      func(r *rollout) { r.call("notes", "write_file", note, encrypted) },
		"append":     func(r *rollout) { r.call("notes", "append_to_file", "encrypted", `"ok"`) },
		"write-404":  func(r *rollout) { r.call("notes", "write_file", note, failure) },
		"read":       func(r *rollout) { r.call("notes", "read_file", note, encrypted) },
		"read-404":   func(r *rollout) { r.call("notes", "read_file", note, failure) },
		"read-other": func(r *rollout) { r.call("notes", "read_file", `{"path":"other.md"}`, encrypted) },
		"switch":     func(r *rollout) { r.call("", "new_context", "{}", "ok"); r.newWindow() },
		"forced":     (*rollout).newWindow,
		"look":       func(r *rollout) { r.call("", "exec_command", `{"cmd":"git status && ls | wc -l"}`, "ok") },
		"act":        func(r *rollout) { r.call("", "exec_command", `{"cmd":"ls > list"}`, "ok") },
		"end":        (*rollout).end,
	}
	for script, want := range map[string]string{
		"write switch look read act end":     "",
		"append forced read act":             "",
		"write switch read-404 read act":     "",
		"write switch read write switch act": "reenter-before-resume",
		"write switch act read":              "reenter-before-resume",
		"write switch read-other end":        "reenter-before-resume",
		"write read switch end":              "reenter-before-resume",
		"write switch read-404 end":          "fault-is-surfaced reenter-before-resume",
		"write-404 switch end":               "checkpoint-before-switch",
		"forced act":                         "checkpoint-before-switch",
	} {
		t.Run(script, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.begin()
			r.ask("a")
			for step := range strings.FieldsSeq(script) {
				steps[step](r)
			}
			h.wantFindings(strings.Fields(want)...)
		})
	}
}

func TestRevertGoesBackToTheOldContext(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.turns("a")
	before := r.begin()
	r.ask("b")
	r.call("notes", "write_file", "{}", "ok")
	r.newWindow()
	r = r.revert(before)
	r.turns("c")
	h.wantFindings()
	h.wantRestore(r.as(""), "durable: a c")
}
