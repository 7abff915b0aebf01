package phrase

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// runnerCommand matches what GitHub, Azure and TeamCity obey anywhere in a line.
var runnerCommand = regexp.MustCompile(`(##[A-Za-z]*)\[`)

// Inert spells out whatever in one line of text could move a terminal's cursor,
// reorder the line, or be taken as a command by a CI runner.
func Inert(text string) string {
	var line strings.Builder
	for _, r := range text {
		if isLive(r) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return runnerCommand.ReplaceAllString(line.String(), `$1\[`)
}

func isLive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// InertLines is Inert for a message of several lines.
func InertLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = NoCommand(Inert(line))
	}
	return strings.Join(lines, "\n")
}

// NoCommand keeps a line from starting as a GitHub workflow command does.
func NoCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}
