package spec

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/suggest"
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
	selection, finish, err := selection.withoutFinish(all, d.compiled.Finish)
	if err != nil {
		return nil, err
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
	judged.Policies, judged.Finish = nil, finish
	for _, p := range selected {
		judged.Policies = append(judged.Policies, p.compiled)
	}
	return &Design{&judged}, nil
}

// withoutFinish moves what a selection says of can-finish into an adjustment. That rule
// comes and goes with the check for deadlocks, so to ask for it is to ask for both.
func (s Selection) withoutFinish(policies []*Policy, finish design.Adjustment) (Selection, design.Adjustment, error) {
	owners, err := ownersOfRules(policies)
	if err != nil || owners[design.CanFinish] != nil {
		return s, finish, err // A policy's own rule of that id is chosen like any other.
	}
	if severity, given := s.Severity[design.CanFinish]; given {
		if !slices.Contains(policy.Severities, severity) {
			return s, finish, suggest.Unknown("severity", severity, policy.Severities)
		}
		finish.Severity = severity
	}
	finish.Skipped = finish.Skipped || slices.Contains(s.Skip, design.CanFinish)
	s.Only, s.Severity = slices.Clone(s.Only), maps.Clone(s.Severity)
	for i, id := range s.Only {
		if id == design.CanFinish {
			s.Only[i] = design.Deadlock
		}
	}
	s.Skip = slices.DeleteFunc(slices.Clone(s.Skip), func(id string) bool { return id == design.CanFinish })
	delete(s.Severity, design.CanFinish)
	return s, finish, nil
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
