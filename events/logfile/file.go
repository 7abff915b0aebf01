// Package logfile is what the readers of all hosts share: a file that can be
// scanned more than once, and the contract between a reader and its caller.
package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/events/jsonl"
)

// File is one input.
type File struct {
	// Path is the name that events and messages give the file.
	Path string
	// Size is the number of bytes read from it. A log that is still being written
	// thus looks the same in every pass.
	Size int64
	// Content, if set, is read in place of the file at Path.
	Content io.ReaderAt
	// Named is true if the user named the file itself, and not a folder that holds it.
	Named bool

	// isText is set if Content needs no decoding.
	isText  bool
	reached atomic.Int64
	decoded decodedCopy
	// lost is why a text could not be read again.
	lost atomic.Pointer[error]
	// answers holds what Remember has found, by question.
	answers sync.Map
}

type question struct {
	answer reflect.Type
	size   int64
}

// Remember returns what find says of f. It keeps one answer of each type, for as long as Size stays the same.
func Remember[T any](f *File, find func(*File) T) T {
	asked := question{reflect.TypeFor[T](), f.Size}
	known, ok := f.answers.Load(asked)
	if !ok {
		known, _ = f.answers.LoadOrStore(asked, find(f))
	}
	return known.(T)
}

// InMemory returns a file with no name that holds a text, such as a part of what Open gave.
func InMemory(text []byte) *File {
	return &File{Size: int64(len(text)), Content: bytes.NewReader(text), isText: true}
}

// Reached returns how far the latest scan has come, in bytes of Size.
func (f *File) Reached() int64 { return f.reached.Load() }

// LongerThan reports whether the file has more bytes than that, once decompressed.
func (f *File) LongerThan(size int64) bool {
	if !f.compressed() {
		return f.Size > size
	}
	text, err := f.Open()
	if err == nil {
		defer text.Close()
		_, err = io.CopyN(io.Discard, text, size+1)
	}
	return err == nil
}

func (f *File) compressed() bool { return f.decompressor() != nil }

func (f *File) decompressor() func(io.Reader) (io.Reader, error) {
	return decompressors[strings.ToLower(filepath.Ext(f.Path))]
}

var decompressors = map[string]func(io.Reader) (io.Reader, error){
	".gz": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	".zst": func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderMaxWindow(jsonl.MaxLine), zstd.WithDecoderConcurrency(1))
	},
}

// Lines counts the lines that can be read. Unlike Size, that tells which copy of a log is
// the longer, however each is stored.
func (f *File) Lines() (lines int) {
	_ = Scan(f, Discard{}, func(int, *struct{}) bool { lines++; return true }) // Reading it in full reports a failure.
	return lines
}

// Scan decodes the records of f as jsonl.Scan does, and warns sink of each line
// that it skips. A pass whose warnings another pass gives uses Discard.
func Scan[T any](f *File, sink Sink, visit func(line int, record *T) bool) error {
	return ScanWith(f, visit, func(line int, cause error) { f.WarnOfSkip(sink, line, cause) })
}

// WarnOfSkip tells sink that a line of f was skipped.
func (f *File) WarnOfSkip(sink Sink, line int, cause error) {
	sink.Warn(f.Path, line, "line skipped: "+cause.Error())
}

// ScanWith is Scan for a caller that decides what a skipped line means.
func ScanWith[T any](f *File, visit func(line int, record *T) bool, skip func(line int, cause error)) error {
	text, err := f.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	err = jsonl.Scan(text, visit, skip)
	if failure, ok := errors.AsType[*jsonl.LineError](err); ok {
		return fmt.Errorf("%s:%d: %w", f.Path, failure.Line, failure.Err)
	}
	return err
}

// Open returns the text of the file, decompressed if its name ends in .gz or .zst.
func (f *File) Open() (io.ReadCloser, error) {
	if f.isText {
		return io.NopCloser(io.NewSectionReader(f.Content, 0, f.Size)), nil
	}
	text, err := f.openBytes()
	if err != nil {
		return nil, err
	}
	text.Reader = transform.NewReader(text.Reader, unicode.BOMOverride(transform.Nop))
	return text, nil
}

// HasByteOrderMark reports whether the file starts with one, which Open takes off.
func (f *File) HasByteOrderMark() bool {
	stored, err := f.openBytes()
	if err != nil {
		return false
	}
	defer stored.Close()
	var start [3]byte
	_, _ = io.ReadFull(stored, start[:]) // A file that is shorter leaves zeros.
	return string(start[:]) == "\ufeff" || string(start[:2]) == "\xff\xfe" || string(start[:2]) == "\xfe\xff"
}

func (f *File) openBytes() (*openFile, error) {
	text := &openFile{}
	content := f.Content
	if content == nil {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, err
		}
		content, text.file = file, file
	}
	// The BOM decoder reads 4 KiB at a time, which is too little for a system call.
	text.buffer = buffers.Get().(*bufio.Reader)
	text.buffer.Reset(&tracked{from: io.NewSectionReader(content, 0, f.Size), reached: &f.reached})
	text.Reader = text.buffer
	if f.compressed() && f.Size > 0 {
		decoder, err := f.decompressor()(text.Reader)
		if err != nil {
			return nil, errors.Join(err, text.Close())
		}
		text.Reader = decoder
	}
	return text, nil
}

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

type openFile struct {
	io.Reader
	buffer *bufio.Reader
	file   *os.File
}

func (o *openFile) Close() error {
	buffers.Put(o.buffer)
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}

// tracked tells how far it has read. Its reads start small and double, since most want only the head of a file.
type tracked struct {
	from    io.Reader
	done    int64
	reached *atomic.Int64
}

func (t *tracked) Read(p []byte) (int, error) {
	const firstRead = 4 << 10
	n, err := t.from.Read(p[:min(int64(len(p)), t.done+firstRead)])
	t.done += int64(n)
	t.reached.Store(t.done)
	return n, err
}
