package claude

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
	"github.com/reentry/reentry/events/logfile"
)

// transcript is one pass over one file.
type transcript struct {
	session *session
	library *library
	options logfile.Options
	sink    logfile.Sink
	texts   *logfile.Texts[format.Record]

	main *thread
	// Early releases keep their subagents in the session's file.
	subagents []*thread
	byName    map[string]*thread
	byRow     map[format.ID]*thread
}

func newTranscript(s *session, l *library, options logfile.Options, sink logfile.Sink) *transcript {
	f := &transcript{session: s, library: l, options: options, sink: sink, texts: logfile.NewTexts(s.file, (*format.Record).PartText)}
	f.main, f.byName, f.byRow = newThread(f, s.name, l.clientView(s.name)), map[string]*thread{}, map[format.ID]*thread{}
	return f
}

// read reports the whole file, and ends each of its threads with a forecast.
func (f *transcript) read() error {
	if asked := f.options.Version; asked != "" && loader.Release(asked) == "" {
		return fmt.Errorf("%q is no release of Claude Code; give one such as %s", asked, loader.Newest)
	}
	if s := f.session; s.copyOf != nil {
		f.sink.Warn(s.file.Path, 0, fmt.Sprintf("%s holds the same session, so this file is checked as thread %s", s.copyOf.Path, s.name))
	}
	err := f.scan(func(*format.Record) {})
	threads := slices.Concat(f.subagents, []*thread{f.main})
	if err != nil {
		// What was read is still worth judging, but it is not what a restart would see.
		for _, t := range threads {
			t.out.knowOrigin()
		}
		return err
	}
	f.warnOfRelease(f.main.loaderVersion())
	if f.session.lacksSession {
		f.main.out.emit(events.Event{Kind: events.ReferenceChecked, ID: sessionOf(f.session.name), Reason: "parent", Line: 1,
			Detail: "this is a subagent of that session, and the session's transcript is not beside its folder, so the session cannot be resumed"})
	}
	for _, t := range threads {
		failure := t.finish()
		if failure == nil {
			failure = t.forecast()
		}
		err = errors.Join(err, failure)
	}
	return err
}

// scan feeds each record to its thread, and then to after.
func (f *transcript) scan(after func(*format.Record)) error {
	return logfile.Scan(f.session.file, f.sink, func(line int, r *format.Record) bool {
		f.threadOf(r).feed(line, r)
		after(r)
		return true
	})
}

func (f *transcript) warnOfRelease(version string) {
	switch path := f.session.file.Path; {
	case version != "" && loader.Release(version) == "":
		f.sink.Warn(path, 0, fmt.Sprintf("%.40q is not a release of Claude Code, so the rules of %s are used", version, loader.Newest))
	case loader.IsNewer(version):
		f.sink.Warn(path, 0, fmt.Sprintf("Claude Code %s is newer than any release known here, so the rules of %s are used", loader.Release(version), loader.Newest))
	}
}

// displacer returns the subagent whose rows a loader takes for this thread's, if it does.
func (t *thread) displacer(rules loader.Rules) (subagent *thread) {
	if t != t.main || !rules.MixesSubagents {
		return nil
	}
	newest := t.log.NewestTime
	for _, other := range t.subagents {
		if other.log.NewestTime.After(newest) {
			subagent, newest = other, other.log.NewestTime
		}
	}
	return subagent
}

func (f *transcript) threadOf(r *format.Record) *thread {
	if !r.IsSidechain || r.Kind == format.NoRow || f.session.subagent {
		return f.main
	}
	t, agent := f.byRow[r.Parent], r.AgentID.Text()
	if agent == "" && t == nil {
		agent = r.UUID.Text()
	}
	if agent != "" {
		t = f.byName[agent]
	}
	if t == nil {
		t = newThread(f, subagentName(f.session.name, agent), nil)
		f.subagents, f.byName[agent] = append(f.subagents, t), t
	}
	f.byRow[r.ID] = t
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
