// Package pi drives the pi coding agent in its RPC mode.
package pi

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Host is pi.
var Host = agent.Host{
	Name: "pi", Traffic: "rpc.jsonl",
	Can: []agent.Ability{agent.Undo, agent.Steer},
	// It makes no claim to lock a session.
	Unpromised: []agent.Ability{agent.Share},
	Adapter:    agent.WithoutSettings(adapter{}),
}

//go:embed undo.js
var undoExtension []byte

const (
	models = `{"providers":{"mock":{"baseUrl":%q,"api":"anthropic-messages","apiKey":"dummy-key",
"models":[{"id":"mock-model","input":["text","image"],"contextWindow":%d,"maxTokens":8192}]}}}`
	// A compaction keeps about one short turn.
	settings = `{"compaction":{"enabled":%t,"keepRecentTokens":12},"retry":{"baseDelayMs":50,"provider":{"maxRetries":0}},"cacheWarming":"off"}`
)

type adapter struct{}

func home(box *sandbox.Box) string { return filepath.Join(box.Home, ".pi", "agent") }

func sessions(box *sandbox.Box) string { return filepath.Join(home(box), "sessions") }

func (adapter) Prepare(box *sandbox.Box, c agent.Config) (string, error) {
	box.Setenv(home(box), "PI_CODING_AGENT_DIR")
	box.Setenv("1", "PI_OFFLINE")
	window := 200_000
	if c.KeepContext {
		window = 100_000_000
	}
	return sessions(box), sandbox.Files{
		"models.json": fmt.Appendf(nil, models, c.ModelURL, window), "settings.json": fmt.Appendf(nil, settings, !c.KeepContext), "undo.js": undoExtension,
	}.Write(home(box))
}

var (
	folderField = regexp.MustCompile(`"cwd"\s*:\s*"(?:[^"\\]|\\.)*"`)
	modelFields = regexp.MustCompile(`"api":\s*"[^"]*",\s*"provider":\s*"[^"]*",\s*"model":\s*"[^"]*"`)
)

// Adopt moves the session to the box's project, since pi opens none whose folder is gone. It credits
// the replies to the mock, since pi rewords the reasoning and the call ids of any other model.
func (adapter) Adopt(box *sandbox.Box, thread sandbox.Thread) (sandbox.Files, string) {
	const id = "00000000-0000-4000-8000-000000000000"
	header, rest, _ := bytes.Cut(thread.Content(), []byte("\n"))
	folder, _ := json.Marshal(box.Project) // Any string can be written.
	header = folderField.ReplaceAllLiteral(header, append([]byte(`"cwd":`), folder...))
	rest = modelFields.ReplaceAllLiteral(rest, []byte(`"api":"anthropic-messages","provider":"mock","model":"mock-model"`))
	return sandbox.Files{"adopted/" + id + ".jsonl": fmt.Appendf(nil, "%s\n%s", header, rest)}, id
}

func (adapter) Read(_ *sandbox.Box, name string) mock.Call {
	return mock.Call{Name: "read", Arguments: object{"path": name}}
}

func (adapter) Open(ctx context.Context, box *sandbox.Box, bin string, target agent.Target) (agent.Client, error) {
	args := []string{
		"--mode", "rpc", "--provider", "mock", "--model", "mock-model", "--system-prompt", mock.Instructions, "--tools", "read",
		// It would look for instructions and skills in every folder above the box.
		"--no-context-files", "--no-skills", "--extension", filepath.Join(home(box), "undo.js"),
	}
	if target.Thread != "" {
		logs, err := sandbox.Logs(sessions(box))
		if err != nil {
			return nil, err
		}
		// Given a path with no file, pi would start a new session there.
		file, stored := logs.Threads()[target.Thread]
		if !stored {
			return nil, &agent.Refusal{Message: "the session has no file"}
		}
		flag := "--session"
		if target.Fork {
			flag = "--fork"
		}
		args = append(args, flag, filepath.Join(sessions(box), file))
	}
	process, err := box.Start(bin, args...)
	if err != nil {
		return nil, err
	}
	c := &client{process: process, session: target.Thread}
	state, err := c.call(ctx, object{"type": "get_state"})
	if target.Thread != "" {
		err = refusalAtExit(process, err)
	}
	if target.Thread == "" || target.Fork {
		c.session = state.SessionID
	}
	return c, err
}

func (adapter) AsksForSummary(system, _ string) bool {
	return strings.Contains(system, "summarization assistant")
}

func (adapter) Sort(item mock.Item) []mock.Item {
	starts := func(prefix string) bool { return strings.HasPrefix(item.Text, prefix) }
	switch {
	case item.Kind == events.Instruction:
		return nil
	case item.Kind == events.Result:
		item.MadeUp = item.Text == "No result provided"
	case item.Kind == events.Prompt && (starts("The conversation history before this point was compacted") || starts("The following is a summary of a branch")):
		item.Kind = events.Summary
	}
	return []mock.Item{item}
}
