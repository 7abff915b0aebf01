// Package jsonl decodes JSON Lines on all cores and hands the records over in
// file order.
package jsonl

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
)

// MaxLine is the longest line that Scan reads, in bytes after decompression.
const MaxLine = 256 << 20

const (
	// Chunks start small and double, which keeps a look at the head of a file cheap.
	firstChunkSize = 4 << 10
	chunkSize      = 64 << 10
	longLine       = 4 << 20
)

// ErrLongLine reports a line over MaxLine.
var ErrLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)

// LineError is a failure that ended a scan at Line.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Scan decodes each JSON object of r into a T and calls visit with it, until
// visit returns false. The record and its Raw fields are valid only during that
// call. A line that cannot be decoded goes to skip instead; blank lines go nowhere.
func Scan[T any](r io.Reader, visit func(line int, record *T) bool, skip func(line int, cause error)) error {
	source := chunker{reader: r, size: firstChunkSize}
	var queue []*batch[T]
	spare := sparesOf[T]()
	lines, offset := 0, int64(0)
	for cores := runtime.GOMAXPROCS(0); ; {
		ahead := 1
		if source.size == chunkSize {
			ahead = 4 * cores
		}
		for len(queue) < ahead && source.err == nil && !holdsLongLine(queue) {
			next := spare.Get().(*batch[T])
			text := source.next()
			next.start(text, offset, ahead > 1)
			offset += int64(len(text))
			queue = append(queue, next)
		}
		if len(queue) == 0 {
			if errors.Is(source.err, io.EOF) {
				return nil
			}
			return &LineError{Line: lines + 1, Err: source.err}
		}
		head := queue[0]
		queue = slices.Delete(queue, 0, 1)
		more := head.deliver(lines, visit, skip)
		lines += head.lines
		head.reset()
		if spare.Put(head); !more {
			return nil
		}
	}
}

// holdsLongLine stops the read-ahead, so that one long line at a time is in memory.
func holdsLongLine[T any](queue []*batch[T]) bool {
	return len(queue) > 0 && len(queue[len(queue)-1].text) > longLine
}
