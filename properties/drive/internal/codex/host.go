// Package codex drives `codex app-server` over JSON-RPC.
package codex

import (
	"bytes"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"text/template"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

//go:embed config.toml
var configText string

var config = template.Must(template.New("config").Parse(configText))

// Host is Codex.
type Host struct {
	// Storage is the history mode of new threads. Empty leaves it to the build.
	Storage string
	// RemoteCompaction has the model's API compact, as OpenAI's does.
	RemoteCompaction bool
}

// Prepare implements agent.Host.
func (h Host) Prepare(box *sandbox.Box, modelURL string) (string, error) {
	home := filepath.Join(box.Home, ".codex")
	box.Setenv(home, "CODEX_HOME")
	box.Setenv("dummy", "MOCK_KEY")
	var text bytes.Buffer
	if err := config.Execute(&text, object{"URL": modelURL, "CompactPrompt": mock.CompactPrompt, "Remote": h.RemoteCompaction}); err != nil {
		return "", err
	}
	if err := os.Mkdir(home, 0o700); err != nil {
		return "", err
	}
	return filepath.Join(home, "sessions"), os.WriteFile(filepath.Join(home, "config.toml"), text.Bytes(), 0o600)
}

// Open implements agent.Host.
func (h Host) Open(ctx context.Context, box *sandbox.Box, bin string, target agent.Target) (agent.Client, error) {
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
		method, params = "thread/start", object{"cwd": box.Project}
		if h.Storage != "" {
			params["historyMode"] = h.Storage
		}
	}
	params["baseInstructions"] = mock.Instructions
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

// Migrate implements agent.Migrator.
func (Host) Migrate(ctx context.Context, box *sandbox.Box, bin string) error {
	_, err := box.Output(ctx, bin, "migrate-rollouts", "--apply")
	return err
}
