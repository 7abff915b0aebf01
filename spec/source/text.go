package source

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Text is a scalar, or part of one, that knows where each of its characters
// stands in the file.
type Text struct {
	node       Node
	whole      string
	start, end int
}

// Text returns a scalar as String does, with its positions.
func (n Node) Text() Text {
	whole := n.String()
	if n.Tag() == "!!bool" {
		whole = strings.ToLower(whole) // YAML has True and TRUE too, and CEL does not.
	}
	return Text{node: n, whole: whole, end: len(whole)}
}

func (t Text) String() string { return t.whole[t.start:t.end] }

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	t.start, t.end = t.start+start, t.start+end
	return t
}

// Refused reports whether the node was there but could not be read as text,
// which is a mistake recorded already.
func (t Text) Refused() bool {
	return t.node.Present() && (t.node.yaml.Kind != yaml.ScalarNode || t.node.startsWithTag())
}

// At returns the position of the first visible character at or after a byte
// offset. Quoting and folding only add characters and change white space, so
// it matches the visible characters against the source one by one.
func (t Text) At(offset int) Position {
	at := t.node.Position
	if t.whole == "" {
		return at
	}
	switch style := t.node.yaml.Style; {
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at.Line, at.Column = at.Line+1, 1
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		at.Column++
	}
	wanted := visible(t.whole)
	skip := len(visible(t.whole[:t.start+offset]))
	wanted = wanted[:min(skip+1, len(wanted))]
	for ; at.Line <= len(at.file.lines) && len(wanted) > 0; at.Line, at.Column = at.Line+1, 1 {
		for _, r := range at.file.from(at) {
			if r == wanted[0] {
				if wanted = wanted[1:]; len(wanted) == 0 {
					return at
				}
			}
			at.Column++
		}
	}
	return t.node.Position
}

func visible(text string) []rune {
	return []rune(strings.Join(strings.FieldsFunc(text, unicode.IsSpace), ""))
}

// from returns the rest of the line at a position.
func (f *File) from(at Position) string {
	if at.Line < 1 || at.Line > len(f.lines) {
		return ""
	}
	line, column := f.lines[at.Line-1], 1
	for offset := range line {
		if column == at.Column {
			return line[offset:]
		}
		column++
	}
	return ""
}
