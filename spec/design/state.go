package design

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

// declaration is a variable, a definition or a helper. Each is compiled when first needed,
// so that an extending design can replace one with what uses its own additions.
type declaration struct {
	*entry
	variable *Variable
	isHelper bool
	started  bool
}

func (p *parser) declareConstant(name string, typ *cel.Type, value ref.Val) {
	if value == nil {
		value = types.NewErr("%s has no value", name)
	}
	p.scope.Scope[name], p.design.symbols[name] = typ, symbol{constant: value}
}

func (p *parser) declareState() {
	taken := p.scope.With("", nil)
	entries := slices.Concat(p.state, p.define)
	for i, e := range entries {
		if i >= len(p.state) && e.name != e.key.String() {
			if taken[e.name] != nil {
				e.key.Failf("the name %q is already in use", e.name).WithHint("choose another name")
			} else {
				p.pending[e.name] = &declaration{entry: e, isHelper: true}
			}
			continue
		}
		if _, ok := p.newName(taken, e.key); !ok {
			continue
		}
		taken[e.name] = cel.DynType
		p.pending[e.name] = &declaration{entry: e}
		if i < len(p.state) {
			variable := &Variable{Name: e.name, Type: cel.DynType, KeptLevels: value.MaxDepth}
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
	switch {
	case d.variable != nil:
		p.variable(d)
	case d.isHelper:
		p.helper(d)
	default:
		p.definition(d)
	}
	delete(p.pending, d.name)
}

// compileIn compiles part of a declaration, after those that it mentions.
func (p *parser) compileIn(owner *declaration, node source.Node, want *cel.Type) *expr.Expr {
	if !p.declareMentioned(owner, node) {
		return nil
	}
	return compile(p.scope, node, want)
}

// declareMentioned returns false if what node mentions depends on its owner.
func (p *parser) declareMentioned(owner *declaration, node source.Node) bool {
	if node.Tag() != "!!str" {
		return true
	}
	tokens := slices.Collect(expr.Tokens(node.Text().String()))
	for i, token := range tokens {
		called := i+1 < len(tokens) && tokens[i+1].Text == "("
		switch used := p.pending[token.Text]; {
		case used == nil || used.isHelper != called || i > 0 && tokens[i-1].Text == "." || p.isFieldLabel(tokens, i):
		case used == owner && called:
			node.Text().At(token.Start).Failf("%s cannot call itself", owner.name)
			return false
		case used == owner:
		case used.started:
			node.Text().At(token.Start).Failf("%s and %s depend on each other", owner.name, used.name)
			return false
		default:
			p.declare(used)
		}
	}
	return true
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
		p.scope.Scope[d.name], p.design.symbols[d.name] = e.Type, symbol{definition: e}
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
		declared, node = p.readType(fields.Require("type")), fields.Require("init")
	} else if !node.Present() {
		d.key.Failf("%s needs an initial value", d.name)
	}
	if node.Present() {
		v.Initial, v.Type = p.initial(d, node, declared, false)
	}
	if declared == nil && v.Initial != nil && len(Elements(v.Initial)) == 0 && slices.Contains(v.Type.Parameters(), cel.DynType) {
		example := map[bool]string{true: `{type: list(string), init: []}`, false: `{type: "map(string, int)", init: {}}`}
		if value.IsSet(v.Type) {
			example[false] = `{type: set(string), init: []}`
		}
		node.Failf("the type of %s cannot be inferred from an empty value", d.name).WithHint("write it as in " + example[v.Type.Kind() == types.ListKind])
	}
	p.scope.Scope[d.name] = v.Type
}

// initial evaluates an expression, or a YAML list or mapping of them. The value
// is nil after a mistake.
func (p *parser) initial(d *declaration, node source.Node, want *cel.Type, constant bool) (ref.Val, *cel.Type) {
	result, typ := p.literal(d, node, want, constant)
	if want != nil && !expr.Assignable(want, typ) {
		node.Failf("this is %s, where %s is needed", typ, want)
	}
	if want != nil {
		typ = want
	}
	if p.broken() {
		return nil, typ
	}
	result, err := value.Settle(result, typ)
	if err != nil {
		node.Failf("%v", err)
	}
	return result, typ
}

// literal takes a mapping for a record where one is wanted, and an empty one for a set. Want may be nil.
func (p *parser) literal(d *declaration, node source.Node, want *cel.Type, constant bool) (ref.Val, *cel.Type) {
	want = join(want, want)
	var keys, values *cel.Type
	switch isMapping := node.IsMapping() && !strings.Contains(firstKey(node), "?"); {
	case node.IsList():
		var elements []ref.Val
		for _, item := range node.Items() {
			element, typ := p.literal(d, item, value.Parameter(want, 0), constant)
			elements, values = append(elements, element), join(values, typ)
		}
		return NewList(elements), cel.ListType(join(values, values))
	case isMapping && p.scope.Library.Records[want.TypeName()] != nil:
		return p.recordLiteral(d, node, p.scope.Library.Records[want.TypeName()]), want
	case isMapping && value.IsSet(want) && firstKey(node) == "":
		return value.NewSet(nil), want
	case isMapping:
		entries := map[ref.Val]ref.Val{}
		for key, item := range node.Entries() {
			name, keyType := ref.Val(types.String(key.String())), cel.StringType
			if key.Tag() == "!!int" || key.Tag() == "!!bool" {
				name, keyType = expr.Literal(key)
			}
			part, typ := p.literal(d, item, value.Parameter(want, 1), constant)
			entries[name], keys, values = part, join(keys, keyType), join(values, typ)
		}
		return types.NewRefValMap(types.DefaultTypeAdapter, entries), cel.MapType(join(keys, keys), join(values, values))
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
