package codex_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

func TestRevertsChainThroughTheirBases(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	start := r.turns("a")
	b := r.turns("b")
	r = r.revert(r.turns("c"))
	r.turns("d")
	r = r.revert(r.turns("e"))
	h.wantRestore(r.as(""), "durable: a b d")
	r = r.revert(b)
	r.turns("f")
	h.wantRestore(r.as(""), "durable: a f")
	r = r.revert(start)
	h.wantRestore(r.as(""), "durable:")
	h.wantFindings()
	h.wantCounts(map[events.Kind]int{events.PromptRecorded: 6, events.PromptUndone: 6, events.UndoStored: 4})
}

func TestRevertTakesSteersAndCompactionsWithIt(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.turns("a")
	before := r.begin()
	r.ask("b")
	r.ask("steer")
	r.compactLocally("steer")
	r.end()
	r.item(message("user", "memory"))
	h.wantRestore(r.revert(before).as(""), "durable: a")
	h.wantFindings()
}

func TestForksShareTheirSourcesFiles(t *testing.T) {
	h := newHome(t)
	source := h.paginated()
	source.turns("a")
	b := source.turns("b")
	whole := source.forkAt(source.here())
	whole.turns("c")
	grandchild := whole.forkAt(whole.turns("d"))
	source = source.revert(b)
	afterRevert := source.forkAt(b)
	source.turns("e")
	for r, want := range map[*rollout]string{source: "a e", whole: "a b c d", grandchild: "a b c", afterRevert: "a"} {
		h.wantRestore(r.as(""), "durable: "+want)
	}
	h.wantRestore(whole.revert(b).as(""), "durable: a")
	h.wantFindings()
}

func TestBrokenLineage(t *testing.T) {
	for name, write := range map[string]func(*home, *rollout, cut) *rollout{
		"the base of a revert is gone": func(h *home, r *rollout, at cut) *rollout {
			h.remove(r.file)
			return r.revert(at)
		},
		"the source of a fork is gone": func(h *home, r *rollout, at cut) *rollout {
			h.remove(r.file)
			return r.forkAt(at)
		},
		"the base ends too soon": func(_ *home, r *rollout, at cut) *rollout {
			at.ordinal, at.bytes = at.ordinal+100, at.bytes+10_000
			return r.revert(at)
		},
		"a file is its own base": func(h *home, r *rollout, _ cut) *rollout {
			next := *r
			next.id = h.newID()
			return h.open(next, object{"history_base": cut{rollout: next.id, ordinal: 3}.base()})
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r.turns("a")
			r = write(h, r, r.turns("b"))
			r.turns("c")
			if name != "a file is its own base" {
				h.wantFindings("lineage-intact", "session-loads")
			} else {
				h.wantFindings("lineage-intact")
			}
			h.wantRestore(r.as(""), "unresolved:")
		})
	}
}

func TestForksOfEachOther(t *testing.T) {
	h := newHome(t)
	ids := []string{h.newID(), h.newID()}
	for i, id := range ids {
		meta := object{"forked_from_id": ids[1-i], "history_base": cut{rollout: ids[1-i], ordinal: 3}.base()}
		h.open(rollout{thread: id, version: newest, paginated: true}, meta).turns("a")
	}
	h.wantFindings("lineage-intact", "lineage-intact")
	h.wantRestore(checker.RestoreOptions{Thread: ids[0]}, "unresolved:")
}

func TestCompressedBase(t *testing.T) {
	h := newHome(t)
	base := h.paginated()
	base.turns("a")
	r := base.revert(base.turns("b"))
	encoder, _ := zstd.NewWriter(nil)
	base.name, base.Buffer = base.name+".zst", *bytes.NewBuffer(encoder.EncodeAll(base.Bytes(), nil))
	h.wantRestore(r.as(""), "durable: a")

	// A base that cannot be read is not known to be missing.
	base.Truncate(base.Len() / 2)
	if report := h.restore(r.as("")); len(report.Errors) == 0 {
		t.Errorf("a damaged base gives %+v", report)
	}
}

