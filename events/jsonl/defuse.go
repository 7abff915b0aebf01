package jsonl

import (
	"bytes"
	"fmt"
	"regexp"
)

// live matches what JSON leaves as it is, but a terminal or a CI runner would act on.
var live = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]|##[A-Za-z]*\[`)

// Defuse returns JSON of the same value that is safe to print.
func Defuse(text []byte) []byte {
	if !bytes.ContainsFunc(text, func(r rune) bool { return r == '#' || r >= 0x7f }) {
		return text
	}
	return live.ReplaceAllFunc(text, func(match []byte) []byte {
		runes := bytes.Runes(match)
		return fmt.Appendf(nil, `\u%04x%s`, runes[0], string(runes[1:]))
	})
}
