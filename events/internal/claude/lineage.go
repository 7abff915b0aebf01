package claude

import (
	"errors"
	"sync"

	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// lineage traces cursors through all transcripts. It takes one more pass over
// them, so it is built only once a cursor is missing from its own session.
type lineage struct {
	library *library
	options logfile.Options
	// holders lists the sessions that have a row which some cursor names.
	holders map[format.ID][]*session
	// copies finds what forks have renamed a row to.
	copies map[format.ID][]place
	// sources gives each fork the session that it was copied from.
	sources map[string]string
	err     error

	mutex     sync.Mutex
	resolvers map[*session]*resolver
}

// place is a row in a session.
type place struct {
	session *session
	cursor  string
}

func (l *library) lineageFor(options logfile.Options) *lineage {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.lineage != nil && l.lineage.options == options {
		return l.lineage
	}
	family := &lineage{library: l, options: options, holders: map[format.ID][]*session{}, copies: map[format.ID][]place{},
		sources: map[string]string{}, resolvers: map[*session]*resolver{}}
	wanted := l.cursorIDs(options)
	for _, s := range l.transcripts {
		family.err = errors.Join(family.err, family.index(s, wanted))
	}
	l.lineage = family
	return family
}

// cursorIDs returns every cursor that a unit may ask about.
func (l *library) cursorIDs(options logfile.Options) map[format.ID]bool {
	ids := map[format.ID]bool{format.IDOf(options.Cursor): true}
	for _, saved := range l.cursors {
		for _, e := range saved {
			ids[format.IDOf(e.ID)] = true
		}
	}
	views, _ := l.clientViews() // Each unit has reported the error.
	for _, view := range views {
		for _, e := range view.refusedCursors() {
			ids[format.IDOf(e.ID)] = true
		}
	}
	delete(ids, format.ID{})
	return ids
}

func (f *lineage) index(s *session, wanted map[format.ID]bool) error {
	type link struct {
		UUID       jsonl.Raw          `json:"uuid"`
		ParentUUID jsonl.Raw          `json:"parentUuid"`
		ForkedFrom *format.ForkedFrom `json:"forkedFrom"`
		Origin     jsonl.Raw          `json:"requestSessionId"`
	}
	return logfile.Scan(s.file, logfile.Discard{}, func(_ int, r *link) bool {
		id := format.RawID(r.UUID)
		if wanted[id] && len(r.ParentUUID) > 0 {
			f.holders[id] = append(f.holders[id], s)
		}
		if r.ForkedFrom == nil && f.sources[s.name] == "" && len(r.Origin) > 0 && !format.Is(r.Origin, sessionOf(s.name)) {
			f.sources[s.name] = r.Origin.Text()
		}
		if r.ForkedFrom != nil {
			if f.sources[s.name] == "" {
				f.sources[s.name] = r.ForkedFrom.SessionID.Text()
			}
			if original := format.RawID(r.ForkedFrom.MessageUUID); original != id {
				f.copies[original] = append(f.copies[original], place{s, r.UUID.Text()})
			}
		}
		return true
	})
}

// placesOf returns the rows that have a cursor's uuid, then their copies, nearest first.
func (f *lineage) placesOf(cursor string) []place {
	var places []place
	for _, s := range f.holders[format.IDOf(cursor)] {
		places = append(places, place{s, cursor})
	}
	seen := map[string]bool{cursor: true}
	for names := []string{cursor}; len(names) > 0; names = names[1:] {
		for _, copied := range f.copies[format.IDOf(names[0])] {
			places = append(places, copied)
			if !seen[copied.cursor] {
				seen[copied.cursor], names = true, append(names, copied.cursor)
			}
		}
	}
	return places
}

// ancestors returns the sessions that a fork descends from, nearest first. The
// last may not be among the inputs.
func (f *lineage) ancestors(session string) []string {
	var line []string
	for source := f.sources[session]; source != "" && len(line) < len(f.sources); source = f.sources[source] {
		line = append(line, source)
	}
	return line
}

// resolverOf returns a resolver for another session, which units may share.
func (f *lineage) resolverOf(s *session) (*resolver, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.resolvers[s] == nil {
		t, err := s.readAlone(nil)
		if err != nil {
			return nil, err
		}
		t.options.Version = f.options.Version
		r := newResolver(t, t.history.load(loader.RulesOf(t.loaderVersion())))
		r.place("") // After its first lookup a resolver is only read.
		f.resolvers[s] = r
	}
	return f.resolvers[s], nil
}
