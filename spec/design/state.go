package design

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

// declaration is a variable or a definition. Each is compiled when first needed,
// so that an extending design can replace one with what uses its own additions.
type declaration struct {
	*entry
	variable *Variable
	started  bool
}

func (p *parser) declareConstant(name string, typ *cel.Type, value ref.Val) {
	if value == nil {
		value = types.NewErr("%s has no value", name)
	}
	p.scope[name], p.design.symbols[name] = typ, symbol{constant: value}
}

func (p *parser) declareState() {
	taken := p.scope.With("", nil)
	entries := slices.Concat(p.state, p.define)
	for i, e := range entries {
		if _, ok := taken.NewName(e.key); !ok {
			continue
		}
		taken[e.name] = cel.DynType
		p.pending[e.name] = &declaration{entry: e}
		if i < len(p.state) {
			variable := &Variable{Name: e.name, Type: cel.DynType}
			p.pending[e.name].variable = variable
			p.design.symbols[e.name] = symbol{variable: len(p.design.Variables)}
			p.design.symbols["previous."+e.name] = symbol{variable: len(p.design.Variables), previous: true}
			p.design.Variables = append(p.design.Variables, variable)
		}
	}
	for _, e := range entries {
		if d := p.pending[e.name]; d != nil {
			p.declare(d)
		}
	}
}

func (p *parser) declare(d *declaration) {
	d.started = true
	if d.variable != nil {
		p.variable(d)
	} else {
		p.definition(d)
	}
	delete(p.pending, d.name)
}

// compileIn compiles part of a declaration, after those that it mentions.
func (p *parser) compileIn(owner *declaration, node source.Node, want *cel.Type) *expr.Expr {
	if node.Tag() == "!!str" {
		previous := ""
		for token := range expr.Tokens(node.Text().String()) {
			switch used := p.pending[token.Text]; {
			case used == nil || used == owner || previous == ".":
			case used.started:
				node.Text().At(token.Start).Failf("%s and %s depend on each other", owner.name, used.name)
				return nil
			default:
				p.declare(used)
			}
			previous = token.Text
		}
	}
	return compile(p.scope, node, want)
}

func (p *parser) definition(d *declaration) {
	if d.value.IsList() || d.value.IsMapping() {
		value, typ := p.initial(d, d.value, nil, true)
		p.declareConstant(d.name, typ, value)
		return
	}
	e := p.compileIn(d, d.value, nil)
	switch {
	case e == nil:
		p.declareConstant(d.name, cel.DynType, nil)
	case p.constant(e, nil):
		p.declareConstant(d.name, e.Type, p.evaluate(e, e.Type))
	default:
		p.scope[d.name], p.design.symbols[d.name] = e.Type, symbol{definition: e}
	}
}

// firstKey tells a mapping from an unquoted `a ? b : c`, which YAML reads as one.
func firstKey(node source.Node) string {
	for key := range node.Entries() {
		return key.String()
	}
	return ""
}

// constant reports whether an expression reads only constants and the given choices.
func (p *parser) constant(e *expr.Expr, choices []Choice) bool {
	return e == nil || !slices.ContainsFunc(e.Reads, func(name string) bool {
		return p.design.symbols[name].constant == nil && !slices.ContainsFunc(choices, func(c Choice) bool { return c.Name == name })
	})
}

// broken reports whether a mistake is known, after which nothing is evaluated.
func (p *parser) broken() bool {
	return len(p.errs) > 0 || slices.ContainsFunc(p.files, func(f *source.File) bool { return f.Err() != nil })
}

// evaluate returns the value of an expression in the initial state.
func (p *parser) evaluate(e *expr.Expr, want *cel.Type) ref.Val {
	if p.broken() {
		return nil
	}
	value, err := (&frame{design: p.design, state: p.design.Initial()}).settled(e, want)
	if err != nil {
		p.errs = append(p.errs, err)
	}
	return value
}

func (p *parser) variable(d *declaration) {
	v, node := d.variable, d.value
	var declared *cel.Type
	if node.Has("type") || node.Has("init") {
		fields := node.Fields(VariableKeys...)
		declared, node = readType(fields.Require("type")), fields.Require("init")
	} else if !node.Present() {
		d.key.Failf("%s needs an initial value", d.name)
	}
	if node.Present() {
		v.Initial, v.Type = p.initial(d, node, declared, false)
	}
	if declared == nil && v.Initial != nil && len(Elements(v.Initial)) == 0 && slices.Contains(v.Type.Parameters(), cel.DynType) {
		example := map[bool]string{true: `{type: list(string), init: []}`, false: `{type: "map(string, int)", init: {}}`}
		node.Failf("the type of %s cannot be inferred from an empty value", d.name).WithHint("write it as in " + example[v.Type.Kind() == types.ListKind])
	}
	p.scope[d.name] = v.Type
}

// initial evaluates an expression, or a YAML list or mapping of them. The value
// is nil after a mistake.
func (p *parser) initial(d *declaration, node source.Node, want *cel.Type, constant bool) (ref.Val, *cel.Type) {
	value, typ := p.literal(d, node, constant)
	if want != nil && !expr.Assignable(want, typ) {
		node.Failf("this is %s, where %s is needed", typ, want)
	}
	if want != nil {
		typ = want
	}
	if p.broken() {
		return nil, typ
	}
	value, err := settle(value, typ)
	if err != nil {
		node.Failf("%v", err)
	}
	return value, typ
}

func (p *parser) literal(d *declaration, node source.Node, constant bool) (ref.Val, *cel.Type) {
	var keys, values *cel.Type
	switch {
	case node.IsList():
		var elements []ref.Val
		for _, item := range node.Items() {
			element, typ := p.literal(d, item, constant)
			elements, values = append(elements, element), join(values, typ)
		}
		return NewList(elements), cel.ListType(join(values, values))
	case node.IsMapping() && !strings.Contains(firstKey(node), "?"):
		entries := map[ref.Val]ref.Val{}
		for key, item := range node.Entries() {
			name, keyType := ref.Val(types.String(key.String())), cel.StringType
			if key.Tag() == "!!int" || key.Tag() == "!!bool" {
				name, keyType = expr.Literal(key)
			}
			value, typ := p.literal(d, item, constant)
			entries[name], keys, values = value, join(keys, keyType), join(values, typ)
		}
		return newMap(entries), cel.MapType(join(keys, keys), join(values, values))
	case isEmptyString(node):
		return types.String(""), cel.StringType
	}
	e := p.compileIn(d, node, nil)
	if e == nil {
		return nil, cel.DynType
	}
	if constant && !p.constant(e, nil) {
		node.Failf("a definition that reads the state must be one expression").WithHint("put the whole of it in quotes")
	}
	return p.evaluate(e, e.Type), e.Type
}
