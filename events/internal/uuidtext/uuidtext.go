// Package uuidtext converts between the usual 36 characters of a UUID and its 16
// bytes, which is how readers hold millions of ids.
package uuidtext

import "encoding/hex"

// Parse accepts only what Format gives back.
func Parse[T string | []byte](text T) (id [16]byte, ok bool) {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return id, false
	}
	var invalid byte
	for i, at := range [16]int{0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34} {
		high, low := nibbles[text[at]], nibbles[text[at+1]]
		id[i] = high<<4 | low
		invalid |= high | low
	}
	return id, invalid < 16
}

// nibbles maps lower-case hex digits to their values, and all else to 0xff.
var nibbles = func() (table [256]byte) {
	for i := range table {
		table[i] = 0xff
	}
	for value, digit := range "0123456789abcdef" {
		table[digit] = byte(value)
	}
	return table
}()

// Format returns the id in lower case, with its four hyphens.
func Format(id [16]byte) string {
	text := make([]byte, 0, 36)
	for _, part := range [][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		text = append(hex.AppendEncode(text, part), '-')
	}
	return string(hex.AppendEncode(text, id[10:]))
}
