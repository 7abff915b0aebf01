package jsonl

import (
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// sort says how a skimmer fills a type.
type sort uint8

const (
	librarySort sort = iota
	rawSort
	varyingSort
	stringSort
	boolSort
	structSort
	sliceSort
	pointerSort
)

// shape is what a skimmer needs to know of a type, worked out once.
type shape struct {
	of      reflect.Type
	sort    sort
	element *shape
	// fields holds a struct's tagged fields, by the slot of their names.
	fields *[256]*field
	// unknown is the index of the field tagged embed, which takes all other members.
	unknown []int
}

type field struct {
	name  string
	index []int
	// offset is where the field lies in its struct.
	offset uintptr
	shape  *shape
	// next is another field with the same slot.
	next *field
}

// slot is a crude hash of a name that is not empty.
func slot(name []byte) uint8 { return uint8(len(name))*47 + name[0]*11 + name[len(name)-1] }

var shapes sync.Map // from reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if !ok {
		known, _ = shapes.LoadOrStore(t, shaping{}.shape(t))
	}
	return known.(*shape)
}

// shaping holds the shapes begun, since a record can hold others of its type.
type shaping map[reflect.Type]*shape

func (begun shaping) shape(t reflect.Type) *shape {
	if s := begun[t]; s != nil {
		return s
	}
	s := &shape{of: t}
	begun[t] = s
	switch pointer := reflect.PointerTo(t); {
	case t == reflect.TypeFor[Raw]():
		s.sort = rawSort
	case pointer.Implements(reflect.TypeFor[Varying]()):
		s.sort = varyingSort
	case pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
	case t.Kind() == reflect.String:
		s.sort = stringSort
	case t.Kind() == reflect.Bool:
		s.sort = boolSort
	case t.Kind() == reflect.Slice:
		s.sort, s.element = sliceSort, begun.shape(t.Elem())
	case t.Kind() == reflect.Pointer:
		s.sort, s.element = pointerSort, begun.shape(t.Elem())
	case t.Kind() == reflect.Struct:
		s.sort, s.fields = structSort, new([256]*field)
		begun.addFields(s, t)
	}
	return s
}

func (begun shaping) addFields(s *shape, t reflect.Type) {
	for _, f := range reflect.VisibleFields(t) {
		switch name, option, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case option == "embed":
			s.unknown = f.Index
		case name != "" && name != "-":
			last := &s.fields[slot([]byte(name))]
			for *last != nil {
				last = &(*last).next
			}
			*last = &field{name: name, index: f.Index, offset: offsetOf(t, f.Index), shape: begun.shape(f.Type)}
		}
	}
}

// offsetOf panics at a field of an embedded pointer, which lies in no struct of the type.
func offsetOf(t reflect.Type, index []int) (offset uintptr) {
	for _, i := range index {
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset
}

func (s *shape) field(quoted []byte, plain bool) *field {
	var name []byte
	if plain {
		name = quoted[1 : len(quoted)-1]
	} else {
		name = []byte(Raw(quoted).Text())
	}
	if len(name) == 0 {
		return nil
	}
	f := s.fields[slot(name)]
	for f != nil && f.name != string(name) {
		f = f.next
	}
	return f
}
