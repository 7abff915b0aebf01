package logfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/reentry/reentry/events"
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
	line   jsonl.Raw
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
	if !t.load(span) {
		return ""
	}
	return t.text(t.record, part)
}

// withExtras is a record that can say what the text of a part leaves out. It gets itself as logged.
type withExtras interface {
	Extras(line jsonl.Raw, part int) events.Extras
}

// Extras returns those of a part, or nil if a T has no Extras method or the record can no longer be read.
func (t *Texts[T]) Extras(span jsonl.Span, part int) *events.Extras {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	loaded := t.load(span)
	record, ok := any(t.record).(withExtras)
	if !loaded || !ok {
		return nil
	}
	return new(record.Extras(t.line, part))
}

func (t *Texts[T]) load(span jsonl.Span) bool {
	if t.record != nil && t.span == span {
		return true
	}
	line, err := t.file.reread(span)
	if err != nil {
		t.file.lost.Store(&err)
		return false
	}
	record := new(T)
	err = jsonl.Raw(line).Decode(record)
	if err != nil && !errors.Is(err, jsonl.ErrMisfit) {
		return false
	}
	t.span, t.line, t.record = span, line, record
	return true
}

// FailingOnLostText returns a unit whose reading fails if a text of its files was asked
// for and could not be read, since rules would have taken that text to be empty.
func (u Unit) FailingOnLostText() Unit {
	read := u.Read
	u.Read = func(options Options, sink Sink) error {
		err := read(options, sink)
		for _, f := range u.Files {
			if lost := f.lost.Load(); lost != nil && err == nil {
				err = fmt.Errorf("%s: %w", f.Path, *lost)
			}
		}
		return err
	}
	return u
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
	file *Spool
	err  error
}

func (f *File) decodeUnlessPlain(content io.ReaderAt) (*Spool, error) {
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
	spool, err := NewSpool()
	if err != nil {
		return nil, err
	}
	if _, err := spool.Write(decoded[:n]); err != nil {
		return nil, err
	}
	// The scan reports a file that breaks off, and what came before still serves.
	if _, err := io.Copy(spool, text); errors.Is(err, ErrTempFolder) {
		return nil, err
	}
	return spool, nil
}
