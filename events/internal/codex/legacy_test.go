package codex_test

import (
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

func TestLegacyLoaders(t *testing.T) {
	for _, test := range []struct {
		name           string
		write          func(*rollout)
		early, current string
	}{
		{"two undos", func(r *rollout) {
			r.turns("a", "b", "c")
			r.rollBack(1)
			r.turns("d")
			r.rollBack(2)
		}, "durable: a", "durable: a"},
		{"more turns than there are", func(r *rollout) {
			r.turns("a")
			r.rollBack(9)
			r.turns("b")
		}, "durable: b", "durable: b"},
		{"the same text in every turn", func(r *rollout) {
			r.turns("go", "go")
			r.compactTurn("go", "go")
			r.turns("go")
			r.rollBack(1)
		}, "durable: go go", "durable: go go"},
		{"across the only compaction", func(r *rollout) {
			r.turns("a", "b")
			r.compactTurn("a", "b")
			r.rollBack(1)
		}, "not-durable:", "at-risk: a"},
		{"across the second local compaction", func(r *rollout) {
			r.turns("a")
			r.compactTurn("a")
			r.turns("b")
			r.compactTurn("a", "b")
			r.rollBack(1)
		}, "not-durable: a b", "at-risk: a"},
		{"across the second remote compaction", func(r *rollout) {
			for _, retained := range [][]string{{"a"}, {"a", "b"}} {
				r.begin()
				r.ask(retained[len(retained)-1])
				r.compactRemotely(retained...)
				r.reply()
				r.end()
			}
			r.rollBack(1)
		}, "not-durable: a", "at-risk: a"},
		{"a steer", func(r *rollout) {
			r.turns("a")
			r.begin()
			r.ask("b")
			r.ask("steer")
			r.end()
			r.rollBack(1)
		}, "not-durable: a b", "not-durable: a b"},
		{"an injected user message", func(r *rollout) {
			r.turns("a", "b")
			r.item(message("user", "memory"))
			r.rollBack(1)
		}, "not-durable: a b", "not-durable: a b"},
		{"an undo, then a compaction and an injected message with its context", func(r *rollout) {
			r.turns("a")
			r.rollBack(1)
			r.turns("b")
			r.compactTurn("b")
			r.record("turn_context", object{"turn_id": "auto-compact-2"})
			r.item(message("user", "memory"))
			r.turns("c")
		}, "not-durable: c", "not-durable: b c"},
		{"context, which an undo does not count", func(r *rollout) {
			r.turns("a")
			r.begin()
			r.item(message("user", "# AGENTS.md instructions for /app"))
			r.ask("b")
			r.item(message("user", "<turn_aborted>"))
			r.event("turn_aborted", object{"turn_id": r.turn})
			r.rollBack(1)
		}, "durable: a", "durable: a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHome(t)
			r := h.legacy(early)
			test.write(r)
			h.wantRestore(r.as(""), test.early)
			h.wantRestore(r.as("0.152.1"), test.early)
			h.wantRestore(r.as(current), test.current)
		})
	}
}

func TestClientCountsACompactionAsATurn(t *testing.T) {
	h := newHome(t)
	r := h.legacy(current)
	r.turns("a", "b")
	r.compactTurn("a", "b")
	r.rollBack(1)
	h.wantFindings("views-agree")
}

func TestUpgradeShowsInTheRollout(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.turns("a", "b")
	r.compactTurn("a", "b")
	r.rollBack(1)
	r.turns("c")
	r.record("token_usage_record", object{})
	h.wantRestore(r.as(""), "at-risk: a c")
}

func TestVersionsOutsideThoseKnown(t *testing.T) {
	h := newHome(t)
	r := h.legacy("1.2.0")
	r.turns("a", "b")
	r.compactTurn("a", "b")
	r.rollBack(1)
	wantProblem(t, h.wantFindings("views-agree").Warnings, "Codex 1.2.0 is newer than any known")
	wantProblem(t, h.restore(r.as("latest")).Errors, `"latest" is no release of Codex`)

	h = newHome(t)
	r = h.paginated()
	r.turns("a")
	wantProblem(t, h.restore(r.as(early)).Warnings, "may not read this paginated rollout")
}

func TestUndoneTurnGoesOnWorking(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.begin()
	r.ask("a")
	r.rollBack(1)
	r.end()
	h.wantFindings()
	r.begin()
	r.ask("b")
	r.rollBack(1)
	r.reply()
	h.wantFindings("undo-is-durable")
}

func TestLegacyFork(t *testing.T) {
	h := newHome(t)
	source := h.legacy(early)
	source.turns("a", "b")
	source.rollBack(1)
	fork := source.forkByCopy()
	fork.turns("c")
	source.turns("d")
	h.wantRestore(fork.as(""), "durable: a c")
	h.wantRestore(source.as(""), "durable: a d")
	h.wantCounts(map[events.Kind]int{events.ThreadForked: 1, events.TurnStarted: 4, events.ReplyRecorded: 4})

	h.remove(source.file)
	wantProblem(t, h.wantFindings().Warnings, "is not among the logs")
	h.wantRestore(fork.as(""), "durable: a c")
}

func TestFileWithNoEnvelope(t *testing.T) {
	h := newHome(t)
	f := h.create("old.jsonl")
	f.put(object{"id": h.newID(), "timestamp": h.now(), "instructions": nil})
	for _, line := range []object{
		message("user", "<environment_context>"), message("user", "a"), {"type": "reasoning"},
		{"type": "function_call", "name": "shell", "call_id": "c", "arguments": "{}"},
		{"type": "function_call_output", "call_id": "c", "output": object{"content": "ok"}},
		message("assistant", "done"), message("user", "b"),
	} {
		f.put(object{"record_type": "state"})
		f.put(line)
	}
	if ignored := h.wantFindings().Logs.Ignored; len(ignored) > 0 {
		t.Errorf("ignored %v", ignored)
	}
	h.wantRestore(checker.RestoreOptions{}, "durable: a b")
	h.wantCounts(map[events.Kind]int{events.TurnStarted: 2, events.ToolCall: 1, events.ToolResult: 1, events.ReplyRecorded: 1})
}

func TestTornLineSwallowsTheStartOfATurn(t *testing.T) {
	h := newHome(t)
	r := h.legacy(early)
	r.turns("a")
	r.tear()
	r.turns("b", "c")
	r.rollBack(1)
	wantProblem(t, h.wantFindings().Warnings, ":8: line skipped")
	h.wantRestore(r.as(""), "durable: a b")
}

func TestUnknownRecordsAreCounted(t *testing.T) {
	h := newHome(t)
	r := h.legacy(current)
	r.turns("a")
	r.record("session_meta", object{"id": r.thread})
	r.event("weather", object{"message": 3, "item": "rain", "num_turns": "many"})
	r.put(object{"type": "forecast", "payload": []int{1}, "colour": "red"})
	report := h.wantFindings()
	for _, name := range []string{"event_msg/weather", "forecast", "field colour"} {
		if report.Logs.Ignored[name] != 1 || len(report.Logs.Ignored) != 3 || len(report.Warnings) > 0 {
			t.Fatalf("ignored %v, with the warnings %v", report.Logs.Ignored, report.Warnings)
		}
	}
}
