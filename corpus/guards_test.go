// The race detector makes these many searches slow, and sees the same code in the designs' own tests.
//go:build !race

package corpus_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/expr"
)

// excuse starts the comment, on a guard's own line, that says why a guard is
// there although no rule needs it.
const excuse = "# why: "

// Without a guard, most designs fail within a few states, and some have no end.
const fewStates, manyStates = 300, 10_000

// TestEveryGuardIsNeeded removes each guard of each holding design in turn,
// inherited ones too. It also shows that no rule in force is idle: each is
// triggered, or violated without some guard.
func TestEveryGuardIsNeeded(t *testing.T) {
	for _, path := range corpusDesigns(t) {
		d := loadDesign(t, path)
		if !holds(d) {
			continue
		}
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			layers, folder := readLayers(t, path), t.TempDir()
			whole := verify(t, loadDesign(t, layers.write(t, folder)), checker.SearchOptions{})
			if whole.Verdict != checker.Pass || len(d.Compiled().Goals) == 0 {
				t.Fatalf("with every guard, the verdict is %s on %d `sometimes` conditions", whole.Verdict, len(d.Compiled().Goals))
			}
			var caught []string
			for _, g := range layers.guards() {
				if !strings.HasPrefix(g.node.LineComment, excuse) {
					caught = append(caught, layers.violatedWithout(t, g, folder)...)
				}
			}
			for _, rule := range whole.Rules {
				if rule.Triggered == 0 && !slices.Contains(caught, rule.ID) {
					t.Errorf("%s checks nothing", rule.ID)
				}
			}
		})
	}
}

// violatedWithout requires the design to fail without each part of a guard, and returns the rules that it then violates.
func (ls layers) violatedWithout(t *testing.T, g guard, folder string) (rules []string) {
	t.Helper()
	original, parts := *g.node, conjuncts(g.node.Value)
	defer func() { *g.node = original }()
	for i, part := range parts {
		g.node.SetString(strings.Join(slices.Replace(slices.Clone(parts), i, i+1, "true"), " && "))
		mutant := loadDesign(t, ls.write(t, folder))
		report := verify(t, mutant, checker.SearchOptions{MaxStates: fewStates})
		if report.Verdict == checker.Inconclusive {
			report = verify(t, mutant, checker.SearchOptions{MaxStates: manyStates})
		}
		if report.Verdict != checker.Fail {
			t.Errorf("%s:%d: without %q in %s, the verdict is %s; remove it, or add %q", g.file, original.Line, part, g.owner, report.Verdict, excuse+"...")
		}
		rules = append(rules, violated(report)...)
	}
	return rules
}

// conjuncts splits a condition at each && that is its outermost operator.
func conjuncts(condition string) []string {
	var parts []string
	start := 0
	for token := range expr.Tokens(condition) {
		switch {
		case token.Depth > 0:
		case token.Text == "||" || token.Text == "?":
			return []string{condition}
		case token.Text == "&&":
			parts, start = append(parts, strings.TrimSpace(condition[start:token.Start])), token.End
		}
	}
	return append(parts, strings.TrimSpace(condition[start:]))
}

func TestConjuncts(t *testing.T) {
	for condition, want := range map[string][]string{
		`a && (b || c) && d == "&&"`: {"a", "(b || c)", `d == "&&"`},
		"a && b || c":                {"a && b || c"},
		"a && b ? c : d":             {"a && b ? c : d"},
	} {
		wantEqual(t, condition, conjuncts(condition), want)
	}
}

type layer struct {
	file string
	root *yaml.Node
}

// layers is a design's file and those that it extends, the base first.
type layers []layer

func readLayers(t *testing.T, path string) layers {
	t.Helper()
	data, err := design.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		t.Fatal(err)
	}
	own := layer{path, document.Content[0]}
	base := field(own.root, "extends").Value
	if base == "" {
		return layers{own}
	}
	if !strings.HasPrefix(base, "builtin:") {
		base = filepath.Join(filepath.Dir(path), base)
	}
	return append(readLayers(t, base), own)
}

// write saves the layers as they now are, and returns the path of the last.
func (ls layers) write(t *testing.T, folder string) (path string) {
	t.Helper()
	for i, l := range ls {
		field(l.root, "extends").SetString(path)
		data, err := yaml.Marshal(l.root)
		if err != nil {
			t.Fatal(err)
		}
		path = filepath.Join(folder, fmt.Sprintf("%d.design.yaml", i))
		write(t, path, data)
	}
	return path
}

// guard is a condition of an action, or a definition that joins several.
type guard struct {
	file, owner string
	node        *yaml.Node
}

// guards returns those that no later layer drops or replaces.
func (ls layers) guards() []guard {
	var all []guard
	forget := func(owner string) {
		all = slices.DeleteFunc(all, func(g guard) bool { return g.owner == owner })
	}
	for _, l := range ls {
		for _, name := range field(l.root, "drop").Content {
			forget("the action " + name.Value)
		}
		for pair := range slices.Chunk(field(l.root, "define").Content, 2) {
			owner := "the definition " + pair[0].Value
			if forget(owner); len(conjuncts(pair[1].Value)) > 1 {
				all = append(all, guard{l.file, owner, pair[1]})
			}
		}
		for _, action := range field(l.root, "actions").Content {
			owner, when := "the action "+field(action, "name").Value, field(action, "also_when")
			if when.IsZero() && field(action, "also_do").IsZero() && field(action, "also_emit").IsZero() {
				forget(owner)
				when = field(action, "when")
			}
			for _, node := range append([]*yaml.Node{when}, when.Content...) {
				if node.Kind == yaml.ScalarNode {
					all = append(all, guard{l.file, owner, node})
				}
			}
		}
	}
	return all
}

// field returns the value of a key, or else a zero node.
func field(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return new(yaml.Node)
}
