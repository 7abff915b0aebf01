package format

import (
	"github.com/reentry/reentry/events"
)

// readOnlyTools are the built-in tools that change nothing. Any other may.
var readOnlyTools = map[string]bool{
	"Read": true, "Glob": true, "Grep": true, "LS": true, "LSP": true, "NotebookRead": true,
	"WebFetch": true, "WebSearch": true, "ToolSearch": true, "TodoRead": true, "BashOutput": true,
	"TaskOutput": true, "TaskGet": true, "TaskList": true, "AskUserQuestion": true,
	"ListMcpResourcesTool": true, "ReadMcpResourceTool": true,
}

// Effect reports whether a call of a tool with these JSON arguments may change something.
func Effect(name string, _ []byte) bool { return !readOnlyTools[name] }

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
		if b.isDenial() {
			e.Reason = Denied
		}
	}
	return e
}

// Denied is the reason of a result whose call never ran.
const Denied = "denied"

// isDenial reports whether a result says that its call never ran.
func (b *Block) isDenial() bool {
	return IsTrue(b.IsError) && StartsWith(b.Content, "Permission to use ")
}
