//go:build unix

package drive

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
)

// prepare returns options for a fake agent, and checks at the end of the test that
// no process and no sandbox is left.
func prepare(t *testing.T, bin string) Options {
	t.Helper()
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(scratch, "reentry-drive-*")); left != nil {
			t.Errorf("left behind: %v", left)
		}
		lock := must(os.Create(filepath.Join(scratch, "alive")))
		defer lock.Close()
		if !soon(func() bool { return syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil }) {
			t.Error("a process of the agent is still running")
		}
	})
	return Options{Agent: Agent{Host: "codex", Bin: bin, Patience: time.Minute}, Judge: allRules(t)}
}

// only leaves the named rules in force.
func only(options Options, rules ...string) Options {
	options.Judge.Policies = must(spec.Select(options.Judge.Policies, spec.Selection{Only: rules}))
	return options
}

func soon(holds func() bool) bool {
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func smallPlan() Plan {
	return Plan{Seed: 1, Runs: 8, Steps: 5, Actions: []string{"undo", "restart"}}
}

func mustSearch(t *testing.T, options Options, plan Plan, want checker.Verdict) *checker.Report {
	t.Helper()
	report, err := Search(t.Context(), options, plan)
	if err != nil || report.Verdict != want {
		t.Fatalf("got %+v, %v; want %s", report, err, want)
	}
	return report
}

func mustReplay(t *testing.T, options Options, path string, want checker.Verdict) *checker.Report {
	t.Helper()
	report, err := Replay(t.Context(), options, path)
	if err != nil || report.Verdict != want {
		t.Fatalf("got %+v, %v; want %s", report, err, want)
	}
	return report
}

func outline(report *checker.Report) (lines []string) {
	for _, f := range report.Findings {
		line := f.Rule + ":"
		for _, step := range f.Steps {
			line += " " + step.Action
		}
		lines = append(lines, line)
	}
	return lines
}

func scriptFor(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), scriptFile)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestASoundAgentPasses(t *testing.T) {
	options := prepare(t, "sound")
	options.Judge.Require = []string{"undone-stays-undone", "kept-stays-kept", "reader-predicts-restore"}
	plan, shown := smallPlan(), ""
	options.Progress = func(line string) { shown = line }
	report := mustSearch(t, options, plan, checker.Pass)
	if report.Findings != nil || report.Search.Subject != "codex 0.153.4" || shown != "run 8 of 8, 40 steps, 0 found" {
		t.Errorf("got %+v and %+v after %q", report, report.Search, shown)
	}
}

func TestARequiredRuleMustTrigger(t *testing.T) {
	options := prepare(t, "sound")
	options.Judge.Require = []string{"cursor-resolves"}
	mustSearch(t, options, Plan{Runs: 1, Steps: 1, Actions: []string{"prompt"}}, checker.Inconclusive)
}

func TestAFaultIsShrunkSavedAndReplayed(t *testing.T) {
	options := only(prepare(t, "forgets-undo"), "undone-stays-undone")
	options.Out, options.Agent.Storage = filepath.Join(t.TempDir(), "faults"), "legacy"
	report := mustSearch(t, options, smallPlan(), checker.Fail)
	want := []string{"undone-stays-undone: prompt undo prompt restart prompt"}
	if got := outline(report); !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}

	folder := filepath.Join(options.Out, "undone-stays-undone")
	for name, part := range map[string]string{
		scriptFile: "found-on: 0.153.4\n", "report.txt": "request 3 holds p1 p2 p3", "model-requests.jsonl": "Carry out test task [p3].",
		"rpc.jsonl": "thread/rollback", "logs/" + "2026/01/01/" + filepath.Base(rollout(fakeThread)): "task_started",
	} {
		if content, err := os.ReadFile(filepath.Join(folder, name)); !strings.Contains(string(content), part) {
			t.Errorf("%s lacks %q (%v)", name, part, err)
		}
	}
	if account := must(os.ReadFile(filepath.Join(folder, "report.txt"))); !strings.Contains(string(account), "with legacy storage") {
		t.Errorf("the report does not name the storage:\n%s", account)
	}
	found := report.Findings[0]
	checked := must(checker.CheckLogs([]string{found.File}, options.Judge))
	if len(checked.Findings) != 1 || checked.Findings[0].Line != found.Line || checked.Findings[0].Message != found.Message {
		t.Errorf("the saved trace gives %+v, and the search gave %+v", checked.Findings, found)
	}

	again := mustReplay(t, options, options.Out, checker.Fail)
	if got := outline(again); !slices.Equal(got, want) || again.Findings[0].File != filepath.Join(folder+"-2", traceFile) {
		t.Errorf("the replay gives %q in %s", got, again.Findings[0].File)
	}
	options.Agent.Bin = "sound"
	mustReplay(t, options, folder, checker.Pass)
}

