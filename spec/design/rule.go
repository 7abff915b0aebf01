package design

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
	"github.com/reentry/reentry/spec/source"
)

// compileRules compiles all that judges the design.
func (p *parser) compileRules() {
	d := p.design
	for _, used := range p.use {
		p.usePolicy(used.key)
	}
	own := &policy.Policy{File: d.File}
	for _, kind := range p.merged.kinds {
		own.Kinds = append(own.Kinds, events.Kind(kind.name))
	}
	d.Policies = append(d.Policies, own)
	add := func(at source.Position, id, severity, description string) {
		if id == CanFinish || slices.ContainsFunc(d.Rules(), func(rule *policy.Rule) bool { return rule.ID == id }) {
			at.Failf("the design already has a rule %q", id).WithHint("choose another name")
		}
		own.Rules = append(own.Rules, &policy.Rule{Policy: own, Position: at, ID: id, Severity: severity, Description: description})
	}
	gravest, stop := policy.Severities[0], d.File.Root.Position
	if p.done.Present() {
		d.Done, stop = compile(p.scope, p.done, cel.BoolType), p.done.Position
	}
	add(stop, Deadlock, gravest, "In every state an action is enabled, or the design is done.")
	for _, rule := range p.rules {
		add(rule.key.Position, policy.RuleID(rule.key), policy.Severity(rule.fields.Get("severity")), strings.TrimSpace(rule.fields.Get("description").String()))
		p.invariants(rule)
	}
	for _, goal := range p.sometimes {
		add(goal.key.Position, policy.RuleID(goal.key), gravest, "Some reachable state meets this condition.")
		d.Goals = append(d.Goals, &Goal{Rule: goal.name, Condition: compile(p.scope, goal.value, cel.BoolType)})
	}
}

func (p *parser) usePolicy(node source.Node) {
	name := node.String()
	used, ok := builtin.Policy(name)
	if !ok && filepath.Ext(name) == "" {
		node.Unknown("built-in rule", name, builtin.IDs)
		return
	}
	if !ok {
		data, err := Read(beside(node))
		if err != nil {
			node.Failf("%v", err)
			return
		}
		if used, err = policy.Parse(beside(node), data, nil); err != nil {
			p.errs = append(p.errs, err)
			return
		}
	}
	p.design.Policies = append(p.design.Policies, used)
}

func (p *parser) invariants(rule *entry) {
	scope := p.scope.Inner()
	each := rule.fields.Get("each")
	choices := p.choices(scope, each)
	if slices.ContainsFunc(choices, func(c Choice) bool { return !c.Fixed }) {
		each.Failf("the each of a rule cannot read the state").WithHint("range over every value that can occur, or use all() in the invariant")
	}
	var compiled sentence.Sentence
	if invariant := rule.fields.Require("invariant"); invariant.Present() && !readsOutside(scope, invariant.Text()) {
		compiled = sentence.Compile(invariant.Text(), scope)
		if compiled.Form == sentence.Within {
			compiled.Limit.At(0).Failf("the steps of a design have no times").WithHint("write A leads to B, or put the rule in a policy")
		}
	}
	var message expr.Template
	if node := rule.fields.Get("message"); node.Present() {
		message = scope.CompileTemplate(node.Text())
	}
	if p.broken() {
		return
	}
	for _, args := range p.bind(choices) {
		invariant := &Invariant{Rule: rule.name, Sentence: compiled, Args: args, Message: message}
		if message.Words == nil {
			clauses := []string{"`" + compiled.Text + "` does not hold"}
			for _, arg := range args {
				clauses = append(clauses, "for "+arg.Name+" = "+p.design.Show(arg.Value))
			}
			invariant.Message.Words = []string{strings.Join(clauses, ", ")}
		}
		p.design.Invariants = append(p.design.Invariants, invariant)
	}
}
