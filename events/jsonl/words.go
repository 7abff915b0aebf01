package jsonl

import (
	"encoding/binary"
	"math/bits"
)

// These look at eight bytes of text at once, and mark a byte by its high bit.

const (
	wordSize       = 8
	ones, highBits = 0x0101010101010101, 0x8080808080808080
)

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+wordSize]) }

// firstMarked returns the place of the first marked byte, or wordSize.
func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// equalTo marks the bytes that are b.
func equalTo(b byte, word uint64) uint64 {
	const lowBits = ^uint64(highBits)
	differing := word ^ ones*uint64(b)
	return ^((differing&lowBits + lowBits) | differing) & highBits
}

// specials marks the first quote, backslash or control character, and may mark any byte after it.
func specials(word uint64) uint64 {
	// Each subtraction sets the high bit of the first byte that is below what it takes away.
	// Flipping one bit makes a quote the byte next above the control characters.
	return (((word ^ ones*2) - ones*'!') | ((word ^ ones*'\\') - ones)) &^ word & highBits
}

// nextSpecial finds the next quote, backslash or control character.
func nextSpecial(text []byte, at int) int {
	for ; at+wordSize <= len(text); at += wordSize {
		if found := specials(wordAt(text, at)); found != 0 {
			return at + firstMarked(found)
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}
