package spec

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/suggest"
)

// Selection chooses rules and adjusts them. The zero Selection changes nothing.
type Selection struct {
	// Only, if not empty, lists the ids of the rules to keep; Skip those to drop.
	Only, Skip []string
	// Severity maps a rule id to "error", "warning" or "note".
	Severity map[string]string
	// Params maps a parameter to its value, as YAML. A name written as
	// RULE.PARAM applies to that rule's policy alone.
	Params map[string]string
}

// Select applies a selection to policies, which it leaves as they are. A rule
// replaces a built-in one of the same id. Any other repeated id is an error, as
// is a rule or parameter that none of the policies has.
func Select(policies []*Policy, selection Selection) ([]*Policy, error) {
	owners, err := ownersOfRules(policies)
	if err != nil {
		return nil, err
	}
	if err := selection.validate(policies, slices.Collect(maps.Keys(owners))); err != nil {
		return nil, err
	}
	var selected []*Policy
	for _, p := range policies {
		adjusted, err := selection.withParams(p.compiled)
		if err != nil && isBuiltin(p) {
			// A parameter of the user's may share its name, and not its type, with a built-in one.
			adjusted, err = selection.withoutParamsOf(slices.DeleteFunc(slices.Clone(policies), isBuiltin)).withParams(p.compiled)
		}
		if err != nil {
			return nil, err
		}
		rules := adjusted.Rules
		adjusted.Rules = nil
		for _, rule := range rules {
			if owner := owners[rule.ID]; slices.Contains(p.compiled.Rules, owner) && selection.keeps(rule.ID) {
				kept := *rule
				kept.Severity = cmp.Or(selection.Severity[rule.ID], owner.Severity)
				adjusted.Rules = append(adjusted.Rules, &kept)
			}
		}
		selected = append(selected, &Policy{&adjusted})
	}
	return selected, nil
}

func isBuiltin(p *Policy) bool { return slices.ContainsFunc(p.compiled.Rules, builtin.Holds) }

func (s Selection) withoutParamsOf(policies []*Policy) Selection {
	s.Params = maps.Clone(s.Params)
	for _, p := range policies {
		for _, name := range p.compiled.Params {
			delete(s.Params, name)
		}
	}
	return s
}

func ownersOfRules(policies []*Policy) (map[string]*policy.Rule, error) {
	owners := map[string]*policy.Rule{}
	for _, p := range policies {
		for _, rule := range p.compiled.Rules {
			switch first := owners[rule.ID]; {
			case first == nil || builtin.Holds(first):
				owners[rule.ID] = rule
			case !builtin.Holds(rule):
				return nil, rule.Position.Errorf("the rule %q is already defined at %s:%d", rule.ID, first.Position.FileName(), first.Position.Line).
					WithHint("give one of them another id")
			}
		}
	}
	return owners, nil
}

func (s Selection) validate(policies []*Policy, ids []string) error {
	var errs []error
	need := func(what, name string, known []string) {
		if !slices.Contains(known, name) {
			errs = append(errs, suggest.Unknown(what, name, known))
		}
	}
	adjusted := slices.Sorted(maps.Keys(s.Severity))
	for _, id := range slices.Concat(s.Only, s.Skip, adjusted) {
		need("rule", id, ids)
	}
	for _, id := range adjusted {
		need("severity", s.Severity[id], policy.Severities)
	}
	var params []string
	for _, p := range policies {
		params = slices.AppendSeq(params, maps.Keys(paramNames(p.compiled)))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		need("parameter", name, params)
	}
	return errors.Join(errs...)
}

// paramNames maps each way to name a parameter of p to the parameter.
func paramNames(p *policy.Policy) map[string]string {
	names := map[string]string{}
	for _, param := range p.Params {
		names[param] = param
		for _, rule := range p.Rules {
			names[rule.ID+"."+param] = param
		}
	}
	return names
}

func (s Selection) withParams(p *policy.Policy) (policy.Policy, error) {
	overrides := map[string]string{}
	names := paramNames(p)
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		param, known := names[name]
		if _, given := overrides[param]; known && (!given || strings.Contains(name, ".")) {
			overrides[param] = s.Params[name]
		}
	}
	if len(overrides) == 0 {
		return *p, nil
	}
	for param, value := range p.Overrides {
		overrides[param] = cmp.Or(overrides[param], value)
	}
	parsed, err := policy.Parse(p.File.Name, []byte(p.File.Text), overrides)
	if err != nil {
		return policy.Policy{}, err
	}
	parsed.Overrides, parsed.Builtin = overrides, p.Builtin
	return *parsed, nil
}

func (s Selection) keeps(id string) bool {
	return (len(s.Only) == 0 || slices.Contains(s.Only, id)) && !slices.Contains(s.Skip, id)
}
