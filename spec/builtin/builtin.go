// Package builtin embeds the built-in rules. Each is an ordinary policy file,
// named after its rule.
package builtin

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/parallel"
	"github.com/reentry/reentry/spec/policy"
)

//go:embed *.policy.yaml
var files embed.FS

// IDs lists the built-in rules, in the order in which reports give them.
var IDs = strings.Fields(`
	undone-stays-undone kept-stays-kept context-stays-whole session-loads compaction-stays-applied
	no-replayed-prompt undo-is-durable undone-text-retained views-agree
	no-work-from-undone-turn accepted-input-survives
	checkpoint-before-switch reenter-before-resume restore-binds no-repeated-effect fault-is-surfaced
	cursor-resolves lineage-intact tool-pairs-intact one-writer compaction-makes-progress no-restart-loop
	rewrite-keeps-context`)

var compiled = func() map[string]func() *policy.Policy {
	once := map[string]func() *policy.Policy{}
	for _, id := range IDs {
		once[id] = sync.OnceValue(func() *policy.Policy { return compile(id) })
	}
	return once
}()

func compile(id string) *policy.Policy {
	whole, rules := text(id)
	p := parse(id, rules)
	p.Builtin, p.File.Text = true, whole
	p.ReadTests = sync.OnceValue(func() []policy.Test { return parse(id, whole).Tests() })
	return p
}

const policySuffix = ".policy.yaml"

// text returns the file of a rule, and the part of it in front of its tests, which come last.
func text(id string) (whole, rules string) {
	data, _ := files.ReadFile(id + policySuffix) // An unknown rule has no text.
	whole = string(data)
	rules, _, _ = strings.Cut(whole, "\ntests:")
	return whole, rules
}

func parse(id, text string) *policy.Policy {
	p, err := policy.Parse("builtin/"+id+policySuffix, []byte(text), nil)
	if err != nil {
		panic(fmt.Errorf("a built-in policy does not compile: %w", err))
	}
	return p
}

// Policy returns the policy that holds a built-in rule.
func Policy(id string) (*policy.Policy, bool) {
	load, ok := compiled[id]
	if !ok {
		return nil, false
	}
	return load(), true
}

// All returns the built-in policies in the order of IDs.
func All() []*policy.Policy {
	policies := make([]*policy.Policy, len(IDs))
	parallel.Each(len(IDs), func(i int) { policies[i] = compiled[IDs[i]]() })
	return policies
}

// Holds reports whether a rule comes from a built-in policy.
func Holds(rule *policy.Rule) bool {
	own, ok := Policy(rule.ID)
	return ok && rule.Policy.File.Name == own.File.Name && rule.Policy.File.Text == own.File.Text
}

// Mentions reports whether the file of a built-in rule has one of the kinds outside its
// tests. No event breaks a built-in rule that does not mention its kind. Asking compiles nothing.
func Mentions(id string, kinds []events.Kind) bool {
	_, rules := text(id)
	return slices.ContainsFunc(kinds, func(kind events.Kind) bool { return strings.Contains(rules, strconv.Quote(string(kind))) })
}
