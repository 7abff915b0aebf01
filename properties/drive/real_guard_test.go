package drive

import (
	"bytes"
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
	"github.com/reentry/reentry/events/jsonl"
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

func newGuarded(t *testing.T, host agent.Host, version string, settings agent.Settings, file string, flags ...string) *guarded {
	t.Helper()
	g := &guarded{t: t, bin: realAgents(t)(host.Name, version), adapter: must(host.Adapter(settings))}
	g.Stage = must(stage.New(g.adapter, stage.Options{Patience: 2 * time.Minute}))
	t.Cleanup(func() { g.check(g.Close()) })
	hooks := must(exec.CommandContext(t.Context(), "reentry", append([]string{"guard", "--print-config", host.Name}, flags...)...).Output())
	g.check(os.WriteFile(filepath.Join(g.Box.Home, file), hooks, 0o600))
	return g
}

func (g *guarded) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *guarded) open(target agent.Target) agent.Client {
	return must(g.adapter.Open(g.t.Context(), g.Box, g.bin, target))
}

func (g *guarded) turn(client agent.Client, moves ...mock.Move) {
	g.prompts++
	text := fmt.Sprintf("Do step number %d of the task.", g.prompts)
	g.Model.Play(mock.Script{Prompt: text, Moves: moves})
	must(client.Prompt(g.t.Context(), agent.Text(text)))
	must(client.Wait(g.t.Context()))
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
	server := must(g.Box.Start(g.bin, "app-server"))
	defer server.Kill()
	g.check(server.Send(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "reentry", "version": "1"}}}))
	g.check(server.Send(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{g.Box.Project}}}))
	path := filepath.Join(g.Box.Home, ".codex", "config.toml")
	config := must(os.ReadFile(path))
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
	g.turn(g.open(agent.Target{}), mock.Move{Calls: newContext.Calls}, save, newContext, touch("first"), touch("again", "beside"), read, touch("after"))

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
	report := must(checker.CheckLogs([]string{g.LogFolder}, checker.Options{
		Policies: spec.Builtin(), FailOn: checker.Warning, Require: []string{"checkpoint-before-switch", "reenter-before-resume"},
	}))
	if report.Verdict != checker.Pass {
		t.Errorf("a check of the log gives %+v %v", report.Findings, report.Doubts)
	}
}

func TestRealAgentsUnderGuardWarnOfAnUndonePromptThatComesBack(t *testing.T) {
	g := newGuarded(t, claude.Host, "2.1.358", agent.Settings{}, ".claude/settings.json")
	first := g.open(agent.Target{})
	thread := first.Thread()
	g.turn(first)
	g.turn(first, mock.Move{Overflow: true})
	g.turn(first) // It compacts first, and keeps its prompt beside the summary.
	g.check(first.Process().Stop(t.Context()))

	// A rewind to the summary takes that prompt away, but only until the next resume.
	rewound := g.open(agent.Target{Thread: thread, Cursor: g.summaryRow()})
	g.turn(rewound)
	g.check(rewound.Process().Stop(t.Context()))
	warnings := func() int { return strings.Count(string(g.Box.Journal()), "was undone, but") }
	if warnings() > 0 {
		t.Error("the guard warned while the rewind held")
	}

	resumed := g.open(agent.Target{Thread: thread})
	g.turn(resumed)
	requests := g.Model.Requests()
	if !slices.ContainsFunc(requests[len(requests)-1].Context, func(item mock.Item) bool {
		return item.Kind == events.Prompt && strings.Contains(item.Text, "step number 3")
	}) {
		t.Fatal("the undone prompt did not come back, so there was nothing to warn of")
	}
	once := warnings()
	g.turn(resumed)
	if once == 0 || warnings() != once {
		t.Errorf("the client has had %d warnings after the resume, and %d after one more prompt", once, warnings())
	}
}

func (g *guarded) summaryRow() string {
	for _, log := range must(g.Logs()) {
		for line := range bytes.Lines(log) {
			var row struct {
				UUID      string `json:"uuid"`
				IsSummary bool   `json:"isCompactSummary"`
			}
			if jsonl.Raw(line).Decode(&row) == nil && row.IsSummary {
				return row.UUID
			}
		}
	}
	g.t.Fatal("the session was not compacted")
	return ""
}
