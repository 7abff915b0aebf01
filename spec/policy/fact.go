package policy

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

func (p *parser) fact(key, definition source.Node) {
	name, ok := p.scope.NewName(key)
	if !ok {
		return
	}
	// A fact that does not compile stays dyn, so that its users add no mistakes.
	fact := &Fact{Name: name, Type: cel.DynType}
	if definition.IsMapping() {
		p.register(fact, definition.Fields(FactKeys...))
	} else if fact.Expr = p.checkKinds(p.Compile(definition.Text(), nil)); fact.Expr != nil {
		fact.Type = fact.Expr.Type
	}
	p.declareFact(name, fact, Current)
	p.policy.Facts = append(p.policy.Facts, fact)
}

func (p *parser) register(fact *Fact, fields source.Fields) {
	fact.Label = fields.Get("label").String()
	fact.Shared = sharedByTask(fields.Get("scope"), p.policy.Shared)
	fact.Count = fields.Get("count").Bool()
	fact.Key = p.optional(fields.Get("key"), nil)

	previous := "previous." + fact.Name
	switch value := fields.Get("value"); {
	case value.Present() && fact.Count:
		value.Failf("a register keeps a value or a count, not both").WithHint("make it two facts")
	case value.Present():
		p.declareFact(previous, fact, Previous)
		if fact.Value = p.optional(value, nil); fact.Value == nil {
			break
		}
		fact.Type = fact.Value.Type
		if fact.Type.Kind() == types.DynKind && slices.Contains(fact.Value.Reads, previous) {
			value.Failf("the type of this value depends on itself").WithHint("wrap it in int(...) or string(...)")
		}
	case fact.Count:
		fact.Type = cel.IntType
	default:
		fact.Type = cel.BoolType
	}
	p.declareFact(previous, fact, Previous)

	fact.From = p.optional(fields.Require("from"), cel.BoolType)
	fact.Until = p.optional(fields.Get("until"), cel.BoolType)
}

func (p *parser) declareFact(name string, fact *Fact, view View) {
	p.declare(name, fact.Type, Input{Fact: fact, View: view})
	if fact.Key != nil {
		p.declare(expr.ByKey(name), cel.MapType(cel.DynType, fact.Type), Input{Fact: fact, View: view, ByKey: true})
	}
}
