//go:build unix

package drive

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
)

// storedThread returns a folder with the log of two turns, under a name that no host would give it.
func storedThread(t *testing.T) string {
	t.Helper()
	options := trimming(t, "sound", edit(dropReplies))
	options.Out = t.TempDir()
	mustReplay(t, options, twoTurns(t), checker.Fail)
	log := must(filepath.Glob(filepath.Join(options.Out, "*", "trim-3", "before", "*/*/*/*.jsonl")))[0]
	folder := t.TempDir()
	must(0, os.Rename(log, filepath.Join(folder, "copy.jsonl")))
	return folder
}

func TestRestoreBelievesTheRealAgentOverTheLoader(t *testing.T) {
	folder := storedThread(t)
	for bin, want := range map[string]struct {
		verdict checker.RestoreVerdict
		prompts int
	}{"sound": {checker.Durable, 2}, "new-loader": {checker.NotDurable, 1}} {
		report := must(checker.Restore([]string{folder}, checker.RestoreOptions{Agent: NewResumer(t.Context(), bin, time.Minute)}))
		if len(report.Threads) != 1 || report.Threads[0].Verdict != want.verdict || len(report.Threads[0].Prompts) != want.prompts {
			t.Errorf("%s: got %+v", bin, report)
		}
	}
	report := must(checker.Restore([]string{folder}, checker.RestoreOptions{Agent: NewResumer(t.Context(), "./missing", time.Minute)}))
	if report.Threads != nil || !strings.Contains(report.Errors[0].Message, "cannot run ./missing") {
		t.Errorf("got %+v", report)
	}
}

func TestOnlyTheLogsThatAThreadStartsInAreCopied(t *testing.T) {
	id := func(digit string) string { return strings.Repeat(digit, 8) + "-0000-4000-8000-000000000000" }
	t.Chdir(t.TempDir())
	own, base, root, stranger := id("1")+".jsonl.bak", id("3")+"_"+id("2")+".jsonl", id("3")+".jsonl", id("4")+".jsonl"
	for name, content := range map[string]string{own: id("2") + "\n" + id("4"), base: id("3"), root: "{}", stranger: id("1")} {
		must(0, os.WriteFile(name, []byte(content), 0o600))
	}
	thread := must(readThread(checker.Stored{Thread: id("1"), File: own, Files: []string{own, base, root, stranger}}))
	if _, copied := thread.Logs[stranger]; copied || len(thread.Logs) != 3 || !slices.Equal(thread.Content(), must(os.ReadFile(own))) {
		t.Errorf("got %q", thread.Logs)
	}
}

func TestASubagentKeepsThePredictedContext(t *testing.T) {
	resumer := NewResumer(t.Context(), "sound", time.Minute)
	resumer.agent.Host = "claude" // As if it had been set up, since no program may be needed.
	logs := "../../corpus/claude/2.1.358-fork-subagent/a1256a26-214a-4565-ab87-842a5adbacc7/subagents"
	report := must(checker.Restore([]string{logs}, checker.RestoreOptions{Agent: resumer}))
	warned := slices.ContainsFunc(report.Warnings, func(p checker.Problem) bool { return strings.Contains(p.Message, "loader's prediction") })
	if len(report.Threads) != 1 || len(report.Threads[0].Context) == 0 || !warned {
		t.Errorf("got %+v", report)
	}
}
