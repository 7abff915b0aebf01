package check

import (
	"hash/crc32"
	"path/filepath"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// Shard is part Index, from 1, of Count. The zero Shard is the whole. A thread
// falls in the same part on every machine.
type Shard struct{ Index, Count int }

func (s Shard) holds(name string) bool {
	return s.Count <= 1 || int(crc32.ChecksumIEEE([]byte(name))%uint32(s.Count)) == s.Index-1
}

func (s Shard) leavesOut(unit logfile.Unit) bool {
	return len(unit.Threads) > 0 && !s.holds(unit.Threads[0])
}

// takes shares out the events of a trace, whose threads show only as it is read.
// A thread with no name goes by the name of its file.
func (s Shard) takes(event *events.Event, unit logfile.Unit) bool {
	if s.Count > 1 && event.Thread == "" && len(unit.Files) > 0 {
		return s.holds(filepath.Base(unit.Files[0].Path))
	}
	return s.holds(event.Thread)
}
