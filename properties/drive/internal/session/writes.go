package session

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

const (
	// quiet is how long the logs must stay as they are to count as written.
	quiet = 200 * time.Millisecond
	// A host that needs more than this many quiet periods is taken as it is.
	mostQuiets = 15
)

// awaitWrites gives the host time to write what it has in hand. Hosts write a
// moment behind, and what a kill takes from that moment could not be replayed.
func (s *Session) awaitWrites() error {
	before, err := s.Logs()
	for i := 0; err == nil && i < mostQuiets; i++ {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-time.After(quiet):
		}
		var now sandbox.Files
		now, err = s.Logs()
		if before.Equal(now) && s.holdsLastPrompt(now) {
			break
		}
		before = now
	}
	if err != nil {
		return fmt.Errorf("cannot read the agent's logs: %w", err)
	}
	return nil
}

// holdsLastPrompt says whether the newest prompt that the model got is in the logs.
func (s *Session) holdsLastPrompt(logs sandbox.Files) bool {
	for _, r := range slices.Backward(s.Model.Requests()) {
		if r.Kind == mock.Turn && len(r.Prompts) > 0 {
			text := []byte(mock.PromptText(r.Prompts[len(r.Prompts)-1]))
			return slices.ContainsFunc(slices.Collect(maps.Values(logs)), func(log []byte) bool { return bytes.Contains(log, text) })
		}
	}
	return true
}
