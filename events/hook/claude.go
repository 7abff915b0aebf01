package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
	"github.com/reentry/reentry/events/jsonl"
)

type claudeHost struct{}

func (claudeHost) stopsAtStart() bool { return false }

func (claudeHost) call(in *Input, _ []string) events.Event {
	return events.Event{Name: in.Tool, Text: string(in.Arguments), Effect: claude.Effect(in.Tool, in.Arguments)}
}

// logs adds the sessions that a fork was copied from, which alone show what had been undone.
func (claudeHost) logs(in *Input) []string {
	if in.Agent != "" && !strings.HasPrefix(filepath.Base(in.Transcript), "agent-") {
		return []string{filepath.Join(strings.TrimSuffix(in.Transcript, ".jsonl"), "subagents", "agent-"+filepath.Base(in.Agent)+".jsonl")}
	}
	paths := []string{in.Transcript}
	for {
		source := filepath.Join(filepath.Dir(in.Transcript), filepath.Base(forkSource(paths[len(paths)-1]))+".jsonl")
		_, err := os.Stat(source)
		if err != nil || slices.Contains(paths, source) {
			return paths
		}
		paths = append(paths, source)
	}
}

// forkSource returns the session that a transcript's first row was written in.
func forkSource(path string) (session string) {
	type origin struct {
		Session string `json:"sessionId"`
	}
	type row struct {
		origin
		UUID       jsonl.Raw `json:"uuid"`
		ForkedFrom origin    `json:"forkedFrom"`
	}
	scanHead(path, func(r *row) bool {
		session = cmp.Or(r.ForkedFrom.Session, r.Session)
		return r.UUID == nil
	})
	return session
}
