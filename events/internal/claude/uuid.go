package claude

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/reentry/reentry/events/jsonl"
)

// uuid identifies a row in 16 bytes. A name in any other form than the usual
// 36 characters is hashed. The zero value is no row.
type uuid [16]byte

func uuidOf(name string) uuid {
	id, _ := parseUUID([]byte(name))
	return id
}

// rawUUID reads a JSON string; null or nothing gives the zero value.
func rawUUID(value jsonl.Raw) (id uuid, usual bool) {
	if value.Kind() != '"' {
		return uuid{}, true
	}
	return parseUUID(value[1 : len(value)-1])
}

func parseUUID(name []byte) (id uuid, usual bool) {
	if len(name) == 0 {
		return id, true
	}
	if len(name) == 36 && name[8] == '-' && name[13] == '-' && name[18] == '-' && name[23] == '-' {
		var invalid byte
		for i, at := range [16]int{0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34} {
			high, low := nibbles[name[at]], nibbles[name[at+1]]
			id[i] = high<<4 | low
			invalid |= high | low
		}
		if invalid < 16 {
			return id, true
		}
	}
	sum := sha256.Sum256(name)
	return uuid(sum[:16]), false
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

func (id uuid) isZero() bool { return id == uuid{} }

func (id uuid) String() string {
	text := make([]byte, 0, 36)
	for _, part := range [][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		text = append(hex.AppendEncode(text, part), '-')
	}
	return string(hex.AppendEncode(text, id[10:]))
}
