package drive

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/claude"
	"github.com/reentry/reentry/properties/drive/internal/codex"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/drive/internal/stage"
	"github.com/reentry/reentry/spec"
)

// guarded is a real agent with the hooks that `reentry guard` prints for it.
type guarded struct {
	*stage.Stage
	t       *testing.T
	adapter agent.Adapter
	bin     string
	prompts int
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newGuarded(t *testing.T, host agent.Host, version string, settings agent.Settings, file string, flags ...string) *guarded {
	t.Helper()
	g := &guarded{t: t, bin: realAgents(t)(host.Name, version), adapter: orPanic(host.Adapter(settings))}
	g.Stage = orPanic(stage.New(g.adapter, stage.Options{Patience: 2 * time.Minute}))
	t.Cleanup(func() { g.check(g.Close()) })
	hooks := orPanic(exec.CommandContext(t.Context(), "reentry", append([]string{"guard", "--print-config", host.Name}, flags...)...).Output())
	g.check(os.WriteFile(filepath.Join(g.Box.Home, file), hooks, 0o600))
	return g
}

func (g *guarded) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *guarded) open(thread string) agent.Client {
	return orPanic(g.adapter.Open(g.t.Context(), g.Box, g.bin, agent.Target{Thread: thread}))
}

func (g *guarded) turn(client agent.Client, moves ...mock.Move) (id string) {
	g.prompts++
	text := fmt.Sprintf("Do step number %d of the task.", g.prompts)
	g.Model.Play(mock.Script{Prompt: text, Moves: moves})
	id = orPanic(client.Prompt(g.t.Context(), agent.Text(text)))
	orPanic(client.Wait(g.t.Context()))
	return id
}

// trust takes the step that the guard describes for a Codex without its terminal UI.
func (g *guarded) trust() {
	type object = map[string]any
	type answer struct {
		ID     int `json:"id"`
		Result struct {
			Data []struct {
				Hooks []struct {
					Key  string `json:"key"`
					Hash string `json:"currentHash"`
				} `json:"hooks"`
			} `json:"data"`
		} `json:"result"`
	}
	server := orPanic(g.Box.Start(g.bin, "app-server"))
	defer server.Kill()
	g.check(server.Send(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "reentry", "version": "1"}}}))
	g.check(server.Send(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{g.Box.Project}}}))
	path := filepath.Join(g.Box.Home, ".codex", "config.toml")
	config := orPanic(os.ReadFile(path))
	g.check(sandbox.Await(g.t.Context(), server, "the list of hooks", func(a *answer) bool {
		for _, folder := range a.Result.Data {
			for _, hook := range folder.Hooks {
				config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.Hash)
			}
		}
		return a.ID == 2
	}))
	g.check(os.WriteFile(path, config, 0o600))
}

func TestRealAgentsUnderGuardReenterBeforeTheyAct(t *testing.T) {
	g := newGuarded(t, codex.Host, "0.177.3", agent.Settings{Rollover: true}, ".codex/hooks.json")
	g.trust()
	touch := func(names ...string) (move mock.Move) {
		for _, name := range names {
			move.Calls = append(move.Calls, mock.Call{Name: "exec_command", Arguments: map[string]any{"cmd": "touch " + name}})
		}
		return move
	}
	rollover := g.adapter.(agent.Roller).RollOver()
	save, newContext, read := rollover[0], rollover[1], rollover[2]
	g.turn(g.open(""), mock.Move{Calls: newContext.Calls}, save, newContext, touch("first"), touch("again", "beside"), read, touch("after"))

	for name, want := range map[string]bool{"first": false, "again": false, "beside": false, "after": true} {
		if _, err := os.Stat(filepath.Join(g.Box.Project, name)); (err == nil) != want {
			t.Errorf("the command %q should have run: %t", name, want)
		}
	}
	for _, advice := range []string{"First save a checkpoint", "First read the checkpoint"} {
		if !slices.ContainsFunc(g.Model.Requests(), func(r mock.Request) bool { return strings.Contains(string(r.Body), advice) }) {
			t.Errorf("the model was never told %q", advice)
		}
	}
	report := orPanic(checker.CheckLogs([]string{g.LogFolder}, checker.Options{
		Policies: spec.Builtin(), FailOn: checker.Warning, Require: []string{"checkpoint-before-switch", "reenter-before-resume"},
	}))
	if report.Verdict != checker.Pass {
		t.Errorf("a check of the log gives %+v %v", report.Findings, report.Doubts)
	}
}

func TestRealAgentsUnderGuardWarnOfAnUndonePromptThatComesBack(t *testing.T) {
	g := newGuarded(t, claude.Host, "2.1.358", agent.Settings{}, ".claude/settings.json")
	client := g.open("")
	g.turn(client)
	undone := g.turn(client)
	g.Model.Play(mock.Script{})
	g.check(client.Compact(t.Context()))
	orPanic(client.Wait(t.Context()))
	g.check(client.Undo(t.Context(), []string{undone}))
	g.turn(client)
	warnings := func() int { return strings.Count(string(g.Box.Journal()), "was undone, but") }
	client.Process().Kill()
	before := warnings()

	resumed := g.open(client.Thread())
	g.turn(resumed)
	requests := g.Model.Requests()
	if !slices.ContainsFunc(requests[len(requests)-1].Context, func(item mock.Item) bool {
		return item.Kind == events.Prompt && strings.Contains(item.Text, "step number 2")
	}) {
		t.Fatal("the undone prompt did not come back, so there was nothing to warn of")
	}
	once := warnings()
	g.turn(resumed)
	if once == before || warnings() != once {
		t.Errorf("the client has had %d warnings before the resume, %d after it, and %d after one more prompt", before, once, warnings())
	}
}
