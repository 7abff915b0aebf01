package codex_test

import (
	"slices"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

func TestAResultShowsHowItsCallEnded(t *testing.T) {
	for _, test := range []struct {
		output     string
		ok, effect bool
	}{
		{"Chunk ID: 9d095a\nWall time: 0.0 seconds\nProcess exited with code 0\nOutput:\nProcess exited with code 1", true, true},
		{"Chunk ID: 9d095a\nWall time: 0.0 seconds\nProcess exited with code 127\nOutput:\n", false, true},
		{"Chunk ID: 9d095a\nWall time: 1.0 seconds\nProcess running with session ID 7\nOutput:\n", true, true},
		{"Exit code: 2\nWall time: 0 seconds\nOutput:\n", false, true},
		{`{"output":"no","metadata":{"exit_code":1,"duration_seconds":0.1}}`, false, true},
		{`{"output":"ok","metadata":{"exit_code":0,"duration_seconds":0.1}}`, true, true},
		{"Command blocked by PreToolUse hook: guard denies", false, false},
	} {
		h := newHome(t)
		r := h.paginated()
		r.begin()
		r.call("", "exec_command", `{"cmd":"make"}`, test.output)
		call, result := h.events(events.ToolCall)[0], h.events(events.ToolResult)[0]
		if result.OK != test.ok || call.Effect != test.effect || result.Text != test.output || (result.Reason == "denied") == test.effect {
			t.Errorf("%q gives %+v and %+v", test.output, call, result)
		}
	}
}

func TestOneOfTwoParallelCallsIsDenied(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.begin()
	r.item(callItem("c"))
	r.item(callItem("d"))
	r.item(resultItem("c", "done"))
	r.item(resultItem("d", "Tool call blocked by PreToolUse hook: no"))
	if calls := h.events(events.ToolCall); len(calls) != 2 || !calls[0].Effect || calls[1].Effect {
		t.Errorf("got %+v", calls)
	}
}

func TestUsageIsReportedOnceForEachResponse(t *testing.T) {
	usage := func(input int) object { return object{"input_tokens": input, "output_tokens": 5} }
	for _, version := range []string{early, current} {
		h := newHome(t)
		r := h.legacy(version)
		r.turns("a")
		r.event("token_count", object{"info": nil})
		for i, input := range []int{100, 100, 250} {
			if version == current {
				r.record("token_usage_record", object{"usage": usage(input)})
			}
			for range 2 {
				r.event("token_count", object{"info": object{"last_token_usage": usage(input), "total_token_usage": object{"total_tokens": 300 * (i + 1)}}})
			}
		}
		var got []int
		for _, event := range h.events(events.UsageReported) {
			got = append(got, event.InputTokens, event.OutputTokens)
		}
		if want := []int{100, 5, 100, 5, 250, 5}; !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", version, got, want)
		}
	}
}

// mailForms write a subagent's answer, in each of the ways that Codex has.
var mailForms = map[string]func(*rollout){
	"an item": func(r *rollout) {
		r.item(object{"type": "agent_message", "author": "/root/kid", "content": []object{{"type": "input_text", "text": "done"}}})
	},
	"a reply that holds JSON": func(r *rollout) {
		r.item(message("assistant", `{"author":"/root/kid","recipient":"/root","content":"done"}`))
	},
	"a record": func(r *rollout) {
		r.record("inter_agent_communication", object{"author": "/root/kid", "content": "done"})
	},
}

func TestARollbackCountsASubagentsMessageAsATurn(t *testing.T) {
	for name, mail := range mailForms {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.legacy(current)
			r.begin()
			r.ask("a")
			mail(r)
			r.end()
			r.rollBack(1)
			h.wantRestore(r.as(""), "not-durable: a")
			wantCause(t, h.check(), "undone-stays-undone", "a subagent's message")
		})
	}
}

func TestASubagentOfAnUndoneTurnAnswers(t *testing.T) {
	for name, mail := range mailForms {
		for askedAgain, want := range map[bool][]string{false: {"no-work-from-undone-turn"}, true: nil} {
			t.Run(name, func(t *testing.T) {
				h := newHome(t)
				r := h.paginated()
				r.turns("a")
				before := r.begin()
				r.ask("b")
				r.call("collaboration", "spawn_agent", `{"task_name":"kid"}`, `{"task_name":"/root/kid"}`)
				r = r.revert(before)
				r.begin()
				r.ask("c")
				if askedAgain {
					r.call("collaboration", "followup_task", `{"target":"kid"}`, "")
				}
				mail(r)
				mail(r)
				h.wantFindings(want...)
			})
		}
	}
}

func TestACompactionJoinsThePartsOfAKeptPrompt(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.begin()
	r.item(object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": "a"}, {"type": "input_text", "text": "b"}}})
	r.event("user_message", object{"message": "ab"})
	r.end()
	r.compactTurn("ab")
	r.compactTurn("ab")
	h.wantContext(r.as(""), "prompt:ab summary:S")
	h.wantCounts(map[events.Kind]int{events.HistoryLeft: 0})
}

func TestFindingsQuoteWhatTheUserTyped(t *testing.T) {
	const prompt = "# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\ndeploy"
	h := newHome(t)
	r := h.legacy(early)
	r.turns(prompt)
	r.item(message("user", "memory"))
	r.rollBack(1)
	if got := h.check().Findings[0].Evidence[0].Text; got != "deploy" {
		t.Errorf("the finding quotes %q", got)
	}
	h.wantRestore(checker.RestoreOptions{}, "not-durable: "+prompt)
}
