package design

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

var actionName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

func (p *parser) action(e *entry) *Action {
	if !actionName.MatchString(e.name) {
		e.key.Failf("%q cannot be the name of an action", e.name).WithHint("use letters, digits and _ - .")
	}
	action := &Action{Name: e.name, Fault: e.fields.Get("fault").Bool()}
	action.Fair = fairness(e, action.Fault)
	scope := maps.Clone(p.scope)
	action.Each = p.choices(scope, e.fields.Get("each"))
	effects := maps.Clone(scope)
	for _, variable := range p.design.Variables {
		effects["previous."+variable.Name] = variable.Type
	}
	add := func(part *entry, prefix string) {
		fields := part.fields
		action.when = append(action.when, guards(scope, part.value, fields, prefix+"when")...)
		for _, item := range oneOrMore(fields.Get(prefix + "do")) {
			action.do = append(action.do, p.assignment(effects, item))
		}
		for _, item := range oneOrMore(fields.Get(prefix + "emit")) {
			action.emit = append(action.emit, p.emission(maps.Clone(effects), item))
		}
	}
	add(e, "")
	for _, amendment := range e.amendments {
		add(amendment, "also_")
	}
	if !p.broken() {
		fixed := slices.DeleteFunc(slices.Clone(action.Each), func(c Choice) bool { return !c.Fixed })
		action.Instances = p.bind(fixed)
	}
	return action
}

// bind returns each way to bind choices that are fixed.
func (p *parser) bind(choices []Choice) [][]Binding {
	chosen, err := (&frame{design: p.design}).bindings(choices, nil)
	if err != nil {
		p.errs = append(p.errs, err)
	}
	return chosen
}

// choices compiles an `each`, and adds its names to scope.
func (p *parser) choices(scope expr.Scope, node source.Node) []Choice {
	var choices []Choice
	for key, values := range node.Entries() {
		name, _ := scope.NewName(key)
		choice := Choice{Name: name, Fixed: len(choices) == 0 || choices[len(choices)-1].Fixed}
		if values.IsList() {
			for _, item := range values.Items() {
				if e := compile(scope, item, nil); e != nil {
					choice.items, choice.typ = append(choice.items, e), join(choice.typ, e.Type)
				}
			}
		} else if choice.from = compile(scope, values, nil); choice.from != nil {
			if _, _, ok := subscriptTypes(choice.from.Type); !ok {
				values.Failf("this is %s, where a list or a map is needed", choice.from.Type).WithHint("lists.range(n) counts from 0 up to n - 1")
			}
			choice.typ = parameter(choice.from.Type, 0)
		}
		for _, e := range append([]*expr.Expr{choice.from}, choice.items...) {
			choice.Fixed = choice.Fixed && p.constant(e, choices)
		}
		choice.typ = join(choice.typ, choice.typ)
		scope[name], choices = choice.typ, append(choices, choice)
	}
	return choices
}

func (p *parser) assignment(scope expr.Scope, node source.Node) assignment {
	if node.IsMapping() || node.IsList() {
		node.Failf("expected an assignment, such as x = 1").WithHint(quoteIt)
		return assignment{}
	}
	text := node.Text()
	target, valueStart := splitAssignment(text.String())
	if target == nil {
		if !text.Refused() {
			text.At(0).Failf("expected an assignment, such as x = 1").WithHint(`within [ ], quote an assignment that holds a comma or a bracket`)
		}
		return assignment{}
	}
	a := assignment{at: text.At(0), typ: cel.DynType}
	name := target[0].Text
	switch a.variable = slices.IndexFunc(p.design.Variables, func(v *Variable) bool { return v.Name == name }); {
	case a.variable >= 0:
		variable := p.design.Variables[a.variable]
		variable.Replaced = variable.Replaced || len(target) == 1
		a.path, a.typ = subscripts(scope, text, target[1:], variable.Type)
	case scope[name] != nil:
		a.at.Failf("%s cannot be assigned", name).WithHint("only what is declared under state: changes")
	default:
		a.at.Unknown("variable", name, p.state.names())
	}
	a.value = scope.Compile(text.Slice(valueStart, len(text.String())), a.typ)
	return a
}

// splitAssignment returns the tokens before the "=", and the offset after it.
func splitAssignment(text string) (target []expr.Token, valueStart int) {
	for token := range expr.Tokens(text) {
		target = append(target, token)
		rest := strings.TrimSpace(text[token.End:])
		if token.Depth == 0 && strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") {
			return target, token.End + strings.Index(text[token.End:], "=") + 1
		}
	}
	return nil, 0
}

// subscripts compiles what follows the variable in a target, and returns the type that it leads to.
func subscripts(scope expr.Scope, text source.Text, tokens []expr.Token, typ *cel.Type) ([]subscript, *cel.Type) {
	var path []subscript
	for len(tokens) > 0 {
		key, element, indexed := subscriptTypes(typ)
		first := tokens[0]
		end := slices.IndexFunc(tokens, func(t expr.Token) bool { return t.Text == "]" && t.Depth == 0 })
		switch {
		case first.Text == "[" && end > 0 && indexed:
			path, tokens = append(path, subscript{index: scope.Compile(text.Slice(first.End, tokens[end].Start), key)}), tokens[end+1:]
		case first.Text == "." && len(tokens) > 1 && indexed && (key.Kind() == types.StringKind || key.Kind() == types.DynKind):
			path, tokens = append(path, subscript{field: tokens[1].Text}), tokens[2:]
		case first.Text == "[" || first.Text == ".":
			text.At(first.Start).Failf("%s has no such part to assign", typ)
			return nil, cel.DynType
		default:
			text.At(first.Start).Failf("only x, x[i] and x.key can be assigned").WithHint("write x = x + 1 in full")
			return nil, cel.DynType
		}
		typ = element
	}
	return path, typ
}