func TestRenamedAndCopiedFiles(t *testing.T) {
	h := newHome(t)
	first := h.paginated()
	first.turns("a")
	h.create("backup.jsonl").Write(first.Bytes())
	r := first.revert(first.turns("b"))
	r.turns("c")
	first.name, r.name = "one.jsonl", "another.jsonl"
	wantProblem(t, h.wantFindings().Warnings, "backup.jsonl: file skipped")
	h.wantRestore(r.as(""), "durable: a c")
}

func TestRenamedRevertsFindEachOther(t *testing.T) {
	for name, rename := range map[string]func(i int, name string) string{
		"no ids":   func(i int, _ string) string { return fmt.Sprintf("%d.jsonl", 9-i) },
		"a suffix": func(_ int, name string) string { return strings.Replace(name, ".jsonl", " (1).jsonl.txt", 1) },
		"some":     func(i int, name string) string { return []string{name, fmt.Sprintf("%d.jsonl", i)}[i%2] },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := h.paginated()
			r = r.revert(r.turns("a", "longer than what follows"))
			r.turns("b")
			r = r.revert(r.turns("c"))
			r.turns("d")
			fork := r.forkAt(r.here())
			r = r.revert(r.turns("e"))
			h.create("copy.jsonl").Write(r.Bytes())
			r.turns("f")
			for i, f := range h.files {
				f.name = rename(i, f.name)
			}
			h.wantFindings()
			h.wantRestore(r.as(""), "durable: b d f")
			h.wantRestore(fork.as(""), "durable: b d")
		})
	}
}

func TestTheLaterCopyIsRead(t *testing.T) {
	h := newHome(t)
	r := h.legacy(current)
	r.turns("a", "b")
	h.create("backup.jsonl").Write(r.Bytes())
	r.rollBack(1)
	encoder, _ := zstd.NewWriter(nil)
	r.name, r.Buffer = r.name+".zst", *bytes.NewBuffer(encoder.EncodeAll(r.Bytes(), nil))
	h.wantRestore(r.as(""), "durable: a")

	migrated := h.open(rollout{thread: r.thread, version: current, paginated: true}, nil)
	migrated.turns("c")
	h.wantRestore(r.as(""), "durable: c")
}

func TestEmptyRevertProvesNothing(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.turns("a")
	r.revert(r.turns("b")).Reset()
	wantProblem(t, h.restore(r.as("")).Errors, "none of its lines can be read")
}

func TestOrdinals(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	r.turns("a")
	// After a torn line, Codex starts a new one with the lost ordinal.
	r.tear()
	r.WriteByte('\n')
	r.ordinal--
	r.turns("b")
	h.wantFindings()
	r.ordinal -= 3
	r.turns("c")
	h.wantFindings("one-writer")
}

func TestCursorIsATurn(t *testing.T) {
	h := newHome(t)
	r := h.paginated()
	a := r.turns("a", "b")
	c := r.turns("c")
	r = r.revert(c)
	for cursor, want := range map[string]string{a.turn: "durable: a", c.turn: "unresolved:", "other": "unresolved:"} {
		h.wantRestore(checker.RestoreOptions{Thread: r.thread, Cursor: cursor}, want)
	}
}

func TestGoalOfARevertedTurn(t *testing.T) {
	for setAgain, want := range map[bool][]string{false: {"no-work-from-undone-turn"}, true: nil} {
		h := newHome(t)
		r := h.paginated()
		r.turns("a")
		before := r.begin()
		r.ask("b")
		r.call("goals", "create_goal", `{"objective":"deploy"}`, `{"goal":{"objective":"deploy","status":"active"}}`)
		r = r.revert(before)
		r.turns("c")
		if setAgain {
			r.event("thread_goal_updated", object{"goal": object{"objective": "deploy"}})
		}
		r.beginFor("goal")
		h.wantFindings(want...)
	}
}
