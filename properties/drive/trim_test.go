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
	"github.com/reentry/reentry/spec"
)

// trimming returns options for a trimmer that is a line of shell, in which $1 is the log and $2 the thread.
func trimming(t *testing.T, bin, script string) Options {
	t.Helper()
	options, path := prepare(t, bin), filepath.Join(t.TempDir(), "trim me.sh")
	must(0, os.WriteFile(path, []byte(script), 0o600))
	options.Agent.Trim = "sh '" + path + "' {file} {thread}"
	return options
}

// edit is a trimmer that passes the log through a filter, and leaves a backup.
func edit(filter string) string { return `cp "$1" "$1.bak" && ` + filter + ` <"$1.bak" >"$1"` + "\n" }

const (
	dropEvents  = "grep -v task_complete"
	dropReplies = "grep -v output_text"
)

func allowing(options Options, name, value string) Options {
	options.Judge.Policies = must(spec.Select(options.Judge.Policies, spec.Selection{Params: map[string]string{name: value}}))
	return options
}

func twoTurns(t *testing.T) string { return scriptFor(t, "host: codex\nsteps: [prompt, prompt, trim]") }

func hasRemark(report *checker.Report, part string) bool {
	return slices.ContainsFunc(report.Search.Remarks, func(remark string) bool { return strings.Contains(remark, part) })
}

func TestAHarmlessTrimmerPasses(t *testing.T) {
	report := mustSearch(t, trimming(t, "sound", edit(dropEvents)), Plan{Seed: 1, Runs: 2, Steps: 3, Actions: []string{"prompt"}}, checker.Pass)
	if report.Findings != nil || !hasRemark(report, "0 changed what the model gets") {
		t.Errorf("got %+v and %+v", report, report.Search)
	}
}

func TestAHarmfulTrimIsShrunkSavedAndReplayed(t *testing.T) {
	options := trimming(t, "sound", edit(dropReplies))
	options.Out = t.TempDir()
	report := mustSearch(t, options, Plan{Seed: 1, Runs: 2, Steps: 3, Actions: []string{"prompt"}}, checker.Fail)
	if got := outline(report); got[0] != "rewrite-keeps-context: prompt trim" {
		t.Fatalf("got %q", got)
	}
	for side, hasReply := range map[string]bool{"before": true, "after": false} {
		logs := must(filepath.Glob(filepath.Join(options.Out, "rewrite-keeps-context", "trim-2", side, "*/*/*/*.jsonl")))
		if len(logs) != 1 || strings.Contains(string(must(os.ReadFile(logs[0]))), "Reply [r1]") != hasReply {
			t.Errorf("the logs from %s are %q", side, logs)
		}
	}
	saved := options.Out
	options.Out = ""
	mustReplay(t, options, saved, checker.Fail)

	if report := mustReplay(t, allowing(options, "allow", "[drop:reply]"), saved, checker.Pass); report.Findings != nil {
		t.Errorf("what is allowed is no loss afterwards either: got %+v", report.Findings)
	}
	mustReplay(t, trimming(t, "sound", "true"), saved, checker.Pass)
	options.Agent.Trim = ""
	if _, err := Replay(t.Context(), options, saved); err == nil || !strings.HasSuffix(err.Error(), "give --trim") {
		t.Errorf("a replay file must never supply the command: got %v", err)
	}
}

func TestANewSessionIDIsFollowed(t *testing.T) {
	const copyAs = `new=$(printf '%08x' $$)-0000-4000-8000-000000000000; sed "s/$2/$new/" "$1" | FILTER >"${1%$2*}$new.jsonl"`
	report := mustReplay(t, trimming(t, "sound", strings.Replace(copyAs, "FILTER", dropReplies, 1)), twoTurns(t), checker.Fail)
	if notes := report.Findings[0].Steps[2].Notes; !slices.Equal(notes[:2], []string{"drops r1 r2", "writes it under a new id"}) {
		t.Errorf("got %q", notes)
	}
	if report := mustReplay(t, trimming(t, "sound", strings.Replace(copyAs, "FILTER", dropEvents, 1)), twoTurns(t), checker.Pass); report.Findings != nil {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestALiveTrimLosesWhatTheAgentWritesToTheReplacedFile(t *testing.T) {
	options := trimming(t, "sound", dropEvents+` <"$1" >"$1.new" && mv "$1.new" "$1"`)
	mustReplay(t, options, twoTurns(t), checker.Pass)
	options.Agent.TrimLive = true
	got := outline(mustReplay(t, options, twoTurns(t), checker.Fail))
	if got[0] != "kept-stays-kept: prompt prompt trim prompt restart prompt" {
		t.Errorf("got %q", got)
	}
}

func TestATrimmerThatUndoesIsHeldToIt(t *testing.T) {
	const rollBack = `echo '{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}' >>"$1"`
	for script, want := range map[string]checker.Verdict{rollBack: checker.Pass, "true": checker.Fail} {
		options := allowing(trimming(t, "sound", script), "undo_last", "1")
		options.Agent.TrimUndoes = 1
		mustReplay(t, options, twoTurns(t), want)
	}
}

func TestATrimmerThatDeletesTheSessionFails(t *testing.T) {
	report := mustReplay(t, trimming(t, "sound", `rm "$1"`), twoTurns(t), checker.Fail)
	if message := report.Findings[0].Message; !strings.Contains(message, "session is gone") {
		t.Errorf("got %q", message)
	}
}

func TestTheAgentsOwnFaultIsNotTheTrimmers(t *testing.T) {
	steps := scriptFor(t, "host: codex\nsteps: [prompt, trim, prompt, undo(1), prompt, restart, prompt]")
	if report := mustReplay(t, trimming(t, "forgets-undo", edit(dropEvents)), steps, checker.Pass); !hasRemark(report, "without one: undone-stays-undone") {
		t.Errorf("got %q", report.Search.Remarks)
	}
}

func TestATrimmerThatWasNotPutToTheTestIsNoPass(t *testing.T) {
	for script, want := range map[string][]string{
		"echo no such flag >&2; exit 4": {"failed (exit status 4)", "no such flag"},
		"echo locked >&2; sleep 3600":   {"hangs", "locked"},
		"echo nothing to do >&2":        {"never changed a log", "nothing to do"},
	} {
		options := trimming(t, "sound", script)
		if want[0] == "hangs" {
			options.Agent.Patience = 5 * time.Second
		}
		report := mustReplay(t, options, twoTurns(t), checker.Inconclusive)
		said := report.Doubts[0]
		if report.Errors != nil {
			said = report.Errors[0].Message
		}
		if !strings.Contains(said, want[0]) || !strings.Contains(said, want[1]) {
			t.Errorf("%s: got %q", script, said)
		}
	}
}

func TestATrimmerRunsInTheSandboxWithTheAgentUnderTest(t *testing.T) {
	t.Setenv("SECRET", "key")
	script := `[ -z "$SECRET" ] && [ "$HOME/.codex" = "$CODEX_HOME" ] && [ "$(basename "$PWD")" = project ] &&
		[ "$(basename "$(readlink "$(command -v codex)")")" = sound ] && ` + edit(dropEvents)
	mustReplay(t, trimming(t, "sound", script), twoTurns(t), checker.Pass)
}
