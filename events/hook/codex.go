package hook

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex"
)

const (
	// codexScript is the tool that runs JavaScript, which may call other tools.
	codexScript = "exec"
	codexSwitch = "new_context"
)

// Consequences returns what a call is sure to bring about, besides its result.
func Consequences(call *events.Event) []events.Event {
	if call.Name != codexSwitch {
		return nil
	}
	return []events.Event{{
		Kind: events.ContextSwitched, Thread: call.Thread, Task: call.Thread, Turn: call.Turn, Time: call.Time, File: call.File, Line: call.Line,
	}}
}

type codexHost struct{}

func (codexHost) stopsAtStart() bool { return true }

func (codexHost) call(in *Input, known []string) events.Event {
	name, text := loggedName(in.Tool, known), string(in.Arguments)
	var shell struct {
		Command *string `json:"command"`
	}
	_ = in.Arguments.Decode(&shell) // Other tools have other arguments.
	switch {
	case shell.Command == nil:
	case name == "apply_patch":
		text = *shell.Command
	case name == "exec_command":
		renamed, _ := json.Marshal(map[string]string{"cmd": *shell.Command}) // Decoding has made the text valid.
		text = string(renamed)
	}
	return events.Event{Name: name, Text: text, Effect: codex.Effect(name, []byte(text))}
}

// namespaced matches the name that a hook gives a tool of a namespace, which lacks the log's dot.
var namespaced = regexp.MustCompile(`^(?:(notes|history|goals|clock|codex_app)\.?(.+)|(mcp__.+?)__(.+))$`)

// loggedName returns the name that a rollout has for a tool.
func loggedName(tool string, known []string) string {
	for _, name := range slices.Backward(known) {
		isShell := tool == "Bash" && (name == "exec_command" || name == "shell_command")
		if isShell || strings.Replace(name, ".", "", 1) == tool || strings.Replace(name, ".", "__", 1) == tool {
			return name
		}
	}
	if tool == "Bash" {
		return "exec_command"
	}
	return namespaced.ReplaceAllString(tool, "$1$3.$2$4")
}

// rollout is what the name of a file says. Ids sort by time, and a revert starts a file with a new one.
type rollout struct{ path, thread, id string }

var rolloutName = regexp.MustCompile(`^rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_([0-9a-f-]{36}))?\.jsonl(?:\.zst)?$`)

func rolloutAt(path string) rollout {
	ids := rolloutName.FindStringSubmatch(filepath.Base(path))
	if ids == nil {
		return rollout{path: path}
	}
	return rollout{path, ids[1], cmp.Or(ids[2], ids[1])}
}

// sources returns the threads and rollouts that a rollout builds on.
func (r rollout) sources() (ids []string) {
	type head struct {
		Payload struct {
			ForkedFrom string `json:"forked_from_id"`
			Base       struct {
				ID string `json:"thread_id"`
			} `json:"history_base"`
		} `json:"payload"`
	}
	scanHead(r.path, func(h *head) bool {
		ids = []string{h.Payload.ForkedFrom, h.Payload.Base.ID}
		return false
	})
	if r.id != r.thread {
		ids = append(ids, r.thread)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// logs adds the files that a reverted or forked thread starts in. They are found by
// their names, since a sessions folder can hold gigabytes.
func (codexHost) logs(in *Input) []string {
	own := rolloutAt(in.Transcript)
	paths, wanted := []string{own.path}, own.sources()
	if len(wanted) == 0 {
		return paths
	}
	others := rolloutsAround(own.path)
	for len(wanted) > 0 {
		id := wanted[0]
		wanted = wanted[1:]
		for _, r := range others {
			later := r.thread == own.thread && r.id >= own.id && r.id != r.thread
			if (r.id == id || r.thread == id) && !later && !slices.Contains(paths, r.path) {
				paths, wanted = append(paths, r.path), append(wanted, r.sources()...)
			}
		}
	}
	return paths
}

// rolloutsAround lists the sessions folder that holds a file, with its archive, or else the file's own folder.
func rolloutsAround(path string) (all []rollout) {
	roots := []string{filepath.Dir(path)}
	for folder := roots[0]; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if name := filepath.Base(folder); name == "sessions" || name == "archived_sessions" {
			roots = []string{filepath.Join(folder, "..", "sessions"), filepath.Join(folder, "..", "archived_sessions")}
			break
		}
	}
	for _, root := range roots {
		// The separator follows a root that is a link. A base that is not found is a finding of its own.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if r := rolloutAt(path); r.id != "" {
				all = append(all, r)
			}
			return nil
		})
	}
	return all
}
