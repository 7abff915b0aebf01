package checker_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line can give another.
}

func storeTrace(t *testing.T, path string, trace []events.Event) string {
	t.Helper()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	writer := events.NewWriter(file)
	for i := range trace {
		err = errors.Join(err, writer.Write(&trace[i]))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

// Each undo here is followed by what the host did about it, as the trace format asks.
func TestWhatRestoreCallsAFaultCheckFindsToo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	rapid.Check(t, func(rt *rapid.T) {
		prompt := func(kind events.Kind, reason string) events.Event {
			return events.Event{Kind: kind, ID: "p", Reason: reason}
		}
		reply := func(kind events.Kind, reason string) events.Event {
			return events.Event{Kind: kind, ID: "r", Item: events.Reply, Reason: reason}
		}
		moves := [][]events.Event{
			{prompt(events.HistoryEntered, "")}, {reply(events.ItemEntered, "")},
			{prompt(events.PromptUndone, ""), prompt(events.HistoryStayed, "")}, {reply(events.ItemUndone, ""), reply(events.ItemStayed, "")},
			{prompt(events.PromptRedone, ""), prompt(events.HistoryEntered, "")}, {reply(events.ItemRedone, ""), reply(events.ItemEntered, "")},
		}
		for _, reason := range []string{"undo", events.ReasonSummarised, events.ReasonSwitched} {
			moves = append(moves,
				[]events.Event{prompt(events.HistoryLeft, reason)}, []events.Event{prompt(events.PromptUndone, ""), prompt(events.HistoryLeft, reason)},
				[]events.Event{reply(events.ItemLeft, reason)}, []events.Event{reply(events.ItemUndone, ""), reply(events.ItemLeft, reason)})
		}
		trace := []events.Event{prompt(events.PromptRecorded, ""), reply(events.ItemRecorded, "")}
		trace = append(trace, slices.Concat(rapid.SliceOfN(rapid.SampledFrom(moves), 0, 5).Draw(rt, "moves")...)...)
		restored, err := checker.Restore([]string{storeTrace(t, path, trace)}, checker.RestoreOptions{})
		if err != nil {
			rt.Fatal(err)
		}
		checked, err := checker.Check(trace, checker.Options{Policies: spec.Builtin(), FailOn: checker.Warning})
		if err != nil {
			rt.Fatal(err)
		}
		thread := restored.Threads[0]
		faulty := func(fate string) bool { return fate == "lost" || fate == "returned" }
		if (thread.Verdict == checker.NotDurable) != (faulty(thread.History[0].Fate) || faulty(thread.Items[0].Fate)) {
			rt.Fatalf("the verdict does not fit the fates: %+v", thread)
		}
		if thread.Verdict == checker.NotDurable && checked.Verdict != checker.Fail {
			rt.Fatalf("check passes, and restore says %v", thread.Reasons)
		}
	})
}

// agent answers by the name of the log that it is asked about.
type agent map[string]checker.Resumed

func (a agent) Resume(stored checker.Stored) (checker.Resumed, error) {
	resumed, known := a[filepath.Base(stored.File)]
	if !known || !slices.Contains(stored.Files, stored.File) {
		return resumed, errors.New("it crashed")
	}
	return resumed, nil
}

func TestAnAgentOverrulesTheLoader(t *testing.T) {
	trace := []events.Event{
		{Kind: events.PromptRecorded, ID: "p1", Text: "read"},
		{Kind: events.ItemRecorded, ID: "r1", Item: events.Reply, Text: "done"},
		{Kind: events.PromptRecorded, ID: "p2", Text: "deploy"},
		{Kind: events.PromptUndone, ID: "p2"},
		{Kind: events.HistoryLeft, ID: "p2"},
	}
	before, after := storeTrace(t, filepath.Join(t.TempDir(), "before.jsonl"), trace), storeTrace(t, filepath.Join(t.TempDir(), "after.jsonl"), trace)
	read, done := checker.ContextItem{Kind: events.Prompt, Text: "read"}, checker.ContextItem{Kind: events.Reply, Text: "done"}
	deploy, note := checker.ContextItem{Kind: events.Prompt, Text: "deploy"}, checker.ContextItem{Kind: events.Instruction, Text: "be brief"}
	sends := func(items ...checker.ContextItem) checker.Resumed { return checker.Resumed{Context: items} }
	for _, c := range []struct {
		resumed       checker.Resumed
		restore, diff string
	}{
		{sends(note, read, done), "durable 3 []", "pass []"},
		{sends(read), "not-durable 1 [context-stays-whole:3]", "fail [rewrite-keeps-context:3]"},
		{sends(read, done, deploy), "not-durable 3 [undone-stays-undone:6]", "fail [rewrite-keeps-context:4]"},
		{checker.Resumed{Refusal: "no such session"}, "unresolved 0 [session-loads:0]", "fail [session-loads:0]"},
	} {
		host := agent{"before.jsonl": sends(read, done), "after.jsonl": c.resumed}
		restored, err := checker.Restore([]string{after}, checker.RestoreOptions{Agent: host})
		if err != nil {
			t.Fatal(err)
		}
		thread := restored.Threads[0]
		if got := fmt.Sprint(thread.Verdict, " ", len(thread.Context), " ", rulesAndLines(thread.Findings)); got != c.restore {
			t.Errorf("restore: got %s, want %s", got, c.restore)
		}
		report, err := checker.Diff(before, after, checker.DiffOptions{Judge: checker.Options{Policies: spec.Builtin()}, Agent: host})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(report.Verdict, " ", rulesAndLines(report.Findings)); got != c.diff {
			t.Errorf("diff: got %s, want %s", got, c.diff)
		}
	}
	report, err := checker.Diff(before, after, checker.DiffOptions{Judge: checker.Options{Policies: spec.Builtin()}, Agent: agent{}})
	if err != nil || report.Verdict != checker.Inconclusive || len(report.Errors) != 2 {
		t.Errorf("an agent that fails gives %+v, %v", report, err)
	}
}

func rulesAndLines(findings []checker.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, fmt.Sprint(f.Rule, ":", f.Line))
	}
	return all
}
