// Package claude drives Claude Code through its stream-json interface.
package claude

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Host is Claude Code.
var Host = agent.Host{
	Name: "claude", Brand: "Claude Code", Traffic: "stream.jsonl", LazyForks: true,
	Can: []agent.Ability{agent.Cursors, agent.Delegate},
	// Its undo is a request that the SDK does not publish, and it makes no claim to lock a session.
	Unpromised: []agent.Ability{agent.Undo, agent.Share},
	Adapter:    agent.WithoutSettings(adapter{}),
}

type adapter struct{ dialect }

func (adapter) Prepare(box *sandbox.Box, c agent.Config) (string, error) {
	config := filepath.Join(box.Home, ".claude")
	box.Setenv(config, "CLAUDE_CONFIG_DIR")
	box.Setenv(c.ModelURL, "ANTHROPIC_BASE_URL")
	box.Setenv("claude-sonnet-4-5", "ANTHROPIC_MODEL")
	box.Setenv("dummy-key", "ANTHROPIC_API_KEY")
	box.Setenv("1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER")
	if c.KeepContext {
		box.Setenv("1", "DISABLE_AUTO_COMPACT")
		box.Setenv("100000000", "CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE")
	} else {
		// It takes both for a full context to start a compaction.
		box.Setenv("150000", "CLAUDE_CODE_AUTO_COMPACT_WINDOW")
		box.Setenv("50", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")
	}
	// A subagent then ends within the call that started it.
	box.Setenv("1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS")
	// This turns off its socket for other sessions, which it leaves in /tmp if the box has a long path.
	box.Setenv("0", "CLAUDE_CODE_HARBOR_KITE")
	// Without a .git of its own, it logs the branch of any repository around the box.
	if err := os.MkdirAll(filepath.Join(box.Project, ".git"), 0o700); err != nil {
		return "", err
	}
	// These are the user's instructions, since it would look for a project's in every folder above the box too.
	return filepath.Join(config, "projects"), sandbox.Files{"CLAUDE.md": []byte(agent.ProjectRules)}.Write(config)
}

var (
	notInSlug  = regexp.MustCompile(`[^a-zA-Z0-9]`)
	modelField = regexp.MustCompile(`"model":\s*"(claude-[^"\\]+)"`)
)

// Adopt takes only the session's own file, which is all that a resume reads.
func (adapter) Adopt(box *sandbox.Box, thread sandbox.Thread) (sandbox.Files, string) {
	// Reasoning is sent only to the model that wrote it.
	if models := modelField.FindAllSubmatch(thread.Content(), -1); models != nil {
		box.Setenv(string(models[len(models)-1][1]), "ANTHROPIC_MODEL")
	}
	id := thread.ID
	if sandbox.ThreadOf(id+".jsonl") != id {
		id = newUUID()
	}
	return sandbox.Files{notInSlug.ReplaceAllString(box.Project, "-") + "/" + id + ".jsonl": thread.Content()}, id
}

func (adapter) Read(box *sandbox.Box, name string) mock.Call {
	return mock.Call{Name: "Read", Arguments: object{"file_path": filepath.Join(box.Project, name)}}
}

func (adapter) Delegate() []mock.Move {
	arguments := object{"description": "Look around", "prompt": mock.Errand, "subagent_type": "general-purpose"}
	return []mock.Move{{Calls: []mock.Call{{Name: "Agent", Arguments: arguments}}}}
}

func (adapter) Open(ctx context.Context, box *sandbox.Box, bin string, target agent.Target) (agent.Client, error) {
	c := &client{session: target.Thread}
	args := []string{
		"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
		"--system-prompt", mock.Instructions,
		"--tools", "Read,Agent", "--permission-mode", "dontAsk", "--setting-sources", "user",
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
