package claude

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// inertTypes are the row types known to have no effect on the conversation.
var inertTypes = setOf([]string{
	"agent-name", "ai-title", "api-request-route", "api-request-shape", "atis-latch", "custom-title",
	"file-history-snapshot", "mode", "permission-mode", "pr-link", "summary", "tools-used",
})

// transcript is one pass over one file.
type transcript struct {
	session *session
	options logfile.Options
	sink    logfile.Sink
	library *library

	main *thread
	// Early releases keep their subagents in the session's file.
	subagents []*thread
	byName    map[string]*thread
	byRow     map[uuid]*thread
}

func (f *transcript) read() error {
	if _, ok := parseRelease(f.options.Version); !ok && f.options.Version != "" {
		return fmt.Errorf("%q is no release of Claude Code; give one such as %v", f.options.Version, newest)
	}
	if err := f.scan(); err != nil {
		// What was read is still worth judging, but it is not what a restart would see.
		for _, t := range append(f.subagents, f.main) {
			t.stopHolding()
		}
		return err
	}
	f.noteRelease()
	var errs []error
	for _, t := range append(f.subagents, f.main) {
		errs = append(errs, t.close())
	}
	return errors.Join(errs...)
}

// noteRelease takes what follows from the release that does the closing restore.
func (f *transcript) noteRelease() {
	version := f.main.loaderVersion()
	if doubt := doubtAbout(version); doubt != "" {
		f.sink.Warn(f.session.file.Path, 0, doubt)
	}
	if !rulesOf(version).mixesSubagents {
		return
	}
	latest := f.main
	for _, t := range f.subagents {
		if t.storage.newestTime.After(latest.storage.newestTime) {
			latest, f.main.displacedBy = t, t
		}
	}
}

func (f *transcript) scan() error {
	f.main = f.newThread(f.session.name, f.library.clientView(f.session.name))
	f.byName, f.byRow = map[string]*thread{}, map[uuid]*thread{}
	return logfile.Scan(f.session.file, f.sink, func(line int, r *record) bool {
		t := f.threadOf(r)
		if t.line == 0 {
			t.opening[0].Line, t.opening[0].Time = line, r.time
		}
		t.line, t.time = line, r.time
		t.read(r)
		return true
	})
}

func (t *thread) read(r *record) {
	t.fork.noteTime(r)
	switch {
	case r.kind != absentRow:
		t.readRow(r)
	case is(r.Type, "last-prompt"):
		t.readLastPrompt(r)
	case is(r.Type, "queue-operation"):
		t.readQueueOperation(r)
	case is(r.Type, "api-request"):
		t.readRequest(r)
	case is(r.Type, "api-request-blob"):
		t.requests.readBlob(r)
	case is(r.Type, "cost-state"):
		t.storage.exited = true
	default:
		if name := r.Type.Text(); !inertTypes[name] {
			t.sink.Ignore("claude/" + name)
		}
	}
}

func (f *transcript) threadOf(r *record) *thread {
	if !r.IsSidechain || r.kind == absentRow || f.session.subagent {
		return f.main
	}
	t, agent := f.byRow[r.parent], r.AgentID.Text()
	if agent == "" && t == nil {
		agent = r.UUID.Text()
	}
	if agent != "" {
		if t = f.byName[agent]; t == nil {
			t = f.newThread(subagentName(f.session.name, agent), nil)
			f.subagents, f.byName[agent] = append(f.subagents, t), t
		}
	}
	f.byRow[r.id] = t
	return t
}

func subagentName(session, agent string) string { return session + "/agent-" + agent }

// sessionOf returns the session id in the name of a thread.
func sessionOf(thread string) string {
	if end := strings.IndexAny(thread, "/#"); end >= 0 {
		return thread[:end]
	}
	return thread
}

func (f *transcript) newThread(name string, client *clientView) *thread {
	t := &thread{
		output:   output{sink: f.sink, name: name, file: f.session.file.Path, holding: true},
		options:  f.options,
		library:  f.library,
		client:   client,
		rules:    rulesOf(""),
		attrs:    map[string]any{"host": host},
		undone:   map[uint64]promptIndex{},
		undoneAt: map[promptIndex]moment{},
		edits:    map[promptIndex]edit{},
	}
	t.rows.names = map[rowIndex]string{}
	t.subagent = f.session.subagent || name != f.session.name
	t.requests.blobs, t.requests.interrupted = map[uint64]span{}, map[uuid]int{}
	t.storage.bridges, t.storage.large = map[rowIndex]rowIndex{}, f.session.file.LongerThan(largeFile)
	t.fork.copies = map[uuid]promptIndex{}
	unseen := unseenIn(true, client != nil, len(f.library.cursors[name]) > 0 || f.options.Thread == name && f.options.Cursor != "")
	t.opening = []events.Event{{Kind: events.ThreadStarted, Unseen: unseen, Attrs: t.attrs}}
	return t
}
