package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/reentry/reentry/events/internal/shell"
	"github.com/reentry/reentry/events/jsonl"
)

// Purpose is the part that a tool plays in carrying work from one context or turn to the next.
type Purpose uint8

// The purposes. Most tools have none.
const (
	NoPurpose Purpose = iota
	SavesNote
	ReadsNote
	SwitchesContext
	CreatesGoal
	UpdatesGoal
	// TasksAgent starts a subagent, or gives one more work.
	TasksAgent
)

var purposes = map[string]Purpose{
	"notes.write_file": SavesNote, "notes.append_to_file": SavesNote, "notes.read_file": ReadsNote,
	"new_context": SwitchesContext,
	"create_goal": CreatesGoal, "goals.create_goal": CreatesGoal, "update_goal": UpdatesGoal, "goals.update_goal": UpdatesGoal,
}

// PurposeOf takes a tool's name, after its namespace and a dot if it has one.
func PurposeOf(tool string) Purpose {
	switch tool[strings.LastIndexByte(tool, '.')+1:] {
	case "spawn_agent", "followup_task", "send_input":
		return TasksAgent
	}
	return purposes[tool]
}

// NotePath returns the note that the arguments of a notes tool name. The real service may
// encrypt them, and then it is "".
func NotePath(arguments string) string {
	var note struct {
		Path string `json:"path"`
	}
	decodeText(arguments, &note)
	return note.Path
}

// Goal is what a goal tool answers.
type Goal struct {
	Objective string `json:"objective"`
	Status    string `json:"status"`
}

// GoalIn returns the goal in the output of a goal tool. A call that failed answers in prose, and has none.
func GoalIn(output string) (goal Goal, found bool) {
	var answer struct {
		Goal Goal `json:"goal"`
	}
	found = decodeText(output, &answer)
	return answer.Goal, found
}

var (
	// recoveryNamespaces hold the tools with which a model carries work across a switch.
	recoveryNamespaces = []string{"notes.", "history."}
	// readingTools are those of Codex's own that only look, wait or ask.
	readingTools = []string{
		"new_context", "get_context_remaining", "update_plan", "get_goal", "view_image", "read_file", "list_dir", "grep_files",
		"wait", "wait_agent", "wait_for_environment", "list_agents", "list_agent_models", "request_user_input",
		"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "list_available_plugins_to_install",
		"tool_search", "clock.sleep", "clock.curr_time",
	}
	shellTools = []string{"exec_command", "shell_command", "shell", "local_shell_call"}
)

// HasEffect reports whether a call may change something. When in doubt, it may.
func HasEffect(tool, arguments string) bool {
	if !takesCommand(tool) {
		return !isReadingTool(tool)
	}
	var call struct {
		Cmd     string    `json:"cmd"`
		Command jsonl.Raw `json:"command"`
		Chars   string    `json:"chars"`
	}
	var words []string
	switch {
	case !decodeText(arguments, &call):
		return true
	case tool == "write_stdin":
		return call.Chars != "" // With nothing to type, it polls a running command.
	case call.Command.Kind() == '[':
		return call.Command.Decode(&words) != nil || !shell.CommandOnlyReads(words)
	}
	return !shell.OnlyReads(call.Cmd + call.Command.Text())
}

func takesCommand(tool string) bool {
	return tool == "write_stdin" || slices.Contains(shellTools, tool)
}

func isReadingTool(tool string) bool {
	name := tool[strings.LastIndexByte(tool, '.')+1:]
	return hasAnyPrefix(tool, recoveryNamespaces) || slices.Contains(readingTools, tool) || slices.Contains(readingTools, name)
}

// hasEffect is HasEffect for arguments as they are logged. It spares most of them the
// decoding, since the tool or the first word of the command decides.
func hasEffect(tool string, arguments jsonl.Raw) bool {
	if !takesCommand(tool) {
		return HasEffect(tool, "")
	}
	for _, opening := range []string{`"{\"cmd\":`, `"{\"command\":`} {
		rest, found := bytes.CutPrefix(arguments, []byte(opening))
		rest, isString := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(`\"`))
		if !found || !isString {
			continue
		}
		start, rest, _ := bytes.Cut(rest, []byte(`\`))
		if bytes.HasPrefix(rest, []byte(`"`)) {
			return !shell.OnlyReads(string(start)) // The script has nothing escaped.
		}
		program, _, whole := bytes.Cut(start, []byte(" "))
		if whole && len(program) > 0 && !bytes.ContainsAny(program, `|&;/'`) && !shell.MayRead(program) {
			return true
		}
	}
	return HasEffect(tool, Text(arguments))
}
