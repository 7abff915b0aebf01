package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
)

// tools follows calls to their results, and the notes that some of them write and read.
type tools struct {
	open map[string]call
	// notes holds the names of the notes that were saved.
	notes map[string]bool
	// window counts the switches, and generation is the window of the last save, from 1.
	window, generation int
	// reentering is true from a switch until a checkpoint is read.
	reentering bool
	// switching is true from a call of new_context until the switch.
	switching bool
	// goal is the call that made the active goal.
	goal string
}

type call struct {
	name, note string
	// preserved is true if the last compaction kept the call.
	preserved bool
}

func (r *rollout) call(p *payload) {
	id, c := p.CallID.Text(), call{name: cmp.Or(p.Name.Text(), p.Type)}
	if namespace := p.Namespace.Text(); namespace != "" {
		c.name = namespace + "." + c.name
	}
	if strings.HasPrefix(c.name, "notes.") {
		var arguments struct {
			Path string `json:"path"`
		}
		_ = jsonl.Raw(p.Arguments.Text()).Decode(&arguments) // The real service may encrypt them.
		c.note = arguments.Path
	}
	r.tools.open[id] = c
	r.tools.switching = r.tools.switching || c.name == "new_context"
	event := events.Event{Kind: events.ToolCall, ID: id, Turn: r.open.name, Process: r.open.process, Name: c.name, Effect: p.effect}
	if r.options.Text {
		event.Text = cmp.Or(p.Arguments.Text(), p.Input.Text())
	}
	r.emitOwn(event)
}

func (r *rollout) result(p *payload) {
	id := p.CallID.Text()
	if id == "" {
		return // Codex hands a goal to the model as a result with no call.
	}
	c := r.tools.open[id]
	delete(r.tools.open, id)
	event := events.Event{Kind: events.ToolResult, ID: id, Turn: r.open.name, Process: r.open.process, Name: c.name, OK: true}
	if c.preserved {
		event.Reason = "preserved"
	}
	isNote := strings.HasPrefix(c.name, "notes.")
	if isNote {
		event.OK = !isFailure(wire.Text(p.Output))
	}
	r.emitOwn(event)
	switch goalTool := strings.TrimPrefix(c.name, "goals."); {
	case isNote:
		r.useNote(c, event.OK)
	case goalTool == "create_goal" || goalTool == "update_goal":
		r.takeGoalResult(id, goalTool, wire.Text(p.Output))
	}
}

// isFailure reads the answer of a notes tool, which has no flag for success.
func isFailure(output string) bool {
	for _, prefix := range []string{"Unable to perform operation", "unsupported call", "failed to parse function arguments", "aborted"} {
		if strings.HasPrefix(output, prefix) {
			return true
		}
	}
	return false
}

// useNote turns a call of a notes tool into a checkpoint event. The backend keeps only
// the newest text of a note, so whatever is read is of the newest generation.
func (r *rollout) useNote(c call, ok bool) {
	event := events.Event{ID: c.note, Turn: r.open.name, OK: ok, Task: r.id}
	if !ok {
		event.Detail = "the notes tool answered with an error"
	}
	notes := r.tools.notes
	switch c.name {
	case "notes.write_file", "notes.append_to_file":
		event.Kind, event.Generation = events.CheckpointSaved, r.tools.window+1
		if ok {
			notes[path.Base(c.note)], r.tools.generation = true, event.Generation
		}
	case "notes.read_file":
		// A read may be of the checkpoint also where the log shows no name to compare.
		related := notes[path.Base(c.note)] || ok && (len(notes) == 0 || notes[path.Base("")] || c.note == "")
		if !r.tools.reentering || !related {
			return
		}
		event.Kind, event.Generation = events.CheckpointRestored, r.tools.generation
		r.tools.reentering = !ok
	default:
		return
	}
	r.emitOwn(event)
}

// checkPairs looks at the calls and results that a compaction kept.
func (r *rollout) checkPairs(replacement []payload) {
	for id, c := range r.tools.open {
		c.preserved = false
		r.tools.open[id] = c
	}
	calls, results := map[string]bool{}, map[string]bool{}
	for i := range replacement {
		if item := &replacement[i]; item.isCall() {
			calls[item.CallID.Text()] = true
		} else if item.isResult() {
			results[item.CallID.Text()] = true
		}
	}
	for i := range replacement {
		item := &replacement[i]
		id := item.CallID.Text()
		if id == "" || calls[id] == results[id] {
			continue
		}
		if c, running := r.tools.open[id]; running && calls[id] {
			c.preserved = true
			r.tools.open[id] = c
			continue
		}
		r.emitOwn(events.Event{
			Kind: events.ToolUnpaired, ID: id, Name: item.Name.Text(),
			Detail: "the history that a compaction left holds only one of the two",
		})
	}
}
