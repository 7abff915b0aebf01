// Package shell tells the commands that only read from those that may change something.
package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// readingPrograms are those that Codex itself runs without asking, because they only read.
// Each says whether it does so with the given arguments.
var readingPrograms = map[string]func(arguments []string) bool{
	"base64": without("-o", "--output"),
	"find":   without("-exec", "-ok", "-delete", "-fls", "-fprint"),
	"rg":     without("--pre", "--hostname-bin", "--search-zip", "-z"),
	"sed": func(a []string) bool {
		return len(a) >= 2 && len(a) <= 3 && a[0] == "-n" && printsLines.MatchString(a[1])
	},
	// Its second file is one to write.
	"uniq": func(a []string) bool {
		return len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return len(word) > 1 && word[0] == '-' })) < 2
	},
	"git": gitOnlyReads,
}

func init() {
	for program := range strings.FieldsSeq("cat cd cut echo expr false grep head id ls nl numfmt paste pwd rev seq stat tac tail tr true uname wc which whoami") {
		readingPrograms[program] = without()
	}
	for _, shell := range []string{"sh", "bash", "zsh"} {
		readingPrograms[shell] = func(a []string) bool { return len(a) == 2 && (a[0] == "-c" || a[0] == "-lc") && OnlyReads(a[1]) }
	}
}

var printsLines = regexp.MustCompile(`^(\d+,)?\d+p$`)

func without(options ...string) func([]string) bool {
	return func(arguments []string) bool {
		return !slices.ContainsFunc(arguments, func(argument string) bool {
			return slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(argument, option) })
		})
	}
}

func gitOnlyReads(arguments []string) bool {
	if len(arguments) > 2 && arguments[0] == "-C" {
		arguments = arguments[2:]
	}
	if len(arguments) == 0 {
		return false
	}
	if arguments[0] == "branch" {
		listing := []string{"--list", "-l", "--show-current", "-a", "--all", "-r", "--remotes", "-v", "-vv", "--verbose"}
		return !slices.ContainsFunc(arguments[1:], func(argument string) bool { return !slices.Contains(listing, argument) })
	}
	return slices.Contains([]string{"status", "log", "diff", "show"}, arguments[0]) &&
		without("--output", "--ext-diff", "--textconv", "--exec")(arguments)
}

// CommandOnlyReads is OnlyReads for one command that is split into words already.
func CommandOnlyReads(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program := words[0]
	if folder, name := path.Split(program); strings.HasPrefix(folder, "/") && strings.HasSuffix(folder, "/bin/") {
		program = name
	}
	onlyReads := readingPrograms[program]
	return onlyReads != nil && onlyReads(words[1:])
}

// MayRead reports whether a script that starts with a program can be one that only reads.
func MayRead(program []byte) bool { return readingPrograms[string(program)] != nil }

// OnlyReads accepts pipes and lists of reading commands, and nothing cleverer: no
// expansion, subshell, comment or redirection.
func OnlyReads(script string) bool {
	words, word := make([]string, 0, 16), make([]byte, 0, 256)
	var quote byte
	script += "\n"
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == quote && c != 0:
			quote = 0
		case quote == '\'':
			word = append(word, c)
		case c == '$' || c == '`' || quote == 0 && strings.IndexByte("<>({#", c) >= 0:
			return false
		case c == '\\':
			i++
			word = append(word, script[i])
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 || strings.IndexByte(" \t\n|&;", c) < 0:
			word = append(word, c)
		default:
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
			if c != ' ' && c != '\t' && len(words) > 0 {
				if !CommandOnlyReads(words) {
					return false
				}
				words = words[:0]
			}
		}
	}
	return quote == 0 && len(word) == 0 && strings.TrimSpace(script) != ""
}
