package design

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

var actionName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

func (p *parser) action(e *entry) *Action {
	if !actionName.MatchString(e.name) {
		e.key.Failf("%q cannot be the name of an action", e.name).WithHint("use letters, digits and _ - .")
	}
	action := &Action{Name: e.name, Fault: e.fields.Get("fault").Bool()}
	action.Fair, action.Forgotten = fairness(e, action.Fault), forgotten(e)
	scope := p.scope.Inner()
	action.Each = p.choices(scope, e.fields.Get("each"))
	effects := scope.Inner()
	for _, variable := range p.design.Variables {
		effects.Scope["previous."+variable.Name] = variable.Type
	}
	add := func(part *entry, prefix string) {
		fields := part.fields
		action.when = append(action.when, guards(scope, part.value, fields, prefix+"when")...)
		for _, item := range oneOrMore(fields.Get(prefix + "do")) {
			action.do = append(action.do, p.assignment(effects, item))
		}
		for _, item := range oneOrMore(fields.Get(prefix + "emit")) {
			action.emit = append(action.emit, p.emission(effects.Inner(), item))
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
func (p *parser) choices(scope expr.Env, node source.Node) []Choice {
	var choices []Choice
	for key, values := range node.Entries() {
		name, _ := p.newName(scope.Scope, key)
		choice := Choice{Name: name, Fixed: len(choices) == 0 || choices[len(choices)-1].Fixed}
		if values.IsList() {
			for _, item := range values.Items() {
				if e := compile(scope, item, nil); e != nil {
					choice.items, choice.typ = append(choice.items, e), join(choice.typ, e.Type)
				}
			}
		} else if choice.from = compile(scope, values, nil); choice.from != nil {
			if !isCollection(choice.from.Type) {
				values.Failf("this is %s, where a list, a set or a map is needed", choice.from.Type).WithHint("lists.range(n) counts from 0 up to n - 1")
			}
			choice.typ = value.Parameter(choice.from.Type, 0)
		}
		for _, e := range append([]*expr.Expr{choice.from}, choice.items...) {
			choice.Fixed = choice.Fixed && p.constant(e, choices)
		}
		choice.typ = join(choice.typ, choice.typ)
		scope.Scope[name], choices = choice.typ, append(choices, choice)
	}
	return choices
}

func (p *parser) assignment(scope expr.Env, node source.Node) assignment {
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
		a.path, a.typ = subscripts(scope, text, target[1:], variable.Type)
		variable.Replaced, variable.KeptLevels = variable.Replaced || len(a.path) == 0, min(variable.KeptLevels, len(a.path))
	case scope.Scope[name] != nil:
		a.at.Failf("%s cannot be assigned", name).WithHint("only what is declared under state: changes")
	default:
		a.at.Unknown("variable", name, p.state.names())
	}
	a.value = scope.Compile(text.Slice(valueStart, len(text.String())), a.typ)
	if a.variable >= 0 && a.value != nil && a.value.AST.NativeRep().Expr().AsCall().FunctionName() == "slice" {
		p.design.Variables[a.variable].Sliced = true
	}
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
func subscripts(scope expr.Env, text source.Text, tokens []expr.Token, typ *cel.Type) ([]subscript, *cel.Type) {
	var path []subscript
	for len(tokens) > 0 {
		key, element, indexed := subscriptTypes(typ)
		first := tokens[0]
		end := slices.IndexFunc(tokens, func(t expr.Token) bool { return t.Text == "]" && t.Depth == 0 })
		switch shape := scope.Library.Records[typ.TypeName()]; {
		case first.Text == "[" && end > 0 && indexed:
			path, tokens = append(path, subscript{index: scope.Compile(text.Slice(first.End, tokens[end].Start), key), key: key}), tokens[end+1:]
		case first.Text == "." && len(tokens) > 1 && shape != nil:
			if element = shape.FieldType(tokens[1].Text); element == nil {
				expr.NoSuchField(text.At(tokens[1].Start), shape, tokens[1].Text)
				return nil, cel.DynType
			}
			path, tokens = append(path, subscript{field: tokens[1].Text}), tokens[2:]
		case value.IsSet(typ):
			text.At(first.Start).Failf("%s has no part to assign", typ).WithHint("s = s + [x] adds an element, and s = s - [x] removes one")
			return nil, cel.DynType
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
