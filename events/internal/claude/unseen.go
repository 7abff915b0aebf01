package claude

import "github.com/reentry/reentry/events"

// unseenIn returns the kinds that a thread's logs cannot show, given which of
// them there are.
func unseenIn(transcript, stream, cursors bool) []events.Kind {
	unseen := []events.Kind{events.ViewKept, events.ViewDropped, events.WorkScheduled, events.ActionCompleted}
	if !transcript {
		unseen = append(unseen,
			events.PromptRecorded, events.PromptUndone, events.UndoStored, events.HistoryEntered, events.HistoryLeft,
			events.HistoryRestored, events.SourceRetains, events.InputAccepted, events.ToolUnpaired, events.LogAppended)
	}
	if !stream {
		unseen = append(unseen, events.UndoAcknowledged)
	}
	if !stream && !cursors {
		unseen = append(unseen, events.CursorChecked)
	}
	return unseen
}
