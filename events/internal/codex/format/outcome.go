package format

import (
	"bytes"
	"strings"

	"github.com/reentry/reentry/events/jsonl"
)

// Outcome is how a call ended. A rollout has no flag for that, only the words that Codex gave the model.
type Outcome uint8

const (
	// Succeeded is also a command that is still running, and any answer that is not understood.
	Succeeded Outcome = iota
	// Failed is a call that ran, and may have had its effect.
	Failed
	// Refused is a call that a hook, the user or Codex itself stopped before it ran.
	Refused
)

// AbortedOutput is the result that Codex makes up for a call that has none.
const AbortedOutput = "aborted"

var (
	refusals = []string{
		"Command blocked by PreToolUse hook", "Tool call blocked by PreToolUse hook", "exec command rejected by user",
		"patch rejected", "user rejected MCP tool call", "apply_patch verification failed",
		"unsupported call", "unsupported custom tool call", "failed to parse function arguments",
	}
	failures = []string{
		"Unable to perform operation", AbortedOutput, "exec_command failed", "write_stdin failed", "execution error",
		"Script failed", "Script terminated",
	}
	// reports are the first words of the lines that the shell tools put in front of a command's output.
	reports = []string{"Chunk ID: ", "Command: ", "Wall time: ", "Exit code: "}
)

// outcomeOf reads an output as it is logged, since most are long and need no decoding.
func outcomeOf(output jsonl.Raw) Outcome {
	if output.Kind() != '"' {
		return Succeeded
	}
	text := output[1:]
	switch {
	case hasAnyPrefix(text, refusals):
		return Refused
	case hasAnyPrefix(text, failures):
		if bytes.Contains(text, []byte("CreateProcess {")) {
			return Refused
		}
		return Failed
	case hasAnyPrefix(text, reports):
		report, _, _ := bytes.Cut(text, []byte(`\nOutput:`))
		if isNonZero(report, "Process exited with code ") || isNonZero(report, "Exit code: ") || bytes.Contains(report, []byte(`\naborted by user`)) {
			return Failed
		}
	case bytes.HasPrefix(text, []byte(`{\"output\":`)):
		if isNonZero(text[max(0, len(text)-96):], `\"metadata\":{\"exit_code\":`) {
			return Failed
		}
	}
	return Succeeded
}

// claimsSuccess reports whether an output gives the exit code 0. One that has merely lost its report claims nothing.
func claimsSuccess(text string) bool {
	report, _, _ := strings.Cut(text, "\nOutput:")
	return strings.Contains(report, "Process exited with code 0") || strings.HasPrefix(report, "Exit code: 0") ||
		strings.HasPrefix(text, `{"output":`) && strings.Contains(text, `"metadata":{"exit_code":0`)
}

// isNonZero reports whether a number other than 0 follows the last label in text.
func isNonZero(text []byte, label string) bool {
	at := bytes.LastIndex(text, []byte(label))
	return at >= 0 && bytes.IndexAny(text[at+len(label):], "-123456789") == 0
}
