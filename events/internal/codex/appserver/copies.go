package appserver

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events/logfile"
)

// mark is what a step has in common with itself in a copy of its log.
type mark struct {
	thread, turn, text string
	action             Action
	// place is the time, or the line where the log has no times.
	place int64
}

// withoutCopies leaves out each log that shows nothing but what longer ones show. Read
// twice, a process would look like two, and one undo like another.
func withoutCopies(files []*logfile.File, threads map[string]*Thread, sink logfile.Sink) []*logfile.File {
	marks := map[string][]mark{}
	for id, thread := range threads {
		for _, s := range thread.Steps {
			// These come from the first log to tell of them, or from comparing logs.
			if s.Action == SetGoal || s.Reason == ReasonInherited || s.Action == Exit {
				continue
			}
			m := mark{id, s.Turn, s.Text, s.Action, int64(s.Line)}
			if !s.Time.IsZero() {
				m.place = s.Time.UnixNano()
			}
			marks[s.File] = append(marks[s.File], m)
		}
	}
	longestFirst := func(a, b *logfile.File) int {
		return cmp.Or(len(marks[b.Path])-len(marks[a.Path]), cmp.Compare(b.Size, a.Size))
	}
	seen, copies := map[mark]string{}, map[*logfile.File]bool{}
	for _, file := range slices.SortedStableFunc(slices.Values(files), longestFirst) {
		own := marks[file.Path]
		if len(own) > 0 && !slices.ContainsFunc(own, func(m mark) bool { return seen[m] == "" }) {
			copies[file] = true
			sink.Warn(file.Path, 0, "file skipped: it repeats "+seen[own[0]])
			continue
		}
		for _, m := range own {
			seen[m] = file.Path
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *logfile.File) bool { return copies[file] })
}
