package spec

import (
	"slices"

	"github.com/reentry/reentry/events/parallel"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/source"
)

// Policy is a compiled policy file. It is safe for concurrent use.
type Policy struct{ compiled *policy.Policy }

// LoadPolicy compiles the policy file at path.
func LoadPolicy(path string) (*Policy, error) {
	data, err := source.Read(path)
	if err != nil {
		return nil, err
	}
	return ParsePolicy(path, data)
}

// ParsePolicy compiles a policy. An error lists each mistake as name:line:column,
// with the source line and a suggestion.
func ParsePolicy(name string, data []byte) (*Policy, error) {
	compiled, err := policy.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	return &Policy{compiled}, nil
}

// Builtin returns the built-in policies.
func Builtin() []*Policy { return BuiltinFor(builtin.IDs...) }

// BuiltinFor returns the policies of some built-in rules, and spares the time to compile
// the others. It passes over ids that no built-in rule has.
func BuiltinFor(ids ...string) []*Policy {
	ids = slices.DeleteFunc(slices.Clone(builtin.IDs), func(id string) bool { return !slices.Contains(ids, id) })
	policies := make([]*Policy, len(ids))
	parallel.Each(len(ids), func(i int) {
		compiled, _ := builtin.Policy(ids[i])
		policies[i] = &Policy{compiled}
	})
	return policies
}

// Compiled returns the form that the checker runs. Like the sub-package that it
// comes from, it may change in any release.
func (p *Policy) Compiled() *policy.Policy { return p.compiled }
