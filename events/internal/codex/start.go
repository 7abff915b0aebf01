package codex

import "github.com/reentry/reentry/events"

// Kinds that one sort of log cannot show.
var (
	neverSeen   = []events.Kind{events.ActionCompleted}
	onlyTraffic = []events.Kind{events.ThreadLoaded, events.ProcessExited}
	// onlyRequests needs the client's side of the traffic.
	onlyRequests = []events.Kind{
		events.UndoAcknowledged, events.UndoRefused,
		events.InputAccepted, events.InputDelivered, events.InputWithdrawn, events.InputDropped,
	}
	onlyRollouts = []events.Kind{
		events.UndoStored, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed, events.HistoryRestored,
		events.SourceRetains, events.CheckpointSaved, events.CheckpointRestored, events.ContextSwitched,
		events.ContextReverted, events.ToolUnpaired, events.ReferenceChecked, events.LogAppended,
	}
)

// start emits the thread's first event, which says what its logs cannot show.
func (t *thread) start(forkedFrom string) {
	unseen := append([]events.Kind(nil), neverSeen...)
	if len(t.traffic.steps) == 0 {
		unseen = append(unseen, onlyTraffic...)
	}
	if !t.traffic.hasRequests {
		unseen = append(unseen, onlyRequests...)
	}
	if !t.traffic.hasRequests && !t.rolloutShowsGoals() {
		unseen = append(unseen, events.WorkScheduled)
	}
	if !t.hasRollout {
		unseen = append(unseen, onlyRollouts...)
	}
	if !t.hasRollout && !t.traffic.hasRequests {
		unseen = append(unseen, events.PromptUndone)
	}
	attrs := map[string]any{"host": "codex"}
	if t.version != "" {
		attrs["version"] = string(t.version)
	}
	t.emit(events.Event{Kind: events.ThreadStarted, Task: t.id, Unseen: unseen, Attrs: attrs})
	if forkedFrom != "" {
		t.emit(events.Event{Kind: events.ThreadForked, Ref: forkedFrom})
	}
}
