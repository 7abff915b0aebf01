package codex

import (
	"encoding/hex"
	"fmt"
	"time"
)

// uuid is a turn id in 16 bytes. The zero uuid stands for an id of another form.
type uuid [16]byte

// parseUUID accepts only what String gives back.
func parseUUID(s string) (uuid, bool) {
	var id uuid
	if len(s) != 36 {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(s[:8]+s[9:13]+s[14:18]+s[19:23]+s[24:]))
	if err != nil || id == (uuid{}) || id.String() != s {
		return uuid{}, false
	}
	return id, true
}

func (id uuid) String() string {
	text := make([]byte, 0, 37)
	for _, group := range [][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
		text = append(hex.AppendEncode(text, group), '-')
	}
	return string(text[:36])
}

// isTimeOrdered reports whether s is a UUID of version 7, which sort by age.
func isTimeOrdered(s string) bool { return len(s) == 36 && s[14] == '7' }

// timePrefix returns how the UUIDs of version 7 begin that are made at a time.
func timePrefix(at time.Time) string {
	return fmt.Sprintf("%08x-%04x", at.UnixMilli()>>16, at.UnixMilli()&0xffff)
}
