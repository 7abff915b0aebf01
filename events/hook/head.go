package hook

import (
	"os"

	"github.com/reentry/reentry/events/logfile"
)

// scanHead shows visit the first records of a log, until it returns false. What is
// wrong with the file is told when it is read in full.
func scanHead[T any](path string, visit func(*T) bool) {
	const mostRecords = 64
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	_ = logfile.Scan(&logfile.File{Path: path, Size: info.Size()}, logfile.Discard{}, func(line int, record *T) bool {
		return visit(record) && line < mostRecords
	})
}
