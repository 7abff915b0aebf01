// Package running helps to judge the log of an agent that is still at work.
package running

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// Thread passes on the events of one thread, but holds back its latest restart. A
// reader ends each thread with what a restart would do now, and that has not happened.
// Only a later event shows that a restart was a real one.
type Thread struct {
	// Next takes the events, and must not keep them.
	Next func(*events.Event)

	restart []events.Event
}

// Take passes an event on, or holds it back.
func (t *Thread) Take(event *events.Event) {
	switch event.Kind {
	case events.HistoryRestored, events.TurnStarted, events.PromptRecorded, events.ReplyRecorded, events.ItemRecorded, events.ToolCall,
		events.ToolResult, events.PromptUndone, events.ContextCompacted, events.ContextSwitched, events.CheckpointSaved, events.CheckpointRestored:
		t.Restart()
	}
	if event.Kind == events.HistoryRestored || len(t.restart) > 0 {
		t.restart = append(t.restart, *event)
	} else {
		t.Next(event)
	}
}

// Restart passes on the restart that is held back.
func (t *Thread) Restart() {
	for i := range t.restart {
		t.Next(&t.restart[i])
	}
	t.restart = t.restart[:0]
}

// AtRest reports whether the restart that is held back rests on no step that its host
// may have stored only half of, such as a rewind or a compaction.
func (t *Thread) AtRest() bool {
	return !slices.ContainsFunc(t.restart, func(e events.Event) bool { return strings.Contains(e.Detail, logfile.Unfinished) })
}
