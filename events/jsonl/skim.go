package jsonl

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Varying is a field whose kind of value differs from one record type to another.
type Varying interface {
	// Target returns a pointer to where a value of the kind goes, or nil to pass it over.
	Target(jsontext.Kind) any
}

// Mender is a record that can take some values whose type does not fit their field.
type Mender interface {
	// Mend stores the value of the named field, or returns false.
	Mend(field string, value Raw) bool
}

var errSyntax = errors.New("not valid JSON")

// ErrMisfit is in the cause of a line that is valid JSON, but has a value of the wrong type.
var ErrMisfit = errors.New("does not hold a valid")

// skimmer fills the fields that a record declares, and passes over the rest. It
// leaves all but the commonest values to the JSON library.
type skimmer struct {
	cursor
	record any
	// err is the first value that did not fit its field.
	err error
	// recent holds strings by a crude hash, since records repeat their types and ids.
	// It is nil where only one record is decoded.
	recent *[256]string
	// filled holds the shapes of the first types that it filled, which spares a lookup.
	filled []*shape
}

func (s *skimmer) decode(text []byte, target any) error {
	s.cursor, s.record, s.err = cursor{text: text}, target, nil
	s.fill(target, "")
	if s.peek(); s.broken || s.at < len(text) {
		return errSyntax
	}
	return s.err
}

func (s *skimmer) fill(target any, name string) {
	value := reflect.ValueOf(target).Elem()
	s.value(s.shapeOf(value.Type()), value, name)
}

func (s *skimmer) shapeOf(t reflect.Type) *shape {
	const mostKept = 16
	for _, known := range s.filled {
		if known.of == t {
			return known
		}
	}
	found := shapeOf(t)
	if len(s.filled) < mostKept {
		s.filled = append(s.filled, found)
	}
	return found
}

// value moves over the next value, which belongs to the named field, and puts it in v.
func (s *skimmer) value(shape *shape, v reflect.Value, name string) {
	switch first := s.peek(); {
	case shape.sort == rawSort:
		v.SetBytes(s.skip())
	case shape.sort == stringSort && first == '"':
		v.SetString(s.string())
	case shape.sort == boolSort && (first == 't' || first == 'f'):
		s.skip()
		v.SetBool(first == 't')
	case shape.sort == structSort && first == '{':
		s.object(shape, v)
	case shape.sort == sliceSort && first == '[':
		s.array(shape, v, name)
	case shape.sort == pointerSort && first != 'n':
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		s.value(shape.element, v.Elem(), name)
	case shape.sort == varyingSort:
		if target := v.Addr().Interface().(Varying).Target(jsontext.Value(s.text[s.at:]).Kind()); target != nil {
			s.fill(target, name)
		} else {
			s.skip()
		}
	default:
		s.delegate(s.skip(), v, name)
	}
}

func (s *skimmer) delegate(text []byte, v reflect.Value, name string) {
	if s.broken || json.Unmarshal(text, v.Addr().Interface(), lenient) == nil {
		return
	}
	mender, mended := s.record.(Mender)
	mended = mended && mender.Mend(name, text)
	if !mended && s.err == nil {
		s.err = fmt.Errorf("field %q %w %s", name, ErrMisfit, describe(v.Type()))
	}
}

func (s *skimmer) object(shape *shape, v reflect.Value) {
	var unknown []byte
	start := unsafe.Pointer(v.UnsafeAddr())
	for more := s.enter('}'); more; more = s.more('}') {
		quoted, plain := s.name()
		switch f := shape.field(quoted, plain); {
		case f != nil && f.shape.sort == rawSort:
			// Most fields are raw, and reflection would cost more than passing over them.
			*(*Raw)(unsafe.Add(start, f.offset)) = s.skip()
		case f != nil:
			s.value(f.shape, v.FieldByIndex(f.index), f.name)
		case shape.unknown != nil:
			unknown = append(append(append(append(unknown, ','), quoted...), ':'), s.skip()...)
		default:
			s.skip()
		}
	}
	if unknown != nil {
		unknown[0] = '{'
		s.delegate(append(unknown, '}'), v.FieldByIndex(shape.unknown), "")
	}
}

// array uses the room that a slice has already, as the JSON library does.
func (s *skimmer) array(shape *shape, v reflect.Value, name string) {
	v.SetLen(0)
	for more := s.enter(']'); more; more = s.more(']') {
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		element := v.Index(v.Len() - 1)
		element.SetZero()
		s.value(shape.element, element, name)
	}
	if v.IsNil() {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
}

func (s *skimmer) string() string {
	const longestKept = 64
	start := s.at
	plain := s.skipString()
	quoted := s.text[start:s.at]
	if len(quoted) > checkedLength && !jsontext.Value(quoted).IsValid(jsontext.AllowInvalidUTF8(true)) {
		s.fail()
	}
	if !plain || len(quoted) > longestKept || s.recent == nil {
		return Raw(quoted).Text()
	}
	text := quoted[1 : len(quoted)-1]
	kept := &s.recent[uint8(len(text)*101+int(quoted[len(quoted)/2])*37+int(quoted[max(len(quoted)-3, 0)])*10+int(quoted[len(quoted)-2]))]
	switch {
	case *kept == string(text):
	case utf8.Valid(text):
		*kept = string(text)
	default:
		return Raw(quoted).Text()
	}
	return *kept
}

// describe names a type as the writer of a log would.
func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t.PkgPath() == "time":
		return "RFC 3339 time"
	case kind == reflect.Struct || kind == reflect.Map:
		return "object"
	case kind == reflect.Slice:
		return "list"
	default:
		return kind.String()
	}
}
