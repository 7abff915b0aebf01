package value

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// Shape declares a type of record.
type Shape struct {
	Name string
	Type *types.Type
	// Fields, Types and Defaults run in parallel. A field that is left out has its default.
	Fields   []string
	Types    []*types.Type
	Defaults []ref.Val
}

// NewShape returns a shape with no fields yet.
func NewShape(name string) *Shape { return &Shape{Name: name, Type: types.NewObjectType(name)} }

// Declare adds a field.
func (s *Shape) Declare(field string, typ *types.Type, otherwise ref.Val) {
	s.Fields, s.Types, s.Defaults = append(s.Fields, field), append(s.Types, typ), append(s.Defaults, otherwise)
}

// FieldType returns the type of a field, or nil if there is no such field.
func (s *Shape) FieldType(field string) *types.Type {
	if i := slices.Index(s.Fields, field); i >= 0 {
		return s.Types[i]
	}
	return nil
}

// New returns the record with these fields, which it settles.
func (s *Shape) New(given map[string]ref.Val) (*Record, error) {
	fields := slices.Clone(s.Defaults)
	for i, name := range s.Fields {
		if given[name] == nil {
			continue
		}
		var err error
		if fields[i], err = Settle(given[name], s.Types[i]); err != nil {
			return nil, fmt.Errorf("%s.%s: %w", s.Name, name, err)
		}
	}
	return &Record{newCompound(fields), s}, nil
}

// Record is a settled value with the fields that its shape declares.
type Record struct {
	compound
	Shape *Shape
}

// Type implements ref.Val.
func (r *Record) Type() ref.Type { return r.Shape.Type }

// ConvertToType implements ref.Val.
func (r *Record) ConvertToType(to ref.Type) ref.Val { return convert(r, to) }

// Equal implements ref.Val.
func (r *Record) Equal(other ref.Val) ref.Val {
	record, ok := other.(*Record)
	return types.Bool(ok && Compare(r, record) == 0)
}

// Field returns the value of the shape's field with that index.
func (r *Record) Field(index int) ref.Val { return r.parts[index] }

func (r *Record) index(field ref.Val) (int, error) {
	name, _ := field.(types.String)
	if i := slices.Index(r.Shape.Fields, string(name)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%s has no field %s", r.Shape.Name, Format(field))
}

// Get implements traits.Indexer.
func (r *Record) Get(field ref.Val) ref.Val {
	i, err := r.index(field)
	if err != nil {
		return types.WrapErr(err)
	}
	return r.parts[i]
}

// IsSet answers has(r.field): whether the record's type has the field.
func (r *Record) IsSet(field ref.Val) ref.Val {
	_, err := r.index(field)
	return types.Bool(err == nil)
}
