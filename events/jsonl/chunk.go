package jsonl

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new(make([]byte, 2*chunkSize)) }}

func emptyBuffer() []byte { return (*buffers.Get().(*[]byte))[:0] }

func release(text []byte) {
	if text != nil && cap(text) <= longLine {
		buffers.Put(&text)
	}
}

// chunker cuts a stream into runs of whole lines.
type chunker struct {
	reader io.Reader
	size   int
	// offset is that of the next chunk.
	offset int64
	// begun is the next chunk, which so far holds the start of a line, or nil.
	begun []byte
	err   error
}

func (c *chunker) next() []byte {
	text := c.begun
	if c.begun = nil; text == nil {
		text = emptyBuffer()
	}
	for {
		if len(text) == cap(text) {
			text = append(make([]byte, 0, grownSize(len(text))), text...)
		}
		start := len(text)
		for end := min(cap(text), start+c.size); len(text) < end && c.err == nil; {
			var n int
			n, c.err = c.reader.Read(text[len(text):end])
			text = text[:len(text)+n]
		}
		c.size = min(2*c.size, chunkSize)
		if errors.Is(c.err, io.EOF) {
			return text
		}
		if end := start + wholeLines(text[start:]); end > start {
			c.begun = append(emptyBuffer(), text[end:]...)
			return text[:end]
		}
		if len(text) > MaxLine {
			c.err = ErrLongLine
		}
		if c.err != nil {
			return nil
		}
	}
}

// grownSize returns the size of the buffer that follows a full one. A very long
// line is copied less with large steps, and pages that it does not reach are never touched.
func grownSize(size int) int {
	if size < longLine/8 {
		return 2 * size
	}
	return min(8*size, MaxLine+1)
}

// wholeLines returns the length of text up to its last newline. Only the search
// forwards is vectorized, so it goes back by blocks.
func wholeLines(text []byte) int {
	const block = 256
	for end := len(text); end > 0; end -= block {
		if bytes.IndexByte(text[max(end-block, 0):end], '\n') >= 0 {
			return bytes.LastIndexByte(text[:end], '\n') + 1
		}
	}
	return 0
}
