package codex

import (
	"math"
	"slices"
	"strings"

	"github.com/reentry/reentry/events/logfile"
)

// library knows which rollouts each thread has, and which of them build on others.
type library struct {
	// order lists the threads by the path of their first file.
	order []string
	// threads holds each thread's rollouts, oldest first. The last is the current one.
	threads map[string][]*head
	byID    map[string]*head
	// copies holds the files that repeat a rollout, by thread.
	copies map[string][]*head
}

// shelve sorts files into rollouts and app-server logs.
func shelve(files []*logfile.File) (l *library, traffic []*logfile.File) {
	l = &library{threads: map[string][]*head{}, byID: map[string]*head{}, copies: map[string][]*head{}}
	byPath := func(a, b *logfile.File) int { return strings.Compare(a.Path, b.Path) }
	heads := readHeads(slices.SortedFunc(slices.Values(files), byPath))
	identifyRenamed(heads)
	for _, h := range heads {
		switch h.format {
		case trafficFormat:
			traffic = append(traffic, h.file)
		case rolloutFormat:
			l.add(h)
		}
	}
	for _, rollouts := range l.threads {
		slices.SortFunc(rollouts, func(a, b *head) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	}
	return l, traffic
}

// sortKey relies on rollout ids being UUIDs of version 7, which sort by time.
func (h *head) sortKey() string {
	if h.isRevert() {
		return h.id
	}
	return ""
}

func (l *library) add(h *head) {
	if known := l.byID[h.id]; known != nil {
		if h.thread == known.thread && h.isLaterThan(known) {
			*known, *h = *h, *known
		}
		l.copies[known.thread] = append(l.copies[known.thread], h)
		return
	}
	if !l.has(h.thread) {
		l.order = append(l.order, h.thread)
	}
	l.byID[h.id] = h
	l.threads[h.thread] = append(l.threads[h.thread], h)
}

// isLaterThan compares two copies of a rollout. It only grows, unless it is migrated.
func (h *head) isLaterThan(other *head) bool {
	if h.paginated != other.paginated {
		return h.paginated
	}
	return h.file.Lines() > other.file.Lines()
}

func (l *library) has(thread string) bool { return l.threads[thread] != nil }

func (l *library) files(thread string) []*logfile.File {
	var files []*logfile.File
	for _, h := range slices.Concat(l.threads[thread], l.copies[thread]) {
		files = append(files, h.file)
	}
	return files
}

// part is a rollout, or the beginning of one, that a thread's past runs through.
type part struct {
	*head
	// end is the first ordinal that is left out.
	end int
}

const wholeFile = math.MaxInt

// parts lists what to read for a thread, oldest first: what it inherits from the
// threads that it was forked from, and then its own rollouts.
func (l *library) parts(thread string) []part {
	var parts []part
	own := l.threads[thread]
	last, end := own[len(own)-1], wholeFile
	for seen := map[string]bool{}; last != nil && !seen[last.thread]; {
		seen[last.thread] = true
		rollouts := l.threads[last.thread]
		for _, h := range slices.Backward(rollouts[:slices.Index(rollouts, last)+1]) {
			parts = append(parts, part{h, end})
			end = wholeFile
		}
		last, end = l.forkPoint(rollouts[0])
	}
	slices.Reverse(parts)
	return parts
}

// forkPoint returns the last rollout that a fork inherits from, and where it ends.
func (l *library) forkPoint(fork *head) (*head, int) {
	base := fork.meta.Base
	// A fork made straight after a revert skips the revert's file, which is still empty.
	// Going through that file tells what the source had undone.
	for _, h := range slices.Backward(l.threads[fork.meta.ForkedFrom]) {
		if base.Rollout != "" && h.meta.Base == base && h.isRevert() && h.id < fork.id {
			return h, base.End
		}
	}
	return l.byID[base.Rollout], base.End
}
