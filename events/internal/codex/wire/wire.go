// Package wire decodes the values that rollouts and app-server messages share.
package wire

import (
	"encoding/hex"
	"regexp"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Text returns the text of a message's content or a call's output: a string, or a list
// of parts. Parts are joined, and the tags around images left out, as compaction does.
func Text(content jsonl.Raw) string {
	if content.Kind() != '[' {
		return content.Text()
	}
	var parts []struct {
		Text jsonl.Raw `json:"text"`
	}
	_ = content.Decode(&parts) // Parts of an unknown shape hold no text.
	texts := make([]string, 0, len(parts))
	for _, part := range parts {
		if text := part.Text.Text(); text != "" && !isImageTag(text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func isImageTag(text string) bool {
	return text == "<image>" || text == "</image>" ||
		strings.HasPrefix(text, "<image name=") && strings.IndexByte(text, '>') == len(text)-1
}

// Time returns the time in an RFC 3339 string, or the zero time.
func Time(value jsonl.Raw) time.Time {
	var t time.Time
	if t.UnmarshalJSON(value) != nil {
		return time.Time{}
	}
	return t
}

const uuid = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var rolloutName = regexp.MustCompile(`^rollout-(?:.*-)??(` + uuid + `)(?:_(` + uuid + `))?`)

// RolloutIDs returns the ids in the name of a rollout, whichever system wrote the path and
// whatever a copy added to it. Only a file that a revert started has the second.
func RolloutIDs(path string) (thread, revert string) {
	if found := rolloutName.FindStringSubmatch(path[strings.LastIndexAny(path, `/\`)+1:]); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

// Print stands in for a text that is not kept.
type Print struct {
	digest [8]byte
	length int32
}

// PrintOf measures text as an event does.
func PrintOf(text string) Print {
	event := events.Event{Text: text}
	event.Measure()
	p := Print{length: int32(event.Length)}
	_, _ = hex.Decode(p.digest[:], []byte(event.Digest)) // Measure wrote it as hex.
	return p
}

// Digest returns the digest that an event with the text has.
func (p Print) Digest() string {
	if p == (Print{}) {
		return ""
	}
	return hex.EncodeToString(p.digest[:])
}

// Length returns the length that an event with the text has.
func (p Print) Length() int { return int(p.length) }
