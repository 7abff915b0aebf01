package spec

import (
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/source"
)

// Conformance returns the rule conforms-to-design as a policy, so that it can be chosen and
// adjusted with [Select] like any other. It judges only in a check that is given a design.
func Conformance() *Policy {
	p := &policy.Policy{File: &source.File{Name: "builtin/" + design.Conforms, Text: "# This rule has no policy file: it is the search of `check --design`.\n"}}
	p.Rules = []*policy.Rule{{
		Policy: p, ID: design.Conforms, Severity: policy.Severities[0],
		Description: "With `check --design`, each thread is a behaviour of the design. " +
			"When this fails, the program did something that the design does not allow, so what was verified of the design may not hold of it. Mend whichever is wrong.",
	}}
	return &Policy{p}
}
