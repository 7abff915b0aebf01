package codex_test

import (
	"bytes"
	"testing"

	"github.com/reentry/reentry/events"
)

// inBothForms runs a test on a log with the tap's envelope, and on one of bare lines.
func inBothForms(t *testing.T, test func(h *home, log *file, bare bool)) {
	for name, bare := range map[string]bool{"envelope": false, "bare": true} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			test(h, h.create("rpc.jsonl"), bare)
		})
	}
}

func TestMergeCountsNothingTwice(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.turns("a")
		r.compactTurn("a")
		first := r
		r = r.revert(r.turns("b"))
		r.server.kill()
		r.serve(log, bare)
		r.turns("c")
		want := map[events.Kind]int{
			events.ThreadStarted: 1, events.ThreadLoaded: 2, events.ProcessExited: 1,
			events.TurnStarted: 4, events.TurnEnded: 4, events.PromptRecorded: 3, events.ReplyRecorded: 3,
			events.InputAccepted: 3, events.InputDelivered: 3, events.ContextCompacted: 1,
			events.PromptUndone: 1, events.UndoAcknowledged: 1, events.UndoStored: 1,
		}
		h.wantCounts(want)
		h.wantFindings()
		h.wantRestore(r.as(""), "durable: a c")

		h.remove(first.file)
		h.remove(r.file)
		want[events.UndoStored] = 0
		h.wantCounts(want)
		if !undecided(h.wantFindings(), "undone-stays-undone") {
			h.Error("the traffic alone decides undone-stays-undone")
		}
		wantProblem(h, h.restore(r.as("")).Errors, "cannot show what a restart restores")
	})
}

func TestCopiesOfALogCountOnce(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.legacy(early)
		r.serve(log, bare)
		r.turns("a", "b")
		r.rollBack(1)
		h.create("earlier.jsonl").Write(log.Bytes())
		r.turns("c")
		h.create("same.jsonl").Write(log.Bytes())
		if warnings := h.wantFindings().Warnings; len(warnings) != 2 {
			h.Errorf("warnings: %v", warnings)
		}
		h.wantCounts(map[events.Kind]int{events.ThreadLoaded: 1, events.InputAccepted: 3, events.UndoAcknowledged: 1})
		h.wantRestore(r.as(""), "durable: a c")
	})
}

func TestReviewIsNoPrompt(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.legacy(current)
		s := r.serve(log, bare)
		r.turns("a")
		review := h.newID()
		r.turn = review
		s.notify("item/completed", r, object{"item": object{"type": "enteredReviewMode"}})
		r.begin()
		r.turn = review
		s.prompt(r, "look for bugs", "")
		r.event("user_message", object{"message": "look for bugs"})
		r.item(message("user", "<user_action>the findings</user_action>"))
		r.reply()
		r.end()
		s.kill()
		r.serve(log, bare)
		r.turns("b")
		h.wantFindings()
		h.wantRestore(r.as(""), "durable: a b")
		h.wantCounts(map[events.Kind]int{events.TurnEnded: 3, events.ReplyRecorded: 3})
	})
}

func TestLogMayStartAtAnyLine(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.begin()
		r.ask("a")
		r.ask("steer")
		r.end()
		r = r.revert(r.turns("b"))
		r.server.kill()
		r.serve(log, bare)
		r.turns("c")
		for log.Len() > 0 && !h.Failed() {
			h.wantFindings()
			h.wantRestore(r.as(""), "durable: a steer c")
			_, _ = log.ReadBytes('\n')
		}
	})
}

func TestMissingBaseLosesNothingThatTheServerHad(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.turns("a")
		h.remove(r.file)
		r = r.revert(r.turns("b"))
		r.turns("c")
		r.revert(r.turns("d"))
		h.wantFindings("lineage-intact", "session-loads")
	})
}

func TestRolloutAloneLeavesInputUndecided(t *testing.T) {
	h := newHome(t)
	h.paginated().turns("a")
	if report := h.wantFindings(); !undecided(report, "accepted-input-survives") || undecided(report, "undone-stays-undone") {
		t.Errorf("rules: %+v", report.Rules)
	}
}

func TestRefusedUndoIsNoUndo(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.legacy(early)
		s := r.serve(log, bare)
		r.turns("a")
		id := s.request("thread/rollback", object{"threadId": r.thread, "numTurns": 1})
		// The server numbers its own requests, and the client's answer is not the server's.
		s.send("s2c", object{"id": id, "method": "item/commandExecution/requestApproval", "params": object{}})
		s.send("c2s", object{"id": id, "result": object{"decision": "accept"}})
		s.refuse(id)
		h.wantFindings()
		h.wantCounts(map[events.Kind]int{events.UndoRefused: 1, events.PromptUndone: 0})
		h.wantRestore(r.as(""), "durable: a")
	})
}

