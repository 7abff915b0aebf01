package claude

import "time"

// bridgeLimit is the widest gap that a loader closes. The real limit lies between 4 s and 6 s.
const bridgeLimit = 5 * time.Second

// largeFile is the size in bytes past which a loader skips the start of a transcript.
const largeFile = 5 << 20

// storage is what a loader goes by, besides the tree.
type storage struct {
	// last is the latest row in the file and newest the latest by its timestamp.
	// Progress rows are neither.
	last, newest rowIndex
	newestTime   time.Time
	// again is a row that was written a second time after last, if one was.
	again rowIndex
	// lastWorked is the history of the latest prompt or reply.
	lastWorked stepIndex

	// hint is the leaf named by the latest last-prompt row. If it is pinned it wins
	// over later rows, and 0 then stands for an empty history.
	hint     rowIndex
	hintLine int
	pinned   bool

	boundary boundary
	// skippable is the last boundary that preserves nothing, in a large file.
	skippable rowIndex
	large     bool
	// exited is set when a process ends, and cleared by a rewind behind the boundary.
	exited bool

	// bridges gives rows with a missing parent the row just before them in time.
	bridges map[rowIndex]rowIndex
	recent  [32]struct {
		row  rowIndex
		time time.Time
	}
	count int
}

func (s *storage) add(rows *tree, i rowIndex, r *record) {
	if parent := rows.At(i).parent; parent != 0 && !rows.exists(parent) {
		s.findBridge(i, r.time)
	}
	if r.kind == progressRow {
		return
	}
	slot := &s.recent[s.count%len(s.recent)]
	slot.row, slot.time = i, r.time
	s.count++

	s.last, s.again, s.pinned = i, 0, false
	if !r.time.Before(s.newestTime) {
		s.newest, s.newestTime = i, r.time
	}
	switch r.kind {
	case boundaryRow:
		s.hint, s.lastWorked = 0, rows.At(i).step
		if s.large && s.boundary.anchor == 0 {
			s.skippable = i
		}
	case promptRow, queuedRow, replyRow, callRow:
		s.lastWorked = rows.At(i).step
	}
}

func (s *storage) findBridge(i rowIndex, at time.Time) {
	narrowest := bridgeLimit
	for n := max(0, s.count-len(s.recent)); n < s.count; n++ {
		earlier := s.recent[n%len(s.recent)]
		if gap := at.Sub(earlier.time); gap >= 0 && gap <= narrowest {
			s.bridges[i], narrowest = earlier.row, gap
		}
	}
}

func (s *storage) setHint(leaf rowIndex, explicit bool, line int) {
	if s.pinned && leaf == s.hint && !explicit {
		return
	}
	s.hint, s.hintLine, s.pinned = leaf, line, explicit
}
