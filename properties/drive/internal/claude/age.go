package claude

import (
	"bytes"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// pause is how long a prompt, a block of a reply or a tool result is made to have taken. Claude Code
// bridges a missing parent to a row at most 5 s older, which at a mock's speed hides any broken link.
const pause = 10 * time.Second

const timeLayout = "2006-01-02T15:04:05.000Z"

var timestamp = regexp.MustCompile(`"timestamp":\s*"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)"`)

// Age moves each time back by one pause for every later message that followed too closely.
// Order is kept, and attachments stay as near to their message as they really are.
func (adapter) Age(log []byte) []byte {
	hasty := hastyMessages(log)
	aged := bytes.Clone(log)
	for _, at := range timestamp.FindAllSubmatchIndex(log, -1) {
		when, err := time.Parse(timeLayout, string(log[at[2]:at[3]]))
		if err != nil {
			continue
		}
		earlier, _ := slices.BinarySearchFunc(hasty, when.Add(time.Nanosecond), time.Time.Compare)
		copy(aged[at[2]:], when.Add(-pause*time.Duration(len(hasty)-earlier)).Format(timeLayout))
	}
	return aged
}

// hastyMessages returns the times of the messages that came less than a pause after the one before, in order.
func hastyMessages(log []byte) (hasty []time.Time) {
	// Whatever is appended later must not be near the last of them either.
	times := []time.Time{time.Now().Truncate(time.Millisecond)}
	for line := range bytes.Lines(log) {
		var row struct {
			Type string    `json:"type"`
			Time time.Time `json:"timestamp"`
		}
		if json.Unmarshal(line, &row) == nil && (row.Type == "user" || row.Type == "assistant") {
			times = append(times, row.Time)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	for i := 1; i < len(times); i++ {
		if gap := times[i].Sub(times[i-1]); gap > 0 && gap < pause {
			hasty = append(hasty, times[i])
		}
	}
	return hasty
}
