package codex

import (
	"path"

	"github.com/reentry/reentry/events"
)

// notes turns the calls of the notes tools into checkpoint events. The backend keeps only
// the newest text of a note, so whatever is read is of the newest generation.
type notes struct {
	out *output
	// saved holds the names of the notes that were saved.
	saved map[string]bool
	// window counts the switches, and generation is the window of the last save, from 1.
	window, generation int
	// switching is true from a call of new_context until the switch, and reentering from then until a checkpoint is read.
	switching, reentering bool
}

// enterWindow takes a switch of context, and returns what brought it about.
func (n *notes) enterWindow() string {
	n.reentering = true
	n.window++
	if n.switching {
		return "the model called new_context"
	}
	return "Codex started a new context window by itself"
}

func (n *notes) save(note string, result *events.Event) {
	if result.OK {
		n.saved[path.Base(note)], n.generation = true, n.window+1
	}
	n.emit(events.CheckpointSaved, note, n.window+1, result)
}

func (n *notes) read(note string, result *events.Event) {
	// A read may be of the checkpoint also where the log shows no name to compare.
	related := n.saved[path.Base(note)] || result.OK && (len(n.saved) == 0 || n.saved[path.Base("")] || note == "")
	if n.reentering && related {
		n.reentering = !result.OK
		n.emit(events.CheckpointRestored, note, n.generation, result)
	}
}

func (n *notes) emit(kind events.Kind, note string, generation int, result *events.Event) {
	event := events.Event{Kind: kind, ID: note, Turn: result.Turn, OK: result.OK, Task: n.out.thread, Generation: generation}
	if !result.OK {
		event.Detail = "the notes tool answered with an error"
	}
	n.out.emitOwn(event)
}
