// Package codex drives `codex app-server` over JSON-RPC.
package codex

import (
	"bytes"
	"context"
	_ "embed"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"text/template"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/spec/suggest"
)

//go:embed config.toml
var configText string

var config = template.Must(template.New("config").Parse(configText))

// Host is Codex.
var Host = agent.Host{
	Name: "codex", Brand: "codex-cli", Traffic: "rpc.jsonl",
	Can: []agent.Ability{agent.Undo, agent.Steer, agent.Share, agent.Inject, agent.Migrate, agent.RollOver},
	Adapter: func(settings agent.Settings) (agent.Adapter, error) {
		if settings.Storage != "" && !slices.Contains(Storages, settings.Storage) {
			return nil, suggest.Unknown("storage", settings.Storage, Storages)
		}
		return adapter{Settings: settings}, nil
	},
}

// Storages are the modes in which Codex can keep a thread.
var Storages = []string{"legacy", "paginated"}

type adapter struct {
	agent.Settings
	dialect
}

func (h adapter) Prepare(box *sandbox.Box, c agent.Config) (string, error) {
	home := filepath.Join(box.Home, ".codex")
	box.Setenv(home, "CODEX_HOME")
	box.Setenv("dummy", "MOCK_KEY")
	var text bytes.Buffer
	values := object{
		"URL": c.ModelURL, "AccountURL": c.AccountURL, "KeepContext": c.KeepContext,
		"CompactPrompt": compactPrompt, "Remote": h.RemoteCompaction || h.Rollover, "Rollover": h.Rollover,
	}
	if err := config.Execute(&text, values); err != nil {
		return "", err
	}
	files := sandbox.Files{"config.toml": text.Bytes(), "AGENTS.md": []byte(agent.ProjectRules)}
	if h.Rollover {
		files["auth.json"] = dummyLogin()
	}
	return filepath.Join(home, "sessions"), files.Write(home)
}

var rolloutName = regexp.MustCompile(`^rollout-(\d{4})-(\d\d)-(\d\d)T`)

// providerKey is where a log names its model provider. Codex refuses a thread whose provider is not
// configured, so Adopt hides the key under another of the same length, which keeps byte offsets right.
var providerKey = regexp.MustCompile(`"model_provider"(\s*:)`)

// Adopt takes every log, since a thread may start with a part of any other.
func (adapter) Adopt(_ *sandbox.Box, thread sandbox.Thread) (sandbox.Files, string) {
	placed := sandbox.Files{}
	for file, content := range thread.Logs {
		name := path.Base(file)
		if file != thread.Own && name == path.Base(thread.Own) {
			continue
		}
		if file == thread.Own && (sandbox.ThreadOf(name) != thread.ID || !rolloutName.MatchString(name)) {
			name = "rollout-2000-01-01T00-00-00-" + thread.ID + ".jsonl"
			if thread.Logs.Threads()[thread.ID] != "" {
				// Of the files of a thread, Codex goes on in the one with the greatest id.
				name = "rollout-2100-01-01T00-00-00-" + thread.ID + "_ffffffff-ffff-7fff-bfff-ffffffffffff.jsonl"
			}
		}
		// A backup beside a log has no place among them.
		if date := rolloutName.FindStringSubmatch(name); date != nil && sandbox.ThreadOf(name) != "" {
			placed[path.Join(date[1], date[2], date[3], name)] = providerKey.ReplaceAll(content, []byte(`"unused_setting"$1`))
		}
	}
	return placed, thread.ID
}

func (adapter) Read(box *sandbox.Box, name string) mock.Call {
	if path.Ext(name) == ".png" {
		return mock.Call{Name: "view_image", Arguments: object{"path": filepath.Join(box.Project, name)}}
	}
	return mock.Call{Name: "exec_command", Arguments: object{"cmd": "cat " + name}}
}

func (h adapter) Open(ctx context.Context, box *sandbox.Box, bin string, target agent.Target) (agent.Client, error) {
	process, err := box.Start(bin, "app-server")
	if err != nil {
		return nil, err
	}
	c := &client{connection: connection{process: process}}
	if err := c.initialize(ctx); err != nil {
		return nil, err
	}

	method, params := "thread/resume", object{"threadId": target.Thread}
	switch {
	case target.Fork:
		method = "thread/fork"
	case target.Thread == "":
		method, params = "thread/start", object{}
		if h.Storage != "" {
			params["historyMode"] = h.Storage
		}
	}
	// A thread from elsewhere names a folder and a provider of its own.
	params["baseInstructions"], params["cwd"], params["modelProvider"] = mock.Instructions, box.Project, "mock"
	opened, err := c.call(ctx, method, params)
	if err != nil {
		process.Kill()
		return nil, err
	}
	c.thread, c.paginated = opened.Thread.ID, opened.Thread.HistoryMode == "paginated"
	// A build with one kind of storage ignores the choice.
	if target.Thread == "" && h.Storage != "" && c.paginated != (h.Storage == "paginated") {
		return nil, process.Errorf("has no %s storage", h.Storage)
	}
	return c, nil
}

func (adapter) Migrate(ctx context.Context, box *sandbox.Box, bin string) error {
	_, err := box.Output(ctx, bin, "migrate-rollouts", "--apply")
	return err
}
