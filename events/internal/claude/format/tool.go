package format

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/shell"
	"github.com/reentry/reentry/events/jsonl"
)

// readOnlyTools are those that Claude Code itself marks as read-only, under all the names
// that they have had. Agent is left out: Claude Code marks it so only because it asks
// again for each call that the subagent makes.
var readOnlyTools = []string{
	"Read", "Glob", "Grep", "LS", "LSP", "NotebookRead", "WebFetch", "WebSearch", "ToolSearch", "TodoRead",
	"BashOutput", "AgentOutputTool", "TaskOutput", "TaskGet", "TaskList", "CronList",
	"AskUserQuestion", "SendUserMessage", "EnterPlanMode", "StructuredOutput",
	"ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool",
}

// Effect reports whether a call of a tool with these JSON arguments may change something.
func Effect(name string, arguments jsonl.Raw) bool {
	var given struct {
		Command jsonl.Raw `json:"command"`
		Action  jsonl.Raw `json:"action"`
		Value   jsonl.Raw `json:"value"`
	}
	switch name {
	case "Bash":
		return arguments.Decode(&given) != nil || given.Command.Kind() != '"' || !shell.OnlyReads(given.Command.Text())
	case "Config":
		return arguments.Decode(&given) != nil || len(given.Value) > 0
	case "RemoteTrigger":
		return arguments.Decode(&given) != nil || !isAny(given.Action, "list", "get")
	}
	return !slices.Contains(readOnlyTools, name)
}

// Event returns the reply.recorded, tool.call or tool.result event of a block, without
// its text. For any other block the event has no kind.
func (b *Block) Event(fromModel bool) (e events.Event) {
	switch {
	case Is(b.Type, "text") && fromModel:
		e.Kind = events.ReplyRecorded
	case Is(b.Type, "tool_use"):
		e.Kind, e.ID, e.Name = events.ToolCall, b.ID.Text(), b.Name.Text()
		e.Effect = Effect(e.Name, b.Input)
	case Is(b.Type, "tool_result"):
		e.Kind, e.ID, e.OK = events.ToolResult, b.ToolUseID.Text(), !IsTrue(b.IsError)
	}
	return e
}

// maxDenial is longer than any denial. It spares the decoding of a failed command's output.
const maxDenial = 8 << 10

// Denies reports whether a result says that its call of a tool never ran, because a rule,
// a hook or the user did not let it. kind is the toolDenialKind of its row, if it has one.
func (b *Block) Denies(tool string, kind jsonl.Raw) bool {
	if !IsTrue(b.IsError) || len(b.Content) > maxDenial {
		return false
	}
	text := b.Words()
	if hasPrefix(text, "The user doesn't want to proceed with this tool use") {
		// Claude Code says the same of a call that was interrupted as it ran, so only a tool that takes no time is sure.
		return strings.Contains(text, "the user said:") || slices.Contains([]string{"Edit", "MultiEdit", "Write", "NotebookEdit", "ExitPlanMode"}, tool)
	}
	return isAny(kind, "permission-rule", "user-rejected") && !hasPrefix(text, "[Request interrupted") ||
		hasPrefix(text, "Permission to use ", "Permission for this ", "Claude requested permissions to ", "PreToolUse:", "Hook PreToolUse:",
			"The user doesn't want to take this action", "This command requires approval")
}
