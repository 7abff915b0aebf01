package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
	"github.com/reentry/reentry/spec/source"
)

var ruleID = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./-]*$`)

// RuleID reads the id of a rule.
func RuleID(node source.Node) string {
	id := node.String()
	if node.Present() && !ruleID.MatchString(id) {
		node.Failf("%q cannot be a rule id", id).WithHint("use letters, digits and - _ . /")
	}
	return id
}

// Severity reads the severity of a rule, which is error unless given.
func Severity(node source.Node) string {
	if !node.Present() {
		return Severities[0]
	}
	severity := node.String()
	if !slices.Contains(Severities, severity) {
		node.Unknown("severity", severity, Severities)
	}
	return severity
}

func (p *parser) rules(list source.Node) {
	items := list.Items()
	if list.IsList() && len(items) == 0 {
		list.Failf("a policy with no rules would check nothing")
	}
	messages := p.messageScope()
	lines := map[string]int{}
	for _, item := range items {
		fields := item.Fields(RuleKeys...)
		id := fields.Require("id")
		rule := &Rule{
			Policy: p.policy, Position: item.Position, ID: RuleID(id), Severity: Severity(fields.Get("severity")),
			Description: strings.TrimSpace(fields.Get("description").String()), Remedy: strings.TrimSpace(fields.Get("remedy").String()),
		}
		if line, repeated := lines[rule.ID]; repeated && id.Present() {
			id.Failf("the rule %q is already defined on line %d", rule.ID, line).WithHint("list several invariants under checks:")
		}
		lines[rule.ID] = item.Line
		for _, check := range checksOf(fields) {
			rule.Checks = append(rule.Checks, p.check(check, messages))
		}
		p.policy.Rules = append(p.policy.Rules, rule)
	}
}

// checksOf returns the checks that a rule lists, or the rule itself as its only one.
func checksOf(rule source.Fields) []source.Fields {
	var checks []source.Fields
	for _, item := range rule.Get("checks").Items() {
		checks = append(checks, item.Fields(CheckKeys...))
	}
	if len(checks) == 0 {
		return []source.Fields{rule}
	}
	for _, key := range CheckKeys {
		if stray := rule.Get(key); stray.Present() {
			stray.Failf("%q cannot stand beside checks", key).WithHint("move it into one of the checks")
		}
	}
	return checks
}

// messageScope adds what only a message may read: the evidence of each register.
func (p *parser) messageScope() expr.Scope {
	scope := maps.Clone(p.scope)
	for _, fact := range p.policy.Facts {
		if fact.From != nil {
			scope["quoted."+fact.Name], p.policy.Inputs["quoted."+fact.Name] = cel.StringType, Input{Fact: fact, View: Quoted}
			scope["line."+fact.Name], p.policy.Inputs["line."+fact.Name] = cel.IntType, Input{Fact: fact, View: Line}
		}
	}
	return scope
}

func (p *parser) check(fields source.Fields, messages expr.Scope) *Check {
	check := &Check{Label: fields.Get("label").String(), Per: p.optional(fields.Get("per"), nil), Sweep: fields.Get("sweep").Bool()}
	check.Trigger = p.optional(fields.Get("trigger"), cel.BoolType)
	if invariant := fields.Require("invariant"); invariant.Present() {
		check.Sentence = sentence.Compile(invariant.Text(), p)
	}
	for _, part := range []*expr.Expr{check.A, check.B, check.C} {
		p.checkKinds(part)
	}
	if check.Form == sentence.Within {
		check.Within = p.duration(check.Limit)
	}
	if check.Sweep && (check.Form != sentence.ImpliesBefore || !fields.Get("per").Present()) {
		fields.Get("sweep").Failf("sweep needs per, and the form A implies B before C")
	}
	check.Message = expr.Template{Words: []string{"`" + check.Text + "` does not hold"}}
	if message := fields.Get("message"); message.Present() {
		check.Message = messages.CompileTemplate(message.Text())
	}
	check.NamesEvidence = fields.Get("evidence").Present()
	for _, name := range fields.Get("evidence").Items() {
		check.Evidence = append(check.Evidence, p.factNamed(name))
	}
	for _, kind := range fields.Get("needs").Items() {
		check.Needs = append(check.Needs, p.kind(kind))
	}
	p.request(check.Needs...)
	return check
}

// duration reads a length of time, or the name of a parameter that holds one.
func (p *parser) duration(text source.Text) time.Duration {
	var written string
	for token := range expr.Tokens(text.String()) {
		written += token.Text
	}
	if value := p.policy.Inputs[written].Constant; value != nil {
		written = expr.Plain(value)
	}
	duration, err := time.ParseDuration(written)
	if err != nil || duration < 0 {
		text.At(0).Failf("%q is not a length of time", written).WithHint("write 500ms, 30s, 5m or 1h30m, or name a parameter that holds one")
	}
	return duration
}

func (p *parser) factNamed(node source.Node) *Fact {
	name := node.String()
	var names []string
	for _, fact := range p.policy.Facts {
		if fact.Name == name {
			return fact
		}
		names = append(names, fact.Name)
	}
	node.Unknown("fact", name, names)
	return nil
}
