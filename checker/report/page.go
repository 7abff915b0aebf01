package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const pageWidth = 100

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
		lines[i] = noCommand(Inert(line))
	}
	return strings.Join(lines, "\n")
}

// noCommand keeps a line from starting as a GitHub workflow command does.
func noCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

// painted is text that has been made inert already.
type painted string

// page writes the text format. Its first failure to write comes back from Flush.
type page struct {
	*bufio.Writer
	colour bool
}

func newPage(w io.Writer, colour bool) page { return page{bufio.NewWriter(w), colour} }

func (p page) paint(s style, text string) painted {
	if !p.colour || text == "" {
		return painted(Inert(text))
	}
	return painted("\x1b[" + string(s) + "m" + Inert(text) + "\x1b[0m")
}

// linef writes one line, and makes each argument of type string inert.
func (p page) linef(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = Inert(text)
		}
	}
	p.line(painted(fmt.Sprintf(format, args...)))
}

func (p page) line(text painted) {
	_, _ = fmt.Fprintln(p, noCommand(strings.TrimRight(string(text), " ")))
}

// wrap writes text after a lead, and indents the lines that follow as far.
func (p page) wrap(lead, text string) { p.fill(lead, strings.Fields(text)) }

// list is wrap for items, which it joins with commas and never breaks.
func (p page) list(lead string, items []string) {
	words := make([]string, len(items))
	for i, item := range items {
		if words[i] = item; i < len(items)-1 {
			words[i] += ","
		}
	}
	p.fill(lead, words)
}

// stack writes each line as it is, the first after a lead and the others below it.
func (p page) stack(lead string, lines []string) {
	for _, line := range lines {
		p.linef("%s%s", lead, line)
		lead = strings.Repeat(" ", width(lead))
	}
}

func (p page) fill(lead string, words []string) {
	p.stack(lead, breakLines(words, pageWidth-width(lead)))
}

func breakLines(words []string, columns int) []string {
	var lines []string
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func width(text string) int { return utf8.RuneCountInString(text) }

func padded(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-width(text), 0))
}

// Number groups the digits of n in threes.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return `"` + text + `"`
}