func TestARunClosesWithTheUpgradeAndTheMigration(t *testing.T) {
	options := prepare(t, "sound")
	options.Agent.UpgradeTo = "new-loader"
	report := mustReplay(t, options, scriptFor(t, "host: codex\nsteps: [prompt, prompt]"), checker.Fail)
	if got := outline(report); got[0] != "kept-stays-kept: prompt prompt upgrade prompt" || report.Search.Steps != 6 || report.Errors != nil {
		t.Errorf("got %q in %+v", got, report)
	}
}

func TestAnUnknownLoaderIsAFaultOfTheReader(t *testing.T) {
	plan := smallPlan()
	plan.Actions, plan.Runs, plan.KeepGoing = []string{"prompt"}, 2, true
	report := mustSearch(t, only(prepare(t, "new-loader"), "kept-stays-kept", predictionRule), plan, checker.Fail)
	want := []string{"kept-stays-kept: prompt prompt restart prompt", "reader-predicts-restore: prompt prompt restart prompt"}
	if got := outline(report); !slices.Equal(got, want) || !strings.Contains(report.Findings[1].Message, "expected p1 r1 p2 r2, got p2 r2") {
		t.Errorf("got %q in %+v", got, report.Findings)
	}
}

func TestAFaultThatDoesNotRecurIsNoFindingAndNoPass(t *testing.T) {
	report := mustSearch(t, only(prepare(t, "forgets-once"), "undone-stays-undone"), smallPlan(), checker.Inconclusive)
	if report.Findings != nil || !strings.Contains(report.Doubts[0], "undone-stays-undone was broken once") {
		t.Errorf("got %+v", report)
	}
}

