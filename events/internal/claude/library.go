package claude

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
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

	// storedRewinds finds the session's stored rewinds by the row that was then its last.
	storedRewinds func() (map[uuid][]storedRewind, error)
}

func newLibrary(files []*logfile.File, cursors []events.Event) *library {
	l := &library{sessions: map[string]*session{}, cursors: map[string][]events.Event{}}
	l.clientViews = sync.OnceValues(l.readClientViews)
	for _, e := range cursors {
		l.cursors[e.Thread] = append(l.cursors[e.Thread], e)
	}
	copies := map[string][]*session{}
	for _, f := range files {
		name, head := identify(f)
		if head.format == streamFormat {
			l.streams = append(l.streams, f)
			continue
		}
		s := &session{name: name, file: f, subagent: head.agent != ""}
		s.storedRewinds = sync.OnceValues(s.readStoredRewinds)
		l.transcripts, copies[name] = append(l.transcripts, s), append(copies[name], s)
	}
	for _, same := range copies {
		numberCopies(same)
	}
	for _, s := range l.transcripts {
		l.sessions[s.name] = s
	}
	return l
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
func (s *session) readAlone() (*thread, error) {
	f := transcript{session: s, library: newLibrary(nil, nil), sink: logfile.Discard{}}
	err := f.scan()
	return f.main, err
}

func (s *session) readStoredRewinds() (map[uuid][]storedRewind, error) {
	t, err := s.readAlone()
	if err != nil {
		return nil, fmt.Errorf("reading the source of a fork: %w", err)
	}
	// Where no later row dates a rewind, the file's own time may.
	var modified time.Time
	if info, err := os.Stat(s.file.Path); err == nil && s.file.Content == nil && info.ModTime().After(t.storage.newestTime) {
		modified = info.ModTime()
	}
	rewinds := map[uuid][]storedRewind{}
	for _, rewind := range t.fork.rewinds {
		if rewind.doneBy.IsZero() || !modified.IsZero() && modified.Before(rewind.doneBy) {
			rewind.doneBy = modified
		}
		rewinds[rewind.last] = append(rewinds[rewind.last], rewind)
	}
	return rewinds, nil
}
