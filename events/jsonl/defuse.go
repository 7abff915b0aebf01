package jsonl

import (
	"fmt"
	"regexp"
	"unicode/utf8"
)

// live matches, at the start of a text, what JSON leaves as it is but a terminal or a CI runner would act on.
var live = regexp.MustCompile(`^(?:[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]|##[A-Za-z]*\[)`)

// Defuse returns JSON of the same value that is safe to print.
func Defuse(text []byte) []byte {
	var safe []byte
	copied := 0
	for at, b := range text {
		if b != '#' && b < 0x7f || !utf8.RuneStart(b) || !live.Match(text[at:]) {
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		safe, copied = fmt.Appendf(append(safe, text[copied:at]...), `\u%04x`, r), at+size
	}
	if safe == nil {
		return text
	}
	return append(safe, text[copied:]...)
}
