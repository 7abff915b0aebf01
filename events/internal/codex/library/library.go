// Package library sorts the files of Codex by their first lines: which are app-server
// logs, which rollouts each thread has, and which of those build on others.
package library

import (
	"math"
	"slices"
	"strings"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/logfile"
)

// Library is a set of files, sorted. It does not change once made.
type Library struct {
	// Threads lists those that have a rollout, by the path of their first file.
	Threads []string
	// ByID finds a rollout by its own id.
	ByID map[string]*Head
	// Copies holds the files that repeat a rollout, by thread.
	Copies map[string][]*Head
	// Traffic lists the app-server logs.
	Traffic []*logfile.File

	// threads holds each thread's rollouts, oldest first. The last is the current one.
	threads map[string][]*Head
}

// New reads the heads of files.
func New(files []*logfile.File) *Library {
	l := &Library{threads: map[string][]*Head{}, ByID: map[string]*Head{}, Copies: map[string][]*Head{}}
	byPath := func(a, b *logfile.File) int { return strings.Compare(a.Path, b.Path) }
	heads := readHeads(slices.SortedFunc(slices.Values(files), byPath))
	identifyRenamed(heads)
	for _, h := range heads {
		switch h.sort {
		case traffic:
			l.Traffic = append(l.Traffic, h.File)
		case rollout:
			l.add(h)
		}
	}
	for _, rollouts := range l.threads {
		slices.SortFunc(rollouts, func(a, b *Head) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	}
	return l
}

// sortKey relies on rollout ids being UUIDs of version 7, which sort by time.
func (h *Head) sortKey() string {
	if h.IsRevert() {
		return h.ID
	}
	return ""
}

func (l *Library) add(h *Head) {
	if known := l.ByID[h.ID]; known != nil {
		if h.Thread == known.Thread && h.isLaterThan(known) {
			*known, *h = *h, *known
		}
		l.Copies[known.Thread] = append(l.Copies[known.Thread], h)
		return
	}
	if !l.Has(h.Thread) {
		l.Threads = append(l.Threads, h.Thread)
	}
	l.ByID[h.ID] = h
	l.threads[h.Thread] = append(l.threads[h.Thread], h)
}

// isLaterThan compares two copies of a rollout. It only grows, unless it is migrated.
func (h *Head) isLaterThan(other *Head) bool {
	if h.Paginated != other.Paginated {
		return h.Paginated
	}
	return h.File.Lines() > other.File.Lines()
}

// Has reports whether a thread has a rollout.
func (l *Library) Has(thread string) bool { return l.threads[thread] != nil }

// First returns the oldest rollout of a thread that has any.
func (l *Library) First(thread string) *Head { return l.threads[thread][0] }

// Files returns the rollouts of a thread, with their copies.
func (l *Library) Files(thread string) []*logfile.File {
	var files []*logfile.File
	for _, h := range slices.Concat(l.threads[thread], l.Copies[thread]) {
		files = append(files, h.File)
	}
	return files
}

// Part is a rollout, or the beginning of one, that a thread's past runs through.
type Part struct {
	*Head
	// End says where the thread leaves the file.
	End format.Cut
}

var wholeFile = format.Cut{Ordinal: math.MaxInt}

// Parts lists what to read for a thread, oldest first: what it inherits from the
// threads that it was forked from, and then its own rollouts.
func (l *Library) Parts(thread string) []Part {
	var parts []Part
	own := l.threads[thread]
	last, end := own[len(own)-1], wholeFile
	for seen := map[string]bool{}; last != nil && !seen[last.Thread]; {
		seen[last.Thread] = true
		rollouts := l.threads[last.Thread]
		for _, h := range slices.Backward(rollouts[:slices.Index(rollouts, last)+1]) {
			parts = append(parts, Part{h, end})
			end = wholeFile
		}
		last, end = l.forkPoint(rollouts[0])
	}
	slices.Reverse(parts)
	return parts
}

// forkPoint returns the last rollout that a fork inherits from, and where it ends.
func (l *Library) forkPoint(fork *Head) (*Head, format.Cut) {
	base := fork.Meta.Base
	// A fork made straight after a revert skips the revert's file, which is still empty.
	// Going through that file tells what the source had undone.
	for _, h := range slices.Backward(l.threads[fork.Meta.ForkedFrom]) {
		if base.Rollout != "" && h.Meta.Base == base && h.IsRevert() && h.ID < fork.ID {
			return h, format.Cut{Ordinal: base.Ordinal}
		}
	}
	return l.ByID[base.Rollout], base
}
