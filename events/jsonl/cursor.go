package jsonl

import (
	"bytes"
	"strings"
)

// maxDepth is how deeply the values of a line may nest.
const maxDepth = 10_000

// cursor walks over JSON and checks its syntax, without decoding any of it.
// Most of a log is tool output that no rule reads, and passing over it is
// several times as fast as tokenizing it.
type cursor struct {
	text      []byte
	at, depth int
	// broken is set at the first syntax error, which also moves to the end.
	broken bool
}

func (c *cursor) fail() { c.broken, c.at = true, len(c.text) }

// peek returns the next byte that is not white space, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; b > ' ' || b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return b
		}
	}
	return 0
}

func (c *cursor) expect(b byte) {
	if c.peek() == b {
		c.at++
	} else {
		c.fail()
	}
}

// enter moves into an object or array, and reports whether it holds anything.
func (c *cursor) enter(closer byte) bool {
	c.at++
	if c.depth++; c.depth > maxDepth {
		c.fail()
		return false
	}
	return !c.leave(closer)
}

// more moves over a comma, or else out of the object or array.
func (c *cursor) more(closer byte) bool {
	if c.peek() == ',' {
		c.at++
		return true
	}
	if !c.leave(closer) {
		c.fail()
	}
	return false
}

func (c *cursor) leave(closer byte) bool {
	if c.peek() != closer {
		return false
	}
	c.at++
	c.depth--
	return true
}

// name moves over a member's name and colon, and returns the name in its quotes.
func (c *cursor) name() (quoted []byte, plain bool) {
	// Nearly every name is short, with no escapes and no white space around it.
	if rest := c.text[c.at:]; len(rest) > 2*wordSize+2 && rest[0] == '"' {
		end := 1 + firstMarked(specials(wordAt(rest, 1)))
		if end > wordSize {
			end += firstMarked(specials(wordAt(rest, end)))
		}
		if rest[end] == '"' && rest[end+1] == ':' {
			c.at += end + 2
			return rest[:end+1], true
		}
	}
	if c.peek() != '"' {
		c.fail()
		return nil, false
	}
	start := c.at
	plain = c.skipString()
	quoted = c.text[start:c.at]
	c.expect(':')
	return quoted, plain
}

// skip moves over one value, and returns it.
func (c *cursor) skip() []byte {
	first := c.peek()
	start := c.at
	switch first {
	case '"':
		c.skipString()
	case '{':
		for more := c.enter('}'); more; more = c.more('}') {
			c.name()
			c.skip()
		}
	case '[':
		for more := c.enter(']'); more; more = c.more(']') {
			c.skip()
		}
	case 'n':
		c.word("null")
	case 'f':
		c.word("false")
	case 't':
		c.word("true")
	default:
		if !c.number() {
			c.fail()
		}
	}
	return c.text[start:c.at]
}

// checkedLength is how much of a string is checked for bad escapes and control
// characters. The rest is only searched for its end, which is several times as fast.
const checkedLength = 256

// skipString reports whether the string is short and has no escapes.
func (c *cursor) skipString() (plain bool) {
	text, at := c.text, c.at+1
	checked := text[:min(at+checkedLength, len(text))]
	for plain = true; ; plain = false {
		switch at = nextSpecial(checked, at); {
		case at >= len(checked):
			c.skipToQuote(at)
			return false
		case text[at] == '"':
			c.at = at + 1
			return plain
		case at+1 < len(text) && text[at] == '\\' && shortEscapes[text[at+1]]:
			at += 2
		case at+5 < len(text) && string(text[at:at+2]) == `\u` && strings.Trim(string(text[at+2:at+6]), "0123456789abcdefABCDEF") == "":
			at += 6
		default:
			c.fail()
			return false
		}
	}
}

// skipToQuote moves over the rest of a long string, from a place outside any escape.
func (c *cursor) skipToQuote(at int) {
	for text := c.text; ; {
		length := bytes.IndexByte(text[at:], '"')
		if length < 0 {
			c.fail()
			return
		}
		at += length
		backslashes := 0
		for text[at-1-backslashes] == '\\' { // The opening quote ends this.
			backslashes++
		}
		if at++; backslashes%2 == 0 {
			c.at = at
			return
		}
		if length < closeQuotes {
			at = passEscapedQuotes(text, at)
		}
	}
}

// Where escaped quotes are this close, as in JSON within a string, a search for each
// costs more than a walk over some bytes.
const closeQuotes, walkLength = 12, 128

// passEscapedQuotes walks on from behind a quote in a string for up to walkLength bytes,
// over the quotes that follow exactly one backslash.
func passEscapedQuotes(text []byte, at int) int {
	var earlier uint64 // the backslashes of the word before
	for rest := text[at:min(at+walkLength, len(text))]; len(rest) >= wordSize; rest, at = rest[wordSize:], at+wordSize {
		word := wordAt(rest, 0)
		backslashes := equalTo('\\', word)
		afterOne, afterTwo := backslashes<<8|earlier>>56, backslashes<<16|earlier>>48
		if others := equalTo('"', word) &^ (afterOne &^ afterTwo); others != 0 {
			return at + firstMarked(others)
		}
		earlier = backslashes
	}
	return at
}

var shortEscapes = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

func (c *cursor) word(word string) {
	if end := c.at + len(word); end <= len(c.text) && string(c.text[c.at:end]) == word {
		c.at = end
	} else {
		c.fail()
	}
}

// take moves over the next byte if it is b.
func (c *cursor) take(b byte) bool {
	if c.at == len(c.text) || c.text[c.at] != b {
		return false
	}
	c.at++
	return true
}

func (c *cursor) number() bool {
	c.take('-')
	if !c.take('0') && !c.digits() || c.take('.') && !c.digits() {
		return false
	}
	if !c.take('e') && !c.take('E') {
		return true
	}
	_ = c.take('+') || c.take('-')
	return c.digits()
}

func (c *cursor) digits() bool {
	text, start, at := c.text, c.at, c.at
	for at < len(text) && text[at]-'0' < 10 {
		at++
	}
	c.at = at
	return at > start
}
