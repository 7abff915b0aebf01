package guard_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/guard"
	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/events/hook"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

const corpus = "../../corpus"

func newGuard(t testing.TB, options guard.Options, policies ...string) *guard.Guard {
	t.Helper()
	options.Policies, options.Memory = spec.Builtin(), cmp.Or(options.Memory, t.TempDir())
	for _, text := range policies {
		p, err := spec.ParsePolicy("team.policy.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		options.Policies = append(options.Policies, p)
	}
	g, err := guard.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// rollout is a log that grows as a test goes on.
type rollout struct {
	t     testing.TB
	path  string
	lines int
}

// recorded copies a recording of the real Codex, up to the first line that has the text.
func recorded(t testing.TB, name, upTo string) *rollout {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(corpus, "codex", name, "rollout-*"))
	text, err := os.ReadFile(paths[0])
	at := bytes.Index(text, []byte(upTo))
	if err != nil || at < 0 {
		t.Fatalf("%s has no %s: %v", paths[0], upTo, err)
	}
	text = text[:bytes.LastIndexByte(text[:at], '\n')+1]
	r := &rollout{t, filepath.Join(t.TempDir(), filepath.Base(paths[0])), bytes.Count(text, []byte("\n"))}
	r.write(string(text))
	return r
}

func switched(t testing.TB) *rollout {
	t.Helper()
	return recorded(t, "0.177.3-notes-write-read", `"name":"read_file","namespace":"notes"`)
}

func (r *rollout) write(text string) {
	file, err := os.OpenFile(r.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rollout) item(members string) string {
	r.lines++
	return fmt.Sprintf(`{"timestamp":"2026-12-25T10:25:00.000Z","ordinal":%d,"type":"response_item","payload":{%s}}`+"\n", r.lines-1, members)
}

func (r *rollout) callLine(id, command string) string {
	return r.item(fmt.Sprintf(`"type":"function_call","name":"exec_command","call_id":%q,"arguments":%q`, id, fmt.Sprintf(`{"cmd":%q}`, command)))
}

func (r *rollout) resultLine(id, output string) string {
	return r.item(fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%q`, id, output))
}

func (r *rollout) hook(id, tool, arguments string) *hook.Input {
	return &hook.Input{Moment: hook.BeforeCall, Transcript: r.path, Call: id, Tool: tool, Arguments: []byte(arguments)}
}

func (r *rollout) bash(id, command string) *hook.Input {
	return r.hook(id, "Bash", fmt.Sprintf(`{"command":%q}`, command))
}

// expect requires an answer that is "", or "deny" or "warn" and then some of its words.
func expect(t testing.TB, g *guard.Guard, in *hook.Input, want string) {
	t.Helper()
	answer, err := g.Answer(in)
	sort, words, _ := strings.Cut(want, " ")
	if err != nil || answer.Stop != (sort == "deny") || (answer.Message == "") != (want == "") || !strings.Contains(answer.Message, words) {
		t.Errorf("%s %s %s: got %+v, with the error %v; want %q", in.Moment, in.Tool, in.Arguments, answer, err, want)
	}
}

func TestAnEffectWaitsForReentry(t *testing.T) {
	g, log := newGuard(t, guard.Options{}), switched(t)
	const denied = "deny First read the checkpoint"
	expect(t, g, log.bash("a", "touch x"), denied)
	expect(t, g, log.bash("a", "cat x"), "")
	expect(t, g, log.hook("a", "notesread_file", `{"path":"x"}`), "")

	// Two calls of one response are both in the log before either has run.
	log.write(log.callLine("a", "touch x") + log.callLine("b", "touch y"))
	expect(t, g, log.bash("a", "touch x"), denied)
	expect(t, g, log.bash("b", "touch y"), denied)

	// The rule reports once, but trying again does not wear the guard down.
	const refusal = "Command blocked by PreToolUse hook: reentry guard: this call was not run."
	log.write(log.resultLine("a", refusal) + log.resultLine("b", refusal))
	expect(t, g, log.bash("c", "touch x"), denied)

	log.write(log.item(`"type":"function_call","name":"read_file","namespace":"notes","call_id":"d","arguments":"{}"`) + log.resultLine("d", "notes"))
	expect(t, g, log.bash("e", "touch x"), "")
}

func TestACallFromAScriptIsJudgedByItself(t *testing.T) {
	g, log := newGuard(t, guard.Options{}), switched(t)
	log.write(log.item(`"type":"custom_tool_call","name":"exec","call_id":"script","input":"await tools.exec_command({})"`))
	expect(t, g, log.bash("exec-1", "cat x"), "")
	expect(t, g, log.bash("exec-2", "touch x"), "deny reenter-before-resume")
}

func TestASwitchWaitsForACheckpoint(t *testing.T) {
	g := newGuard(t, guard.Options{})
	unsaved := recorded(t, "0.177.3-notes-write-read", `"name":"write_file","namespace":"notes"`)
	expect(t, g, unsaved.hook("a", "new_context", "{}"), "deny First save a checkpoint")
	failed := recorded(t, "0.177.3-notes-write-404", `"name":"new_context"`)
	expect(t, g, failed.hook("a", "new_context", "{}"), "deny saving its checkpoint had failed")
	saved := recorded(t, "0.177.3-notes-write-read", `"name":"new_context"`)
	expect(t, g, saved.hook("a", "new_context", "{}"), "")
}

func TestWhatIsBrokenAlreadyStopsNothing(t *testing.T) {
	g, log := newGuard(t, guard.Options{}, `
facts:
  switched: {from: event.kind == "context.switched"}
rules:
  - {id: never-switch, invariant: '!switched'}
  - {id: quick, invariant: event.kind == "turn.started" implies event.kind == "turn.ended" within 1h}
`), switched(t)
	log.write(log.callLine("a", "touch x") + log.resultLine("a", "done"))
	expect(t, g, log.bash("b", "touch y"), "")
}

const teamRules = `
rules:
  - id: no-force
    remedy: Push to a new branch.
    invariant: event.kind == "tool.call" && event.name == "exec_command" implies !event.args.cmd.contains("--force")
  - id: no-sudo
    severity: warning
    invariant: event.kind == "tool.call" implies !event.text.contains("sudo")
`

func TestAUsersRuleSeesTheCallAsTheLogHasIt(t *testing.T) {
	g, log := newGuard(t, guard.Options{}, teamRules), recorded(t, "0.177.3-notes-write-read", `"name":"new_context"`)
	expect(t, g, log.bash("a", "git push --force"), "deny Push to a new branch.")
	expect(t, g, log.bash("a", "git push"), "")
	expect(t, g, log.bash("a", "sudo ls"), "warn no-sudo")
	expect(t, g, log.bash("b", "sudo ls"), "")
}

func TestWithoutALogOnlyRulesWithNoPastApply(t *testing.T) {
	g, ephemeral := newGuard(t, guard.Options{}, teamRules), &rollout{}
	expect(t, g, ephemeral.bash("a", "git push --force"), "deny no-force")
	expect(t, g, ephemeral.hook("a", "new_context", "{}"), "")
}

func logOf(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(corpus, pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths[len(paths)-1]
}

func TestABrokenContextIsToldOnce(t *testing.T) {
	for pattern, rule := range map[string]string{
		"codex/0.128.0-compact-rollback-across/rollout-*":       "kept-stays-kept",
		"claude/2.1.358-rewind-control-then-sdk-fork/88*.jsonl": "undone-stays-undone",
		"codex/0.128.0-steer-rollback/rollout-*":                "undone-stays-undone",
	} {
		resume := &hook.Input{Moment: hook.SessionStart, Source: "resume", Transcript: logOf(t, pattern)}
		prompt := &hook.Input{Moment: hook.BeforePrompt, Prompt: "go on", Transcript: resume.Transcript}

		g := newGuard(t, guard.Options{})
		expect(t, g, resume, "warn "+rule)
		expect(t, g, resume, "")
		expect(t, g, prompt, "")

		g = newGuard(t, guard.Options{Block: true})
		expect(t, g, prompt, "deny "+rule)
		expect(t, g, prompt, "")

		// With nowhere to remember a block, it would never end.
		g = newGuard(t, guard.Options{Block: true, Memory: resume.Transcript})
		expect(t, g, prompt, "warn "+rule)
	}
}

func TestABlockWaitsForThePromptWhereAStartCannotBeStopped(t *testing.T) {
	g, log := newGuard(t, guard.Options{Block: true}), logOf(t, "claude/2.1.358-rewind-control-then-sdk-fork/88*.jsonl")
	expect(t, g, &hook.Input{Moment: hook.SessionStart, Source: "resume", Transcript: log}, "warn undone")
	expect(t, g, &hook.Input{Moment: hook.BeforePrompt, Prompt: "go on", Transcript: log}, "deny undone")
}

func TestARevertedThreadIsReadFromItsFirstFile(t *testing.T) {
	sessions := filepath.Join(t.TempDir(), "sessions")
	paths, _ := filepath.Glob(corpus + "/codex/0.177.3-goal-revert-restart/rollout-*")
	var last string
	for day, path := range paths {
		last = filepath.Join(sessions, "2026", "12", fmt.Sprint(10+day), filepath.Base(path))
		text, err := os.ReadFile(path)
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(last), 0o700), os.WriteFile(last, text, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	in := &hook.Input{Moment: hook.SessionStart, Source: "resume", Transcript: last}
	if got := in.Logs(); len(paths) < 2 || len(got) != len(paths) {
		t.Errorf("of %d files, it reads %v", len(paths), got)
	}
	expect(t, newGuard(t, guard.Options{}), in, "")
}

func TestTheBuiltInRulesThatACallCanBreakMentionIt(t *testing.T) {
	program, err := judge.Link(spec.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range program.BrokenBy(guard.CallKinds...) {
		if !builtin.Mentions(rule.ID, guard.CallKinds) {
			t.Errorf("the command would not load %s before a call", rule.ID)
		}
	}
}

// BenchmarkCall sets a hook beside a check of the same log. Both leave out the start of the process.
func BenchmarkCall(b *testing.B) {
	for _, calls := range []int{500, 100_000} {
		log := recorded(b, "0.177.3-notes-write-read", `"name":"new_context"`)
		var text strings.Builder
		for i := range calls {
			text.WriteString(log.callLine(fmt.Sprint(i), "go test ./...") + log.resultLine(fmt.Sprint(i), strings.Repeat("ok\n", 400)))
		}
		log.write(text.String())
		b.Run(fmt.Sprint("guard/", calls), func(b *testing.B) {
			g := newGuard(b, guard.Options{})
			for b.Loop() {
				expect(b, g, log.bash("next", "touch x"), "")
			}
		})
		b.Run(fmt.Sprint("check/", calls), func(b *testing.B) {
			for b.Loop() {
				if _, err := checker.CheckLogs([]string{log.path}, checker.Options{Policies: spec.Builtin()}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