func TestAPolicyOfTheUserJudgesTheRuns(t *testing.T) {
	options := prepare(t, "sound")
	options.Judge.Policies = []*spec.Policy{must(spec.ParsePolicy("no-undo", []byte(
		`rules: [{id: no-undo, severity: warning, invariant: 'event.kind == "undo.acknowledged" implies false'}]`)))}
	if report := mustSearch(t, options, smallPlan(), checker.Pass); len(report.Findings) != 1 || report.Search.Runs != 8 {
		t.Errorf("a warning should be shown and stop nothing: got %+v", report)
	}
	options.Judge.FailOn = checker.Warning
	if got := outline(mustSearch(t, options, smallPlan(), checker.Fail)); !slices.Equal(got, []string{"no-undo: prompt undo"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnAgentThatDiesIsAnErrorWithItsSteps(t *testing.T) {
	options := prepare(t, "dies-at-undo")
	options.Out = t.TempDir()
	report := mustReplay(t, options, scriptFor(t, "host: codex\nsteps: [prompt, undo(1), prompt]"), checker.Inconclusive)
	message := report.Errors[0].Message
	if report.Findings != nil || !strings.HasPrefix(message, "after the steps prompt, undo(1): ") || !strings.HasSuffix(message, "out of disk") {
		t.Errorf("got %+v", report)
	}
	if _, err := loadScript(filepath.Join(options.Out, "error", scriptFile)); err != nil {
		t.Error(err)
	}
}

func TestAFindingOutlivesALaterError(t *testing.T) {
	options := prepare(t, "dies-at-undo")
	options.Judge.Policies = []*spec.Policy{must(spec.ParsePolicy("no-turn", []byte(
		`rules: [{id: no-turn, invariant: 'event.kind == "turn.ended" implies false'}]`)))}
	report := mustReplay(t, options, scriptFor(t, "host: codex\nsteps: [prompt, undo(1)]"), checker.Fail)
	if got := outline(report); !slices.Equal(got, []string{"no-turn: prompt"}) || len(report.Errors) != 1 {
		t.Errorf("got %q and %v", got, report.Errors)
	}
}

func TestAStepThatCannotBeTakenIsNoPass(t *testing.T) {
	report := mustReplay(t, prepare(t, "sound"), scriptFor(t, "host: codex\nsteps: [prompt, undo(2)]"), checker.Inconclusive)
	if !strings.Contains(report.Doubts[0], "step 2, undo(2), cannot be taken") {
		t.Errorf("got %q", report.Doubts)
	}
}

func TestAReplayThatEndsAtAFindingHasNoDoubt(t *testing.T) {
	path := scriptFor(t, "host: codex\nsteps: [prompt, undo(turns=1), restart, prompt, prompt]")
	options, shown := prepare(t, "forgets-undo"), ""
	options.Progress = func(line string) { shown = line }
	if report := mustReplay(t, options, path, checker.Fail); report.Doubts != nil || shown != "replay 1 of 1, "+path {
		t.Errorf("got %q after %q", report.Doubts, shown)
	}
}

func TestARefusalIsExplained(t *testing.T) {
	path := scriptFor(t, "host: codex\nrule: undone-stays-undone\nsteps: [prompt, undo(1)]")
	want := []string{
		"undone-stays-undone: not broken by " + path + " on this build, which refused step 2, undo(1)",
		`undo never took effect (1 tried): the agent refused undo(1) with "no such method"`,
	}
	if got := mustReplay(t, prepare(t, "refuses-undo"), path, checker.Pass).Search.Remarks; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAClosingStepCountsAsFired(t *testing.T) {
	options := prepare(t, "sound")
	options.Agent.UpgradeTo = "sound"
	report := mustSearch(t, options, Plan{Runs: 1, Steps: 1, Actions: []string{"undo"}}, checker.Pass)
	if got := report.Search.IdleActions; !slices.Equal(got, []string{"undo"}) {
		t.Errorf("got %q", got)
	}
}

func TestATimeOutIsNoPass(t *testing.T) {
	options := prepare(t, "stalls-always")
	options.Timeout = 300 * time.Millisecond
	if report := mustSearch(t, options, smallPlan(), checker.Inconclusive); report.Doubts[0] != "the time ran out after 0 of 8 runs" {
		t.Errorf("got %q", report.Doubts)
	}
}

func TestAnInterruptIsNoPass(t *testing.T) {
	options := prepare(t, "stalls-always")
	ctx, interrupt := context.WithCancel(t.Context())
	stalled := filepath.Join(os.TempDir(), "stalled")
	go func() {
		soon(func() bool { return os.Remove(stalled) == nil })
		interrupt()
	}()
	report, err := Search(ctx, options, smallPlan())
	if err != nil || report.Verdict != checker.Inconclusive || report.Doubts[0] != "interrupted after 0 of 8 runs" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAnInterruptBeforeTheFirstRunIsNoError(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	report, err := Search(ctx, prepare(t, "sound"), smallPlan())
	if err != nil || !slices.Equal(report.Doubts, []string{"interrupted after 0 of 8 runs"}) {
		t.Errorf("got %+v, %v", report, err)
	}
}
