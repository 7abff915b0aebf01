// Package phrase words the small things that every format has: counts, places, steps and
// items. It also makes text from a log inert, which a format must do before it shows any.
package phrase

import (
	"strconv"
	"strings"
)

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

// Quoted puts a text in quotation marks, unless it is empty.
func Quoted(text string) string {
	if text == "" {
		return ""
	}
	return `"` + text + `"`
}

// Place gives "file:line", or the file if there is no line.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// FirstSentence returns the first sentence of a text, on one line.
func FirstSentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if first, _, found := strings.Cut(text, ". "); found {
		return first + "."
	}
	return text
}
