package claude

import (
	"strconv"
	"strings"

	"github.com/reentry/reentry/events"
)

// fingerprint stands in for a text that is no longer in memory.
type fingerprint struct {
	digest uint64
	length int32
}

func fingerprintOf(text string) fingerprint {
	e := events.Event{Text: text}
	e.Measure()
	digest, _ := strconv.ParseUint(e.Digest, 16, 64) // An empty text has none.
	return fingerprint{digest, int32(e.Length)}
}

func (f fingerprint) describe(e *events.Event) {
	if f.digest != 0 {
		digits := strconv.FormatUint(f.digest, 16)
		e.Digest, e.Length = strings.Repeat("0", 16-len(digits))+digits, int(f.length)
	}
}
