// Package jsonl decodes JSON Lines on all cores and hands the records over in
// file order.
package jsonl

import (
	"errors"
	"fmt"
	"io"
	"runtime"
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
	scans.Add(1)
	defer scans.Add(-1)
	source, lines := &chunker{reader: r, size: firstChunkSize}, 0
	defer func() { release(source.begun) }()
	deliver := func(b *batch[T]) bool {
		before := lines
		lines += b.lines
		return b.deliver(before, visit, skip)
	}
	for cores := runtime.GOMAXPROCS(0); source.err == nil; {
		var more bool
		if source.size == chunkSize && hasIdleCore(cores) {
			more = deliverAhead(source, cores, depthFor(cores, lines, source.offset), deliver)
		} else {
			b := nextBatch[T](source)
			b.decodeAll()
			more = deliver(b)
			b.recycle()
		}
		if !more {
			return nil
		}
	}
	if errors.Is(source.err, io.EOF) {
		return nil
	}
	return &LineError{Line: lines + 1, Err: source.err}
}
