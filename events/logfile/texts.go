package logfile

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/reentry/reentry/events/jsonl"
)

// Texts reads the text of items from a log when something asks for it, so that a
// reader need keep only their spans. It is the conversation.Source of one file.
type Texts[T any] struct {
	file *File
	text func(record *T, part int) string

	// The last record is kept, since one can hold a whole history.
	mutex  sync.Mutex
	span   jsonl.Span
	record *T
}

// NewTexts returns the texts of a file whose records decode into a T, unprepared.
func NewTexts[T any](f *File, text func(record *T, part int) string) *Texts[T] {
	return &Texts[T]{file: f, text: text}
}

// Path returns the name that events give the file.
func (t *Texts[T]) Path() string { return t.file.Path }

// Text returns one part of the record at a span, or "" if that can no longer be read.
func (t *Texts[T]) Text(span jsonl.Span, part int) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.record == nil || t.span != span {
		record := new(T)
		line, err := t.file.reread(span)
		if err == nil {
			err = jsonl.Raw(line).Decode(record)
		}
		if err != nil && !errors.Is(err, jsonl.ErrMisfit) {
			return ""
		}
		t.span, t.record = span, record
	}
	return t.text(t.record, part)
}

// reread returns some bytes of the text that Open gives.
func (f *File) reread(span jsonl.Span) ([]byte, error) {
	content := f.Content
	if content == nil {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		content = file
	}
	f.decoded.once.Do(func() { f.decoded.file, f.decoded.err = f.decodeUnlessPlain(content) })
	if f.decoded.err != nil {
		return nil, f.decoded.err
	}
	if f.decoded.file != nil {
		content = f.decoded.file
	}
	line := make([]byte, span.Size)
	_, err := io.ReadFull(io.NewSectionReader(content, span.Offset, int64(span.Size)), line)
	return line, err
}

// decodedCopy is the text of a file whose bytes are something else: a compressed
// one, or one with a byte order mark. It has no name, and goes with the File.
type decodedCopy struct {
	once sync.Once
	file *os.File
	err  error
}

func (f *File) decodeUnlessPlain(content io.ReaderAt) (*os.File, error) {
	text, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	var stored, decoded [4]byte
	_, _ = content.ReadAt(stored[:], 0) // A file that is shorter leaves zeros in both.
	n, _ := io.ReadFull(text, decoded[:])
	if stored == decoded {
		return nil, nil
	}
	spool, err := os.CreateTemp("", "reentry-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // An open file outlives its name.
	if _, err := spool.Write(decoded[:n]); err != nil {
		return nil, err
	}
	_, _ = io.Copy(spool, text) // The scan reports a file that breaks off, and what came before still serves.
	return spool, nil
}
