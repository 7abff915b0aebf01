package codex

import (
	"fmt"
	"time"

	"github.com/reentry/reentry/events/internal/uuidtext"
)

// uuid is a turn id in 16 bytes. The zero uuid stands for an id of another form.
type uuid [16]byte

// parseUUID accepts only what String gives back.
func parseUUID(s string) (uuid, bool) {
	id, ok := uuidtext.Parse(s)
	if !ok || id == (uuid{}) {
		return uuid{}, false
	}
	return id, true
}

func (id uuid) String() string { return uuidtext.Format(id) }

// isTimeOrdered reports whether s is a UUID of version 7, which sort by age.
func isTimeOrdered(s string) bool { return len(s) == 36 && s[14] == '7' }

// timePrefix returns how the UUIDs of version 7 begin that are made at a time.
func timePrefix(at time.Time) string {
	return fmt.Sprintf("%08x-%04x", at.UnixMilli()>>16, at.UnixMilli()&0xffff)
}
