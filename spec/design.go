package spec

import (
	"slices"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
)

// Design is a compiled design file. It is safe for concurrent use.
type Design struct{ compiled *design.Design }

// LoadDesign compiles the design file at path, or the built-in design that
// "builtin:NAME" names. Params maps a parameter to its value, as YAML, and may be nil.
func LoadDesign(path string, params map[string]string) (*Design, error) {
	data, err := design.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseDesign(path, data, params)
}

// ParseDesign compiles a design, and reads the files that it extends and uses
// from beside name. Its errors are like those of ParsePolicy.
func ParseDesign(name string, data []byte, params map[string]string) (*Design, error) {
	compiled, err := design.Parse(name, data, params)
	if err != nil {
		return nil, err
	}
	return (&Design{compiled}).Select(nil, Selection{})
}

// Select returns the design judged by more policies, with a selection applied to
// all its rules. A built-in rule is in force if the design uses it, if it is
// among the policies, or if the selection's Only names it.
func (d *Design) Select(policies []*Policy, selection Selection) (*Design, error) {
	var all []*Policy
	for _, used := range d.compiled.Policies {
		all = append(all, &Policy{used})
	}
	for _, p := range policies {
		if !slices.ContainsFunc(all, func(used *Policy) bool { return sameRules(used.compiled, p.compiled) }) {
			all = append(all, p)
		}
	}
	// Settings that are shared with the check of logs may name any built-in rule.
	if len(selection.Only)+len(selection.Skip)+len(selection.Severity)+len(selection.Params) > 0 {
		all, selection.Skip = withOtherBuiltins(all, selection)
	}
	selected, err := Select(all, selection)
	if err != nil {
		return nil, err
	}
	judged := *d.compiled
	judged.Policies = nil
	for _, p := range selected {
		judged.Policies = append(judged.Policies, p.compiled)
	}
	return &Design{&judged}, nil
}

func sameRules(a, b *policy.Policy) bool {
	return a.File.Text == b.File.Text && len(a.Rules) == len(b.Rules)
}

// withOtherBuiltins adds the built-in rules that policies lack, and skips those
// of them that the selection does not ask for.
func withOtherBuiltins(policies []*Policy, selection Selection) (all []*Policy, skip []string) {
	present := map[string]bool{}
	for _, p := range policies {
		for _, rule := range p.compiled.Rules {
			present[rule.ID] = true
		}
	}
	skip = slices.Clone(selection.Skip)
	for i, p := range Builtin() {
		if id := builtin.IDs[i]; !present[id] {
			if policies = append(policies, p); !slices.Contains(selection.Only, id) {
				skip = append(skip, id)
			}
		}
	}
	return policies, skip
}

// Compiled returns the form that the checker runs. Like the sub-package that it
// comes from, it may change in any release.
func (d *Design) Compiled() *design.Design { return d.compiled }
