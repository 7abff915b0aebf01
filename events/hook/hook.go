// Package hook speaks with the hooks of Codex and Claude Code. It reads what a hook
// is told, finds the logs of that session, words what is about to happen as events,
// and writes an answer in the host's terms. It judges nothing.
package hook

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Moment is the name that both hosts give to a point at which a hook runs.
type Moment string

// The moments at which there is something to judge.
const (
	SessionStart Moment = "SessionStart"
	BeforePrompt Moment = "UserPromptSubmit"
	BeforeCall   Moment = "PreToolUse"
)

// Input is what a host tells a hook.
type Input struct {
	Moment  Moment `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Transcript is empty for a thread that keeps no log.
	Transcript string `json:"transcript_path"`
	Folder     string `json:"cwd"`
	// Agent names a subagent of Claude Code, and Turn the turn of Codex.
	Agent string `json:"agent_id"`
	Turn  string `json:"turn_id"`

	// Source says why a session starts.
	Source string `json:"source"`
	Prompt string `json:"prompt"`

	Tool      string    `json:"tool_name"`
	Arguments jsonl.Raw `json:"tool_input"`
	Call      string    `json:"tool_use_id"`
}

// Read reads a hook's input. After an error, the Input holds as much as was understood.
func Read(r io.Reader) (*Input, error) {
	in := &Input{}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), jsonl.MaxLine))
	if err == nil {
		err = jsonl.Raw(text).Decode(in)
	}
	switch {
	case err != nil:
		return in, fmt.Errorf("standard input is not the JSON of a hook: %w", err)
	case in.Moment == "":
		return in, errors.New(`standard input has no "hook_event_name"; for events, use --stream`)
	case in.Moment == BeforeCall && in.Tool == "":
		return in, errors.New(`the hook's input has no "tool_name"`)
	}
	return in, nil
}

// host is what differs between the two.
type host interface {
	// logs returns the session's own log, and then any that it starts in.
	logs(in *Input) []string
	// call words a tool call as the log would. Known are the tools that the log has named so far, the latest last.
	call(in *Input, known []string) events.Event
	// stopsAtStart reports whether a hook can stop a session as it starts.
	stopsAtStart() bool
}

func (in *Input) host() host {
	if in.Turn != "" || in.Transcript == "" || strings.HasPrefix(filepath.Base(in.Transcript), "rollout-") {
		return codexHost{}
	}
	return claudeHost{}
}

// Logs returns the files that hold the session: its own first, which may not exist
// yet. It returns none for a thread that keeps no log.
func (in *Input) Logs() []string {
	if in.Transcript == "" {
		return nil
	}
	return in.host().logs(in)
}

// InSubagent reports whether the hook runs in a subagent of Claude Code.
func (in *Input) InSubagent() bool {
	return in.Agent != "" || strings.HasPrefix(filepath.Base(in.Transcript), "agent-")
}

// Resumes reports whether a session starts with a history that was loaded from storage.
func (in *Input) Resumes() bool {
	return in.Moment == SessionStart && (in.Source == "resume" || in.Source == "fork")
}

// CallEvent returns the call that is about to run, under the name and with the
// arguments that the log will give it. Known are the tools that the log has named so far, the latest last.
func (in *Input) CallEvent(known []string) events.Event {
	event := in.host().call(in, known)
	event.Kind, event.ID, event.Turn = events.ToolCall, in.Call, in.Turn
	return event
}
