package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

// library is all the inputs. What one unit needs to know of other files is worked
// out when first asked for, and shared.
type library struct {
	transcripts []*session
	sessions    map[string]*session
	streams     []*logfile.File
	// cursors holds the host's cursor events by session.
	cursors map[string][]events.Event

	clientViews func() (map[string]*clientView, error)

	mutex   sync.Mutex
	lineage *lineage
}

// session is a transcript.
type session struct {
	name     string
	file     *logfile.File
	subagent bool
	// copyOf is the input that holds the same session and has its name.
	copyOf *logfile.File
	// lacksSession is set on one subagent of each session whose transcript is gone.
	lacksSession bool
	// forkPoints are the rows from which fork subagents inherit, and forkContexts gives what the model had at each.
	forkPoints   map[format.ID]bool
	forkContexts func() (map[format.ID][]conversation.Item, error)

	// storedRewinds finds the session's stored rewinds by the row that was then its last.
	storedRewinds func() (map[format.ID][]storedRewind, error)
}

func newLibrary(files []*logfile.File, cursors []events.Event) *library {
	l := &library{sessions: map[string]*session{}, cursors: map[string][]events.Event{}}
	l.clientViews = sync.OnceValues(l.readClientViews)
	for _, e := range cursors {
		l.cursors[e.Thread] = append(l.cursors[e.Thread], e)
	}
	copies, forkPoints := map[string][]*session{}, map[*session]format.ID{}
	names, heads := make([]string, len(files)), make([]format.Head, len(files))
	parallel.Each(len(files), func(i int) { names[i], heads[i] = identify(files[i]) })
	for i, f := range files {
		name, head := names[i], heads[i]
		if head.IsStream {
			l.streams = append(l.streams, f)
			continue
		}
		s := &session{name: name, file: f, subagent: head.Agent != "", forkPoints: map[format.ID]bool{}}
		s.storedRewinds, s.forkContexts = sync.OnceValues(s.readStoredRewinds), sync.OnceValues(s.readForkContexts)
		forkPoints[s] = head.ForkPoint
		l.transcripts, copies[name] = append(l.transcripts, s), append(copies[name], s)
	}
	for _, same := range copies {
		numberCopies(same)
	}
	for _, s := range l.transcripts {
		l.sessions[s.name] = s
	}
	missing := map[string]bool{}
	for _, s := range l.transcripts {
		switch name := sessionOf(s.name); {
		case !s.subagent || missing[name]:
		case l.sessions[name] == nil:
			missing[name], s.lacksSession = true, isLeftBehind(s.file, name)
		case !forkPoints[s].IsZero():
			l.sessions[name].forkPoints[forkPoints[s]] = true
		}
	}
	return l
}

// identify names the thread in a file. The file's name comes first, since rows
// that a fork copied can carry the source's session id.
func identify(f *logfile.File) (name string, head format.Head) {
	stem, _, _ := strings.Cut(filepath.Base(f.Path), ".")
	id, isUUID := format.ParseID([]byte(stem))
	named := isUUID && !id.IsZero()
	head = readHead(f, !named)
	switch {
	case named:
		head.Agent = ""
		return stem, head
	case head.Session == "":
		return stem, head
	case head.Agent != "":
		return subagentName(head.Session, head.Agent), head
	default:
		return head.Session, head
	}
}

// isLeftBehind reports whether a subagent's file is in the folder of its session, with no
// transcript beside that. A transcript that is merely not among the inputs is no fault.
func isLeftBehind(f *logfile.File, session string) bool {
	path, _ := filepath.Abs(f.Path) // Without a working directory, no folder is found.
	project, _, inFolder := strings.Cut(filepath.ToSlash(path), "/"+session+"/subagents/")
	if !inFolder {
		return false
	}
	beside, err := os.ReadDir(project + "/")
	return err == nil && !slices.ContainsFunc(beside, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), session+".jsonl") })
}

// numberCopies leaves a session's name to its longest file, since a transcript only grows.
func numberCopies(same []*session) {
	if len(same) == 1 {
		return
	}
	lines := map[*session]int{}
	for _, s := range same {
		lines[s] = s.file.Lines()
	}
	slices.SortStableFunc(same, func(a, b *session) int { return lines[b] - lines[a] })
	for i, s := range same[1:] {
		s.name, s.copyOf = fmt.Sprintf("%s#%d", s.name, i+2), same[0].file
	}
}

// readAlone reads a session without reporting on it or looking at other files.
func (s *session) readAlone(after func(*thread, *format.Record)) (*thread, error) {
	f := newTranscript(s, newLibrary(nil, nil), logfile.Options{}, logfile.Discard{})
	return f.main, f.scan(func(r *format.Record) {
		if after != nil {
			after(f.main, r)
		}
	})
}

func (s *session) readForkContexts() (map[format.ID][]conversation.Item, error) {
	contexts := map[format.ID][]conversation.Item{}
	_, err := s.readAlone(func(t *thread, r *format.Record) {
		if _, known := contexts[r.ID]; known || !s.forkPoints[r.ID] {
			return
		}
		h := &t.history
		contexts[r.ID] = nil
		for _, i := range h.Contexts.List(h.steps.at(h.steps.of(t.log.Rows.Find(r.ID))).Context) {
			contexts[r.ID] = append(contexts[r.ID], h.Items.At(i))
		}
	})
	if err != nil {
		return nil, fmt.Errorf("reading the session of a subagent: %w", err)
	}
	return contexts, nil
}

func (s *session) readStoredRewinds() (map[format.ID][]storedRewind, error) {
	t, err := s.readAlone(nil)
	if err != nil {
		return nil, fmt.Errorf("reading the source of a fork: %w", err)
	}
	// Where no later row dates a rewind, the file's own time may.
	var modified time.Time
	if info, err := os.Stat(s.file.Path); err == nil && s.file.Content == nil && info.ModTime().After(t.log.NewestTime) {
		modified = info.ModTime()
	}
	rewinds := map[format.ID][]storedRewind{}
	for _, rewind := range t.fork.rewinds {
		if rewind.doneBy.IsZero() || !modified.IsZero() && modified.Before(rewind.doneBy) {
			rewind.doneBy = modified
		}
		rewinds[rewind.last] = append(rewinds[rewind.last], rewind)
	}
	return rewinds, nil
}
