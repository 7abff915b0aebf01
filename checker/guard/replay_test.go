package guard_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/guard"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/hook"
	"github.com/reentry/reentry/spec"
)

// hookFor returns what a host tells its hook before a call or a prompt.
func hookFor(event *events.Event, host string) *hook.Input {
	in := &hook.Input{Moment: hook.BeforePrompt, Session: event.Thread, Transcript: event.File, Prompt: event.Text}
	if host == "codex" {
		in.Turn = cmp.Or(event.Turn, "turn")
	}
	if event.Kind == events.PromptRecorded {
		return in
	}
	in.Moment, in.Call, in.Tool, in.Arguments = hook.BeforeCall, event.ID, event.Name, []byte(event.Text)
	if host != "codex" {
		return in
	}
	in.Tool = strings.Replace(event.Name, ".", "", 1)
	switch event.Name {
	case "exec_command":
		in.Tool = "Bash"
		in.Arguments, _ = json.Marshal(map[string]any{"command": event.Arguments()["cmd"]})
	case "apply_patch":
		in.Arguments, _ = json.Marshal(map[string]any{"command": event.Text})
	}
	return in
}

// hookedActions returns the calls and prompts in a folder's logs that pass a hook, and the host
// of each thread. It leaves out the threads that a check faults.
func hookedActions(t *testing.T, folder string) (actions []events.Event, hosts map[string]string) {
	t.Helper()
	hosts = map[string]string{}
	report, err := checker.CheckLogs([]string{folder}, checker.Options{Policies: spec.Builtin(), Observe: func(e *events.Event, _ []checker.Change) {
		switch {
		case e.Kind == events.ThreadStarted:
			hosts[e.Thread], _ = e.Attrs["host"].(string)
		case e.Kind == events.ToolResult && e.Reason == "denied":
			// The log is healthy because a hook refused this call.
			actions = slices.DeleteFunc(actions, func(call events.Event) bool { return call.Thread == e.Thread && call.ID == e.ID })
		case (e.Kind == events.ToolCall || e.Kind == events.PromptRecorded) && e.Reason != "inherited":
			actions = append(actions, *e)
			actions[len(actions)-1].Measure()
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(actions, func(action events.Event) bool {
		faulty := slices.ContainsFunc(report.Findings, func(f checker.Finding) bool { return f.Thread == action.Thread && f.Severity != checker.Note })
		// A subagent's prompt passes no hook.
		errand := action.Kind == events.PromptRecorded && strings.Contains(action.Thread, "/")
		return faulty || errand || hosts[action.Thread] == "pi" || filepath.Ext(action.File) != ".jsonl" || isTraffic(action.File)
	}), hosts
}

// replay plays a copy of a folder's logs backwards, and asks the guard at each call and
// prompt: once as the log has just got it, and once as it has not.
func replay(t *testing.T, source string) (hooks int) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	actions, hosts := hookedActions(t, folder)
	g := newGuard(t, guard.Options{Block: true})
	var file string
	var ends []int
	for _, action := range slices.Backward(actions) {
		if action.File != file {
			file, ends = action.File, lineEnds(t, action.File)
		}
		for _, lines := range []int{action.Line, action.Line - 1} {
			if lines >= len(ends) || lines == 0 {
				continue
			}
			ends = ends[:lines+1]
			if err := os.Truncate(file, int64(ends[lines])); err != nil {
				t.Fatal(err)
			}
			hooks++
			answer, err := g.Answer(hookFor(&action, hosts[action.Thread]))
			if answer != (hook.Answer{}) || err != nil {
				t.Errorf("%s%s cut after line %d, at %s: %+v, with the error %v", source, strings.TrimPrefix(file, folder), lines, action.Kind, answer, err)
			}
		}
	}
	return hooks
}

// isTraffic reports whether a log is one of a client's, which no hook names.
func isTraffic(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "rpc") || strings.HasPrefix(name, "stream")
}

// lineEnds returns the length of a file's first n lines, by n.
func lineEnds(t *testing.T, path string) []int {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	ends := []int{0}
	for line := range bytes.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	return ends
}

// REENTRY_REPLAY may list patterns of other folders, such as that of your own sessions.
func TestTheGuardSaysNothingAtAnyHookOfAHealthyLog(t *testing.T) {
	hooks := 0
	for pattern := range strings.FieldsSeq(cmp.Or(os.Getenv("REENTRY_REPLAY"), corpus+"/codex/* "+corpus+"/claude/*")) {
		folders, _ := filepath.Glob(pattern) // A bad pattern replays nothing, which fails below.
		for _, folder := range folders {
			hooks += replay(t, folder)
		}
	}
	t.Logf("%d hooks", hooks)
	if hooks < 100 {
		t.Errorf("only %d hooks were replayed", hooks)
	}
}
