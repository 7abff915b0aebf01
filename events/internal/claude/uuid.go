package claude

import (
	"crypto/sha256"

	"github.com/reentry/reentry/events/internal/uuidtext"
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
	if id, ok := uuidtext.Parse(name); ok {
		return id, true
	}
	sum := sha256.Sum256(name)
	return uuid(sum[:16]), false
}

func (id uuid) isZero() bool { return id == uuid{} }

func (id uuid) String() string { return uuidtext.Format(id) }
