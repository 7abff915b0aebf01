package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/reentry/reentry/spec"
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
	c.NoBuiltin, c.Redact = c.NoBuiltin || flags.NoBuiltin, c.Redact || flags.Redact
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
	var policies []*spec.Policy
	if !c.NoBuiltin {
		policies = append(spec.Builtin(), own...)
	}
	files, err := Files(c.Policies, ".policy")
	errs := []error{err}
	for _, path := range files {
		p, err := spec.LoadPolicy(path)
		policies, errs = append(policies, p), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return spec.Select(policies, spec.Selection{Only: c.Rules, Skip: c.SkipRules, Severity: c.Severity, Params: c.Params})
}
