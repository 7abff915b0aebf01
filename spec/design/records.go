package design

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

// declareRecords names all the records before it reads any field, so their order does not matter.
func (p *parser) declareRecords() {
	shapes := p.scope.Library.Records
	for _, record := range p.records {
		if record.name == "set" || record.name == "dyn" {
			record.key.Failf("%q is a type already", record.name).WithHint("choose another name")
		} else if _, ok := p.scope.NewName(record.key); ok {
			shapes[record.name] = value.NewShape(record.name)
		}
	}
	for _, record := range p.records {
		if shapes[record.name] != nil {
			p.declareFields(record, nil)
		}
	}
}

// declareFields fills in a record's shape, once. Holders are the records that wait for it as a field.
func (p *parser) declareFields(record *entry, holders []string) {
	shape := p.scope.Library.Records[record.name]
	if len(shape.Fields) > 0 {
		return
	}
	holders = append(holders, record.name)
	for key, node := range record.value.Entries() {
		if !expr.IsFieldName(key.String()) {
			key.Failf("%q cannot be the name of a field", key.String()).WithHint("use letters, digits and _, and none of in, true, false and null")
		}
		typ := p.readType(node)
		if !node.Present() {
			key.Failf("the field %s needs a type", key.String())
		}
		shape.Declare(key.String(), typ, p.zero(node, typ, holders))
	}
}

// zero returns the value of a field that a record leaves out.
func (p *parser) zero(node source.Node, typ *cel.Type, holders []string) ref.Val {
	var zero ref.Val
	switch shape := p.scope.Library.Records[typ.TypeName()]; {
	case slices.Contains(holders, typ.TypeName()):
		node.Failf("%s cannot hold itself", typ).WithHint("a list or a set of them may be empty, so it can")
		zero = expr.Zero(cel.IntType)
	case shape != nil:
		p.declareFields(p.records[p.records.find(shape.Name)], holders)
		zero, _ = shape.New(nil) // Only a field that is given can be wrong.
	case value.IsSet(typ):
		zero = value.NewSet(nil)
	case typ == cel.DynType:
		zero = expr.Zero(cel.IntType)
	default:
		zero, _ = value.Settle(expr.Zero(typ), typ) // A design can hold every type that it can name.
	}
	return zero
}

// recordLiteral returns the record that a YAML mapping of expressions gives, or nil after a mistake.
func (p *parser) recordLiteral(d *declaration, node source.Node, shape *value.Shape) ref.Val {
	fields := map[string]ref.Val{}
	for key, item := range node.Entries() {
		if typ := shape.FieldType(key.String()); typ == nil {
			expr.NoSuchField(key.Position, shape, key.String())
		} else {
			fields[key.String()], _ = p.initial(d, item, typ, false)
		}
	}
	record, err := shape.New(fields)
	if err != nil {
		node.Failf("%v", err)
		return nil
	}
	return record
}

// newName is scope.NewName for a design, where records have names too.
func (p *parser) newName(scope expr.Scope, node source.Node) (string, bool) {
	if name := node.String(); p.scope.Library.Records[name] != nil {
		node.Failf("%q is the name of a record", name).WithHint("choose another name")
		return name, false
	}
	return scope.NewName(node)
}

// isFieldLabel reports whether a token is the f of Record{f: x}.
func (p *parser) isFieldLabel(tokens []expr.Token, i int) bool {
	if i == 0 || tokens[i-1].Text != "{" && tokens[i-1].Text != "," {
		return false
	}
	for open := i - 1; open > 0; open-- {
		if tokens[open].Depth < tokens[i].Depth {
			return tokens[open].Text == "{" && p.scope.Library.Records[tokens[open-1].Text] != nil
		}
	}
	return false
}
