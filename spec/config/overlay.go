package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/suggest"
)

// Overlay returns c with the command line's settings on top. Lists add up,
// except that naming rules replaces the file's choice of them.
func (c Config) Overlay(flags Config) Config {
	if len(flags.Rules) > 0 {
		c.Rules, c.SkipRules, c.Require = flags.Rules, nil, nil
	}
	c.Policies = slices.Concat(c.Policies, flags.Policies)
	c.SkipRules = slices.Concat(c.SkipRules, flags.SkipRules)
	c.Require = slices.Concat(c.Require, flags.Require)
	c.Severity, c.Params = merged(c.Severity, flags.Severity), merged(c.Params, flags.Params)
	c.FailOn, c.Baseline = cmp.Or(flags.FailOn, c.FailOn), cmp.Or(flags.Baseline, c.Baseline)
	c.NoBuiltin, c.Strict, c.Redact = c.NoBuiltin || flags.NoBuiltin, c.Strict || flags.Strict, c.Redact || flags.Redact
	return c
}

func merged(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// LoadPolicies returns the policies in force, with the rules chosen and adjusted.
// A command's own policies count as built-in ones.
func (c Config) LoadPolicies(own ...*spec.Policy) ([]*spec.Policy, error) {
	for _, id := range c.Require {
		if slices.Contains(c.SkipRules, id) {
			return nil, fmt.Errorf("the rule %q is both required and skipped", id)
		}
	}
	var policies []*spec.Policy
	if !c.NoBuiltin {
		policies = append(spec.BuiltinFor(c.builtinIDs()...), own...)
	}
	if c.Conformance {
		policies = append(policies, spec.Conformance())
	}
	named, err := c.namedPolicies()
	if err != nil {
		return nil, err
	}
	return spec.Select(append(policies, named...), c.selection())
}

// builtinIDs returns the built-in rules that matter, and those that a setting may name.
func (c Config) builtinIDs() []string {
	if c.BrokenBy == nil || len(c.Params) > 0 {
		return builtin.IDs
	}
	ids := slices.DeleteFunc(slices.Clone(builtin.IDs), func(id string) bool { return !builtin.Mentions(id, c.BrokenBy) })
	return slices.AppendSeq(slices.Concat(ids, c.Rules, c.SkipRules), maps.Keys(c.Severity))
}

// LoadDesign returns a design judged by its own rules and the named policies,
// with the rules chosen and adjusted.
func (c Config) LoadDesign(path string, params map[string]string) (*spec.Design, error) {
	design, err := spec.LoadDesign(path, params)
	named, policyErr := c.namedPolicies()
	if err := errors.Join(err, policyErr); err != nil {
		return nil, err
	}
	for _, rule := range design.Compiled().Rules() {
		if c.NoBuiltin && builtin.Holds(rule) {
			c.SkipRules = append(slices.Clip(c.SkipRules), rule.ID)
		}
	}
	return design.Select(named, c.selection())
}

// LoadDesigns is LoadDesign for several. Each parameter applies to those that have it.
func (c Config) LoadDesigns(paths []string, params map[string]string) ([]*spec.Design, error) {
	designs, errs := make([]*spec.Design, len(paths)), make([]error, len(paths))
	var known []string
	for i, path := range paths {
		if designs[i], errs[i] = c.LoadDesign(path, nil); errs[i] != nil {
			continue
		}
		own, names := maps.Clone(params), designs[i].Compiled().Params
		maps.DeleteFunc(own, func(name, _ string) bool { return !slices.Contains(names, name) })
		if known = append(known, names...); len(own) > 0 {
			designs[i], errs[i] = c.LoadDesign(path, own)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(known, name) && errors.Join(errs...) == nil {
			return nil, suggest.Unknown("parameter", name, known)
		}
	}
	return designs, errors.Join(errs...)
}

func (c Config) selection() spec.Selection {
	return spec.Selection{Only: c.Rules, Skip: c.SkipRules, Severity: c.Severity, Params: c.Params}
}

func (c Config) namedPolicies() ([]*spec.Policy, error) {
	var policies []*spec.Policy
	files, err := Files(c.Policies, ".policy")
	errs := []error{err}
	for _, path := range files {
		p, err := spec.LoadPolicy(path)
		policies, errs = append(policies, p), append(errs, err)
	}
	return policies, errors.Join(errs...)
}
