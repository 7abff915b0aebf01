package source

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/reentry/reentry/spec/suggest"
)

// Position is a place in a File. Lines and columns count characters from 1.
type Position struct {
	file         *File
	Line, Column int
}

// FileName returns the name of the file that the position is in.
func (p Position) FileName() string { return p.file.Name }

// Errorf returns an error at p without recording it, for use after loading.
func (p Position) Errorf(format string, args ...any) *Error {
	return &Error{Position: p, Message: fmt.Sprintf(format, args...)}
}

// Failf records a mistake at p.
func (p Position) Failf(format string, args ...any) *Error {
	err := p.Errorf(format, args...)
	p.file.errors = append(p.file.errors, err)
	return err
}

// Unknown records that name is not one of the known names for what.
func (p Position) Unknown(what, name string, known []string) *Error {
	return p.Failf("unknown %s %q", what, name).WithHint(suggest.Hint(name, known))
}

// Error is a mistake at a position.
type Error struct {
	Position
	Message string
	Hint    string
	// Cause is set where a caller may need to tell this failure from others.
	Cause error
}

func (e *Error) Unwrap() error { return e.Cause }

// WithHint sets what to try instead, and returns e.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Error gives file:line:column, the message, the source line and the hint.
func (e *Error) Error() string {
	text := fmt.Sprintf("%s:%d:%d: %s", e.file.Name, e.Line, e.Column, e.Message)
	if e.Line >= 1 && e.Line <= len(e.file.lines) {
		const margin = 100
		line := []rune(strings.Map(printable, e.file.lines[e.Line-1]))
		column := min(max(e.Column-1, 0), len(line))
		start, end := max(column-margin, 0), min(column+margin, len(line))
		text += fmt.Sprintf("\n%5d | %s\n      | %*s", e.Line, string(line[start:end]), column-start+1, "^")
	}
	if e.Hint != "" {
		text += "\n      = " + e.Hint
	}
	return text
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
