package jsonl

import (
	"bytes"
	"encoding/binary"
	"math/bits"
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
	default:
		if !c.word("null") && !c.word("false") && !c.word("true") && !c.number() {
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

func (c *cursor) skipToQuote(at int) {
	for {
		length := bytes.IndexByte(c.text[at:], '"')
		if length < 0 {
			c.fail()
			return
		}
		backslashes := 0
		for backslashes < length && c.text[at+length-1-backslashes] == '\\' {
			backslashes++
		}
		if at += length + 1; backslashes%2 == 0 {
			c.at = at
			return
		}
		if length < closeQuotes {
			at = passEscapes(c.text, at)
		}
	}
}

// Where escaped quotes are this close, as in JSON within a string, a search for each
// costs more than a walk over some bytes.
const closeQuotes, walkLength = 8, 128

// passEscapes walks on in a string, and stops at its end or soon after walkLength bytes, outside any escape.
func passEscapes(text []byte, at int) int {
	for end := min(at+walkLength, len(text)-1); at < end && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

var shortEscapes = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// nextSpecial finds the next quote, backslash or control character.
func nextSpecial(text []byte, at int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		// Each subtraction sets the high bit of the first byte that is below what it takes away.
		found := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & highBits
		if found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

func (c *cursor) word(word string) bool {
	end := c.at + len(word)
	if end > len(c.text) || string(c.text[c.at:end]) != word {
		return false
	}
	c.at = end
	return true
}

func (c *cursor) number() bool {
	c.word("-")
	if !c.word("0") && !c.digits() || c.word(".") && !c.digits() {
		return false
	}
	if !c.word("e") && !c.word("E") {
		return true
	}
	_ = c.word("+") || c.word("-")
	return c.digits()
}

func (c *cursor) digits() bool {
	start := c.at
	for c.at < len(c.text) && c.text[c.at]-'0' < 10 {
		c.at++
	}
	return c.at > start
}
