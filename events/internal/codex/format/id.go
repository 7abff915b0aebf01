package format

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
)

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var rolloutName = regexp.MustCompile(`^rollout-(?:.*-)??(` + uuidPattern + `)(?:_(` + uuidPattern + `))?`)

// RolloutIDs returns the ids in the name of a rollout, whichever system wrote the path and
// whatever a copy added to it. Only a file that a revert started has the second.
func RolloutIDs(path string) (thread, revert string) {
	if found := rolloutName.FindStringSubmatch(path[strings.LastIndexAny(path, `/\`)+1:]); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

// IsUnique reports whether an id is a UUID, which Codex gives out only once.
func IsUnique(id string) bool { return uuid.Validate(id) == nil }

// IsTimeOrdered reports whether an id is a UUID of version 7. Those sort by age.
func IsTimeOrdered(id string) bool {
	parsed, err := uuid.Parse(id)
	return err == nil && parsed.Version() == 7
}

// TimePrefix returns how the UUIDs of version 7 begin that are made at a time.
func TimePrefix(at time.Time) string {
	return fmt.Sprintf("%08x-%04x", at.UnixMilli()>>16, at.UnixMilli()&0xffff)
}
