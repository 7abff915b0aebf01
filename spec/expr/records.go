package expr

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/suggest"
	"github.com/reentry/reentry/spec/value"
)

// recordProvider tells cel-go of a design's records, beside the types that it knows itself.
type recordProvider struct {
	types.Provider
	shapes map[string]*value.Shape
	// lacking holds, for each field that was not found, the first record that was asked for it.
	// cel-go's own complaint does not name the record.
	lacking map[string]*value.Shape
}

func newRecordProvider(shapes map[string]*value.Shape) recordProvider {
	return recordProvider{baseEnv().CELTypeProvider(), shapes, map[string]*value.Shape{}}
}

func (p recordProvider) FindIdent(name string) (ref.Val, bool) {
	if shape := p.shapes[name]; shape != nil {
		return shape.Type, true
	}
	return p.Provider.FindIdent(name)
}

func (p recordProvider) FindStructType(name string) (*types.Type, bool) {
	if shape := p.shapes[name]; shape != nil {
		return types.NewTypeTypeWithParam(shape.Type), true
	}
	return p.Provider.FindStructType(name)
}

func (p recordProvider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if shape := p.shapes[name]; shape != nil {
		typ := shape.FieldType(field)
		if typ == nil && p.lacking[field] == nil {
			p.lacking[field] = shape
		}
		return &types.FieldType{Type: typ}, typ != nil
	}
	return p.Provider.FindStructFieldType(name, field)
}

func (p recordProvider) NewValue(name string, fields map[string]ref.Val) ref.Val {
	shape := p.shapes[name]
	if shape == nil {
		return p.Provider.NewValue(name, fields)
	}
	record, err := shape.New(fields)
	if err != nil {
		return types.WrapErr(err)
	}
	return record
}

// convertSetFields lets a list stand for a set in a record's literal, as it can in an assignment.
func (l *Library) convertSetFields(parsed *cel.Ast) {
	r := newRewriter(parsed)
	walk(parsed.NativeRep().Expr(), func(node ast.Expr, _ []string) bool {
		shape := l.Records[node.AsStruct().TypeName()]
		if shape == nil {
			return true
		}
		for _, entry := range node.AsStruct().Fields() {
			field := entry.AsStructField()
			if typ := shape.FieldType(field.Name()); typ != nil && value.IsSet(typ) {
				r.wrap(field.Value(), func(inner ast.Expr) ast.Expr { return r.NewCall(0, "set", inner) })
			}
		}
		return true
	})
}

// NoSuchField records the use of a field that a record does not have.
func NoSuchField(at source.Position, shape *value.Shape, field string) {
	at.Failf("%s has no field %q", shape.Name, field).WithHint(suggest.Hint(field, shape.Fields))
}

// reportField records cel-go's complaint of a field that a record lacks, and reports whether it was one.
func (p recordProvider) reportField(text source.Text, issue *cel.Error) bool {
	match := undefinedField.FindStringSubmatch(issue.Message)
	if match == nil || p.lacking[match[1]] == nil {
		return false
	}
	NoSuchField(position(text, issue.Location.Line(), issue.Location.Column()), p.lacking[match[1]], match[1])
	return true
}