func TestRequestIDsBelongToOneProcess(t *testing.T) {
	h := newHome(t)
	log, r := h.create("rpc.jsonl"), h.legacy(early)
	r.turns("a")
	first, second := r.serve(log, false), r.serve(log, false)
	id := first.request("thread/rollback", object{"threadId": r.thread, "numTurns": 1})
	second.call("thread/read", object{"threadId": r.thread}, object{"thread": object{"id": r.thread}})
	first.refuse(id)
	h.wantCounts(map[events.Kind]int{events.UndoRefused: 1, events.UndoAcknowledged: 0})
}

func TestAcknowledgedUndoIsNotStored(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.turns("a")
		h.remove(r.revert(r.turns("b")).file)
		h.wantFindings("undo-is-durable", "undone-stays-undone")
		h.wantRestore(r.as(""), "not-durable: a b")
	})
}

func TestSupersededRevertMayBeDeleted(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.turns("a")
		b := r.turns("b")
		r = r.revert(r.turns("c"))
		r.turns("d")
		h.remove(r.file)
		r = r.revert(b)
		h.wantFindings()
		h.wantRestore(r.as(""), "durable: a")
	})
}

func TestSecondProcessUndoes(t *testing.T) {
	for _, shared := range []bool{true, false} {
		h := newHome(t)
		log, r := h.create("owner.jsonl"), h.legacy(early)
		owner := r.serve(log, false)
		r.turns("a", "b")
		if !shared {
			log = h.create("another.jsonl")
		}
		trimmer := r.serve(log, false)
		r.rollBack(1)
		trimmer.kill()
		h.wantRestore(r.as(""), "at-risk: a")
		r.server = owner
		r.turns("c")
		h.wantFindings("one-writer", "undo-is-durable")
		r.compactTurn("a", "b", "c")
		h.wantRestore(r.as(""), "not-durable: a b c")
	}
}

func TestOneLogForEachProcess(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		// The names sort against the order of the processes.
		r := h.legacy(early)
		r.serve(log, bare)
		r.turns("a", "b")
		r.server.kill()
		r.serve(h.create("2.jsonl"), bare)
		r.rollBack(1)
		r.server.kill()
		r.serve(h.create("1.jsonl"), bare)
		r.turns("c")
		want := map[events.Kind]int{events.PromptRecorded: 3, events.PromptUndone: 1, events.ProcessExited: 2}
		h.wantFindings()
		h.wantCounts(want)
		h.remove(r.file)
		h.wantFindings()
		h.wantCounts(want)
	})
}

func TestKillLosesASteer(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.legacy(early)
		s := r.serve(log, bare)
		r.begin()
		r.ask("a")
		s.steer(r, "steer")
		h.wantFindings()
		s.kill()
		r.serve(log, bare)
		r.turns("b")
		h.wantFindings("accepted-input-survives")
	})
}

func TestQueuedInputOfARevertedTurn(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		s := r.serve(log, bare)
		r.turns("a")
		before := r.begin()
		r.ask("b")
		s.call("thread/queue/add", object{"threadId": r.thread, "clientUserMessageId": "m", "input": textParts("later")},
			object{"queuedSubmission": object{"id": "q"}})
		r.end()
		r = r.revert(before)
		r.beginFor("queue")
		s.prompt(r, "later", "m")
		r.storePrompt("later")
		h.wantFindings("no-work-from-undone-turn")
	})
}

func TestLogCoversOnlyTheMiddleOfAThread(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.legacy(current)
		r.turns("a", "b")
		r.rollBack(1)
		r.serve(log, bare)
		r.turns("c", "d")
		r.rollBack(1)
		r.server.kill()
		r.server = nil
		r.turns("e", "f")
		r.rollBack(1)
		h.wantFindings()
		h.wantCounts(map[events.Kind]int{events.UndoStored: 3, events.UndoAcknowledged: 1})
		h.wantRestore(r.as(""), "durable: a c e")
	})
}

func TestLogsThatAreStillBeingWritten(t *testing.T) {
	inBothForms(t, func(h *home, log *file, bare bool) {
		r := h.paginated()
		r.serve(log, bare)
		r.turns("a")
		settled := r.Len()
		r.begin()
		r.ask("b")
		r.ask("steer")
		whole := bytes.Clone(r.Bytes())
		for end := settled; end < len(whole); end += 60 {
			r.Buffer = *bytes.NewBuffer(whole[:end])
			h.wantFindings()
		}
	})
}
