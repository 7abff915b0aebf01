// Package claude drives Claude Code through its stream-json interface.
package claude

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Host is Claude Code.
type Host struct{}

// Prepare implements agent.Host.
func (Host) Prepare(box *sandbox.Box, modelURL string) (string, error) {
	config := filepath.Join(box.Home, ".claude")
	box.Setenv(config, "CLAUDE_CONFIG_DIR")
	box.Setenv(modelURL, "ANTHROPIC_BASE_URL")
	box.Setenv("dummy-key", "ANTHROPIC_API_KEY")
	box.Setenv("1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER")
	// It takes both for a full context to start a compaction.
	box.Setenv("150000", "CLAUDE_CODE_AUTO_COMPACT_WINDOW")
	box.Setenv("50", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")
	// This turns off its socket for other sessions, which it leaves in /tmp if the box has a long path.
	box.Setenv("0", "CLAUDE_CODE_HARBOR_KITE")
	// Without a .git of its own, it logs the branch of any repository around the box.
	return filepath.Join(config, "projects"), os.Mkdir(filepath.Join(box.Project, ".git"), 0o700)
}

// Open implements agent.Host.
func (Host) Open(ctx context.Context, box *sandbox.Box, bin string, target agent.Target) (agent.Client, error) {
	c := &client{session: target.Thread}
	args := []string{
		"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
		"--model", "claude-sonnet-4-5", "--system-prompt", mock.Instructions,
		"--tools", "Glob", "--permission-mode", "dontAsk", "--setting-sources", "",
	}
	if target.Thread != "" {
		args = append(args, "--resume", target.Thread)
	}
	if target.Cursor != "" {
		args = append(args, "--resume-session-at", target.Cursor)
	}
	if target.Fork {
		args = append(args, "--fork-session")
	}
	if target.Fork || target.Thread == "" {
		c.session = newUUID()
		args = append(args, "--session-id", c.session)
	}

	var err error
	if c.process, err = box.Start(bin, args...); err != nil {
		return nil, err
	}
	if _, err := c.control(ctx, object{"subtype": "initialize"}); err != nil {
		c.process.Kill()
		return nil, err
	}
	return c, nil
}

func newUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
