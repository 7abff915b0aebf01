package codex

import (
	"bytes"
	"strings"

	"github.com/reentry/reentry/events/jsonl"
)

var (
	// recoveryNamespaces hold the tools with which a model carries work across a switch.
	recoveryNamespaces = setOf("notes", "history")
	readingTools       = setOf("new_context", "get_context_remaining", "update_plan", "get_goal", "view_image",
		"read_file", "list_dir", "grep_files", "wait", "wait_agent", "list_agents", "request_user_input",
		"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource")
	readingCommands    = setOf("cat", "head", "tail", "ls", "pwd", "wc", "nl", "grep", "rg", "stat")
	readingGitCommands = setOf("status", "log", "diff", "show")
)

// hasEffect reports whether a call may change something. When in doubt, it may.
func hasEffect(namespace, name string, arguments jsonl.Raw) bool {
	if name != "exec_command" && name != "shell_command" {
		return !recoveryNamespaces[namespace] && !readingTools[name]
	}
	if startsWithOtherProgram(arguments) {
		return true
	}
	var shell struct {
		Cmd     string `json:"cmd"`
		Command string `json:"command"`
	}
	return jsonl.Raw(arguments.Text()).Decode(&shell) != nil || !onlyReads(shell.Cmd+shell.Command)
}

// startsWithOtherProgram spares most commands the decoding, since their first word decides.
func startsWithOtherProgram(arguments jsonl.Raw) bool {
	for _, opening := range []string{`"{\"cmd\":\"`, `"{\"command\":\"`} {
		if script, ok := bytes.CutPrefix(arguments, []byte(opening)); ok {
			program, _, _ := bytes.Cut(script, []byte(" "))
			return len(program) > 0 && !bytes.ContainsAny(program, `\|&;`) && !readingCommands[string(program)] && string(program) != "git"
		}
	}
	return false
}

// onlyReads accepts pipes and lists of a few well-known commands, and nothing cleverer.
func onlyReads(script string) bool {
	if strings.ContainsAny(script, ">`$(") || strings.Contains(script, "--output") || strings.Contains(script, "--pre") {
		return false
	}
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == '|' || r == '&' || r == ';' || r == '\n' }) {
		program, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
		subcommand, _, _ := strings.Cut(rest, " ")
		if !readingCommands[program] && (program != "git" || !readingGitCommands[subcommand]) {
			return false
		}
	}
	return script != ""
}
