package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Preparer is a record that does more work on the core that decoded it.
// An error skips the record.
type Preparer interface{ Prepare() error }

// Span says which bytes of the scanned text hold a record.
type Span struct {
	Offset int64
	Size   int
}

// Located is a record that is told its span, before any Prepare. Embedding a Location makes one.
type Located interface{ Locate(Span) }

// Location holds the span of the record that embeds it.
type Location struct{ span Span }

// Locate implements Located.
func (l *Location) Locate(span Span) { l.span = span }

// Span returns where the record lies.
func (l *Location) Span() Span { return l.span }

var errNotObject = errors.New("not a JSON object")

// batch is one chunk of lines and the records in it.
type batch[T any] struct {
	text    []byte
	offset  int64
	lines   int
	entries []entry[T]
	skimmer skimmer
	decoded sync.WaitGroup
}

type entry[T any] struct {
	record T
	line   int
	err    error
}

var spares sync.Map // from the type of a record to a *sync.Pool of its batches

func sparesOf[T any]() *sync.Pool {
	pool, ok := spares.Load(reflect.TypeFor[T]())
	if !ok {
		pool, _ = spares.LoadOrStore(reflect.TypeFor[T](), &sync.Pool{New: func() any { return &batch[T]{skimmer: skimmer{recent: new([256]string)}} }})
	}
	return pool.(*sync.Pool)
}

// nextBatch reads the next chunk of a source.
func nextBatch[T any](source *chunker) *batch[T] {
	b := sparesOf[T]().Get().(*batch[T])
	b.text, b.offset = source.next(), source.offset
	source.offset += int64(len(b.text))
	return b
}

func (b *batch[T]) holdsLongLine() bool { return len(b.text) > longLine }

// recycle ends the use of a batch.
func (b *batch[T]) recycle() {
	release(b.text)
	if b.holdsLongLine() {
		clear(b.entries[:cap(b.entries)]) // They would keep the line in memory.
	}
	b.text, b.skimmer.text, b.lines, b.entries = nil, nil, 0, b.entries[:0]
	sparesOf[T]().Put(b)
}

func (b *batch[T]) decodeAll() {
	// Unlike bytes.Lines, Cut leaves each line the capacity that decode goes by.
	for rest := b.text; len(rest) > 0; {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte{'\n'})
		b.lines++
		b.decodeLine(bytes.TrimSpace(line))
	}
}

func (b *batch[T]) deliver(offset int, visit func(int, *T) bool, skip func(int, error)) bool {
	for i := range b.entries {
		if e := &b.entries[i]; e.err != nil {
			skip(offset+e.line, explain(e.err))
		} else if !visit(offset+e.line, &e.record) {
			return false
		}
	}
	return true
}

func (b *batch[T]) decodeLine(line []byte) {
	if len(line) == 0 || b.decode(line) == nil {
		return
	}
	// Two writers, or a lost newline, leave several records on one line.
	b.entries = slices.Delete(b.entries, len(b.entries)-1, len(b.entries))
	values := jsontext.NewDecoder(bytes.NewBuffer(line), lenient)
	for {
		value, err := values.ReadValue()
		if err == nil && value.Kind() != '{' {
			err = errNotObject
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				b.entries = append(b.entries, entry[T]{line: b.lines, err: err})
			}
			return
		}
		end := int(values.InputOffset())
		_ = b.decode(line[end-len(value) : end]) // The entry keeps the error.
	}
}

func (b *batch[T]) decode(text []byte) error {
	b.entries = slices.Grow(b.entries, 1)[:len(b.entries)+1]
	e := &b.entries[len(b.entries)-1]
	// A record is large, so the core that fills it clears it too.
	*e = entry[T]{}
	e.line, e.err = b.lines, errNotObject
	if text[0] == '{' {
		e.err = b.skimmer.decode(text, &e.record)
	}
	if record, ok := any(&e.record).(Located); ok {
		// The text is a slice of the batch's, so their capacities differ by its offset.
		record.Locate(Span{Offset: b.offset + int64(cap(b.text)-cap(text)), Size: len(text)})
	}
	if record, ok := any(&e.record).(Preparer); ok && e.err == nil {
		e.err = record.Prepare()
	}
	return e.err
}

// explain words a decoding error for someone who has the line in front of them.
func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the line is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return err
}
