package policy

import (
	"errors"
	"slices"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

// The keys of each mapping in a policy file.
var (
	FileKeys  = []string{"version", "scope", "kinds", "params", "facts", "rules", "tests"}
	FactKeys  = []string{"key", "from", "until", "value", "count", "label", "scope"}
	CheckKeys = []string{"invariant", "message", "label", "per", "sweep", "trigger", "evidence", "needs"}
	RuleKeys  = append([]string{"id", "severity", "description", "remedy", "checks"}, CheckKeys...)
	TestKeys  = []string{"name", "trace", "expect"}
)

// Scopes lists who may share a register or an obligation.
var Scopes = []string{"thread", "task"}

type parser struct {
	policy *Policy
	scope  expr.Scope
	kinds  []string
}

// Parse compiles a policy file. Overrides replace the values of its parameters;
// those that it does not have are ignored.
func Parse(name string, data []byte, overrides map[string]string) (*Policy, error) {
	file, err := source.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if file.Root.Has("actions") {
		return nil, file.Root.Errorf("this is a design, not a policy").WithHint("give it to reentry verify or reentry fuzz")
	}
	p := parser{policy: &Policy{File: file, Inputs: map[string]Input{}}, scope: expr.Scope{}, kinds: kindNames(events.Kinds())}
	p.policy.Unnamed = slices.Clone(kindsOnRequest)
	for name, field := range Fields {
		p.declare("event."+name, field.Type, Input{Field: field.Get, Text: field.Text, FromText: field.FromText, Optional: field.Optional})
	}
	fields := file.Root.Fields(FileKeys...)
	source.CheckVersion(fields.Get("version"))
	p.policy.Shared = sharedByTask(fields.Get("scope"), false)
	for _, kind := range fields.Get("kinds").Items() {
		p.kinds = append(p.kinds, kind.String())
		p.policy.Kinds = append(p.policy.Kinds, events.Kind(kind.String()))
	}
	p.request(p.policy.Kinds...)
	overrideErr := p.params(fields.Get("params"), overrides)
	for name, definition := range fields.Get("facts").Entries() {
		p.fact(name, definition)
	}
	p.rules(fields.Require("rules"))
	var tests []Test
	for i, node := range fields.Get("tests").Items() {
		tests = append(tests, p.test(node, i+1))
	}
	p.policy.ReadTests = func() []Test { return tests }
	if err := errors.Join(file.Err(), overrideErr); err != nil {
		return nil, err
	}
	return p.policy, nil
}

func (p *parser) params(node source.Node, overrides map[string]string) (err error) {
	for key, definition := range node.Entries() {
		name, _ := p.scope.NewName(key)
		value, typ := expr.Literal(definition)
		if text, ok := overrides[name]; ok && err == nil {
			value, err = expr.Override(name, text, typ)
		}
		p.policy.Params = append(p.policy.Params, name)
		p.declare(name, typ, Input{Constant: value})
	}
	return err
}

func (p *parser) declare(name string, typ *cel.Type, input Input) {
	p.scope[name] = typ
	p.policy.Inputs[name] = input
}

// optional compiles an expression that may be absent.
func (p *parser) optional(node source.Node, want *cel.Type) *expr.Expr {
	if !node.Present() {
		return nil
	}
	return p.checkKinds(p.Compile(node.Text(), want))
}

// sharedByTask reads a scope, which is the outer one unless given.
func sharedByTask(node source.Node, outer bool) bool {
	if !node.Present() {
		return outer
	}
	scope := node.String()
	if !slices.Contains(Scopes, scope) {
		node.Unknown("scope", scope, Scopes)
	}
	return scope == "task"
}
