package main

import (
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/spec/suggest"
)

// completeWord is the hidden command that the scripts call with the words typed so far.
const completeWord = "__complete"

//go:embed completion
var scripts embed.FS

var shells = []string{"bash", "fish", "zsh"}

var completionCommand = command{
	name: "completion", args: "bash|fish|zsh", summary: "Print a shell completion script",
	words: shells,
	examples: `
source <(reentry completion bash)
reentry completion fish | source`,
	bind: func(*pflag.FlagSet) action {
		return func(args []string) (status, error) {
			if len(args) != 1 {
				return unusable, usagef("name one shell: %s", strings.Join(shells, ", "))
			}
			script, err := scripts.ReadFile("completion/" + args[0])
			if err != nil {
				return unusable, suggest.Unknown("shell", args[0], shells)
			}
			_, err = os.Stdout.Write(script)
			return holds, err
		}
	},
}

// completions returns the ways to finish the last word. With none, shells offer files.
func completions(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	before, last := words[:len(words)-1], words[len(words)-1]
	return slices.DeleteFunc(candidates(before, last), func(word string) bool { return !strings.HasPrefix(word, last) })
}

func candidates(before []string, last string) []string {
	if len(before) == 0 || before[0] == "help" {
		return commandNames()
	}
	c, err := findCommand(before[0])
	if err != nil {
		return nil
	}
	flags, _ := c.flags()
	if strings.HasPrefix(last, "-") {
		return append(flagNames(flags), "--help")
	}
	if name, isFlag := strings.CutPrefix(before[len(before)-1], "--"); isFlag {
		if f := flags.Lookup(name); f != nil && f.NoOptDefVal == "" {
			return slices.Clone(f.Annotations["values"])
		}
	}
	return slices.Clone(c.words)
}
