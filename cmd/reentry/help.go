package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

// version is set by the linker in a release build.
var version string

func release() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func overview() string {
	var text strings.Builder
	text.WriteString(`reentry checks that a coding agent's conversation survives undo, trim, compaction,
rollover, fork, crash and restart.

Usage: reentry COMMAND [FLAGS] [ARGUMENTS]

Commands:
`)
	for _, c := range commands() {
		fmt.Fprintf(&text, "  %-11s %s\n", c.name, c.summary)
	}
	text.WriteString(`
Examples:
  reentry check ~/.codex/sessions ~/.claude/projects
  reentry restore rollout.jsonl
  reentry verify trim.design.yaml

Exit status: 0 holds, 1 violated, 2 wrong usage or unusable input, 3 inconclusive.
Run 'reentry COMMAND --help' for a command's flags, and 'reentry --version' for the release.
`)
	return text.String()
}

func (c command) help(flags *pflag.FlagSet) string {
	text := fmt.Sprintf("%s.\n\nUsage: reentry %s [FLAGS] %s\n", c.summary, c.name, c.args)
	if c.about != "" {
		text += "\n" + strings.TrimSpace(c.about) + "\n"
	}
	if flags.HasFlags() {
		text += "\nFlags:\n" + strings.ReplaceAll(flags.FlagUsagesWrapped(110), "[=true|false]", "             ")
	}
	return text + "\nExamples:\n  " + strings.ReplaceAll(strings.TrimSpace(c.examples), "\n", "\n  ") + "\n"
}
