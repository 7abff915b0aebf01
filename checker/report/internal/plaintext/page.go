// Package plaintext writes what a terminal shows, for every command. All of it goes through a
// page, which wraps and colours lines and makes their text inert.
package plaintext

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/reentry/reentry/checker/report/internal/phrase"
)

const pageWidth = 100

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
		return painted(phrase.Inert(text))
	}
	return painted("\x1b[" + string(s) + "m" + phrase.Inert(text) + "\x1b[0m")
}

// linef writes one line, and makes each argument of type string inert.
func (p page) linef(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = phrase.Inert(text)
		}
	}
	p.line(painted(fmt.Sprintf(format, args...)))
}

func (p page) line(text painted) {
	_, _ = fmt.Fprintln(p, phrase.NoCommand(strings.TrimRight(string(text), " ")))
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

// unpainted returns what write puts on a page without colour.
func unpainted(write func(page)) string {
	var text strings.Builder
	p := newPage(&text, false)
	write(p)
	_ = p.Flush() // A Builder cannot fail.
	return strings.TrimRight(text.String(), "\n")
}
