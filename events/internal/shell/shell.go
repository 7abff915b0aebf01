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
	words, ran := make([]string, 0, 6), false
	for {
		word, rest, ok := cutWord(strings.TrimLeft(script, " \t"))
		if !ok {
			return false
		}
		if word != "" {
			words = append(words, word)
		}
		endsCommand := rest == "" || rest[0] != ' ' && rest[0] != '\t'
		if endsCommand && len(words) > 0 {
			if !CommandOnlyReads(words) {
				return false
			}
			words, ran = words[:0], true
		}
		if rest == "" {
			return ran
		}
		script = rest[1:]
	}
}

// special marks the bytes that are more than a letter of a word, outside quotes.
var special = func() (marked [256]bool) {
	for _, c := range []byte(" \t\n|&;'\"\\$`<>({#") {
		marked[c] = true
	}
	return marked
}()

// cutWord returns the word at the start of a script without its quotes, and the script from the
// blank or operator that ends it. It fails on anything that the shell would expand or redirect.
func cutWord(script string) (word, rest string, ok bool) {
	for {
		plain := 0
		for plain < len(script) && !special[script[plain]] {
			plain++
		}
		word, script = word+script[:plain], script[plain:]
		if script == "" || strings.IndexByte(" \t\n|&;", script[0]) >= 0 {
			return word, script, true
		}
		var quoted string
		quoted, script, ok = cutQuoted(script)
		if !ok || len(word) > longestWord {
			return "", "", false
		}
		word += quoted
	}
}

// longestWord bounds a word of many quoted parts, since joining those takes quadratic time.
const longestWord = 4096

// cutQuoted returns what a quote or a backslash at the start of a script covers, and the rest.
func cutQuoted(script string) (quoted, rest string, ok bool) {
	switch {
	case script[0] == '\'':
		return strings.Cut(script[1:], "'")
	case script[0] == '\\' && len(script) > 1:
		return script[1:2], script[2:], true
	case script[0] != '"':
		return "", "", false
	}
	var text strings.Builder
	for rest = script[1:]; ; rest = rest[2:] {
		at := strings.IndexAny(rest, "\"\\$`")
		if at < 0 {
			return "", "", false
		}
		text.WriteString(rest[:at])
		rest = rest[at:]
		if rest[0] != '\\' || len(rest) == 1 {
			return text.String(), rest[1:], rest[0] == '"'
		}
		text.WriteByte(rest[1])
	}
}
