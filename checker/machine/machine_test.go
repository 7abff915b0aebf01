package machine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec"
)

const base = `
params: {step: 1}
state: {n: 0}
define: {allowed: n < 9}
use: [one-writer]
actions:
  - {name: up, when: allowed, do: [n = n + step], emit: [{kind: turn.started}]}
  - {name: down, do: [n = n - 1]}
  - {name: reset, do: [n = 0]}
rules: [{id: positive, invariant: n >= 0}, {id: small, invariant: n < 3}]`

// transcript takes moves, and tells what each did and what is enabled at the end.
func transcript(t *testing.T, text string, faults machine.Faults, moves []string) (string, error) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "base.yaml"), []byte(base), 0o644); err != nil {
		return "", err
	}
	d, err := spec.ParseDesign(filepath.Join(folder, "d.yaml"), []byte(text), nil)
	if err != nil {
		return "", err
	}
	m := machine.New(d.Compiled(), faults)
	step, err := m.Start()
	var told []string
	for err == nil {
		for _, e := range step.Events {
			told = append(told, strings.TrimSuffix(strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.ID, " ", e.Attrs)), " "), " map[]"))
		}
		for _, v := range step.Violations {
			told = append(told, v.Rule.ID+": "+v.Message)
		}
		before := step.State
		enabled, failed := m.Enabled(before)
		if failed != nil || len(moves) == 0 {
			return strings.Join(append(told, fmt.Sprint(enabled)), "; "), failed
		}
		next := slices.IndexFunc(enabled, func(move machine.Move) bool { return move.String() == moves[0] })
		if next < 0 {
			return "", fmt.Errorf("%s is not among %v", moves[0], enabled)
		}
		if step, err = m.Apply(before, enabled[next]); err == nil {
			for _, change := range m.Changes(before, step.State) {
				told = append(told, change.Name+" = "+change.To)
			}
		}
		moves = moves[1:]
	}
	return "", err
}

func TestMeaning(t *testing.T) {
	const flips = `
state: {a: false, b: false, c: false}
actions: [{name: a, do: [a = !a]}, {name: b, do: [b = !b]}, {name: c, do: [c = !c]}]
`
	for name, c := range map[string]struct {
		design, moves, want string
		faults              machine.Faults
	}{
		"assignments go in order, and definitions follow them": {design: `
state: {x: 1, y: 0, z: 0}
define: {twice: 2 * x}
actions: [{name: a, do: [y = twice, x = 5, z = twice + previous.x]}]`,
			moves: "a", want: "x = 5; y = 2; z = 11; [a]"},
		"YAML's spellings of a bool": {design: `
state: {x: FALSE}
actions: [{name: a, when: True, do: [x = !x]}]`,
			moves: "a", want: "x = true; [a]"},
		"nested targets": {design: `
names: [k]
state: {grid: [{k: [0, 0]}], flags: {type: "map(string, bool)", init: {}}}
actions: [{name: a, do: ["grid[0][k][1] = 7", flags.on = grid.size() == 1]}]`,
			moves: "a", want: `grid[0][k][1] = 7; flags = {"on": true}; [a]`},
		"changes name the part of a map or a long list": {design: `
state: {m: {a: 1, b: 2, c: 3}, short: [1], long: lists.range(20)}
actions: [{name: a, do: ["m = {'a': 1, 'b': 5, 'd e': 4}", "short = short + [2]", "long = long + [0]"]}]`,
			moves: "a", want: `m.b = 5; m.c = (none); m["d e"] = 4; short = [1, 2]; long[20] = 0; [a]`},
		"each reads the state and earlier choices, once for each value": {design: `
state: {l: [2, 1, 2]}
actions: [{name: a, each: {i: l, j: lists.range(i)}, do: ["l = [j]"]}]`,
			want: "[a(2, 0) a(2, 1) a(1, 0)]"},
		"maps are walked in the order of their keys": {design: `
state: {m: {d: 0, b: 0, e: 0, a: 0, c: 0}, joined: ""}
actions: [{name: a, each: {k: m}, when: k < "c", do: ["joined = m.map(x, x).join()"]}]`,
			moves: "a(b)", want: `joined = "abcde"; [a(a) a(b)]`},
		"guards stop at the first that fails": {design: `
state: {l: {type: list(int), init: []}}
actions: [{name: a, when: [size(l) > 0, "l[0] > 0"]}]
rules: [{id: r, invariant: "size(l) > 0 implies l[0] > 0"}]`,
			want: "[]"},
		"events come after do, with their own each and when": {design: `
names: [p, q]
kinds: [mine]
state: {l: [p, q]}
actions:
  - name: a
    do: ["l = [q]"]
    emit:
      - {kind: history.left, each: {x: previous.l}, when: "!(x in l)", id: x}
      - {kind: mine, id: "", attrs: {left: l, count: size(l)}}`,
			moves: "a", want: "l = [q]; history.left p; mine map[count:1 left:[q]]; [a]"},
		"a rule holds at the start too": {design: flips + `rules: [{id: r, invariant: a, message: "b is ${b}"}]`,
			want: "r: b is false; [a b c]"},
		"before is met once and for all": {design: flips + `rules: [{id: r, invariant: b before c, message: early}]`,
			moves: "c c b b c", want: "c = true; r: early; c = false; b = true; b = false; c = true; [a b c]"},
		"implies before is opened anew": {design: flips + `rules: [{id: r, invariant: a implies b before c, message: late}]`,
			moves: "a b b a c", want: "a = true; b = true; b = false; a = false; c = true; r: late; [a b c]"},
		"a rule with each": {design: flips + `rules: [{id: r, each: {i: [1, 2]}, invariant: a implies i == 1}]`,
			moves: "a", want: "a = true; r: `a implies i == 1` does not hold, for i = 2; [a b c]"},
		"faults run out": {design: `actions: [{name: a}, {name: f, fault: true}]`, faults: machine.Faults{Max: new(1)},
			moves: "f", want: "[a]"},
		"one fault alone": {design: `actions: [{name: a}, {name: f, fault: true}, {name: g, fault: true}]`, faults: machine.Faults{Only: "g"},
			moves: "g g", want: "[a g]"},
		"an extension amends, replaces and drops": {design: `
extends: base.yaml
drop: [reset, positive, one-writer]
params: {step: 3}
state: {ups: 0}
actions:
  - {name: up, also_when: ups == 0, also_do: [ups = n], also_emit: [{kind: turn.ended}]}
  - {name: down, do: [n = -1]}
rules: [{id: small, invariant: n < 2, message: large}]`,
			moves: "up down", want: "n = 3; ups = 3; turn.started; turn.ended; small: large; n = -1; [down]"},
		"the base uses a definition that the extension replaces": {design: `
extends: base.yaml
define: {allowed: n < cap, cap: step}`,
			moves: "up", want: "n = 1; turn.started; [down reset]"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := transcript(t, c.design, c.faults, strings.Fields(c.moves)); err != nil || got != c.want {
				t.Errorf("got  %s (%v)\nwant %s", got, err, c.want)
			}
		})
	}
}

func TestAFailingAssignmentHasAPosition(t *testing.T) {
	for assignment, want := range map[string]string{
		"l[2] = 1":           "2:27: index 2 is outside a list of length 1",
		"m.absent[0] = 1":    "2:27: no such key: absent",
		"l[0] = 1 / l[0]":    "2:36: division by zero",
		"l = dyn(['x'])":     "2:31: the value is string, where int is needed",
		"m[dyn(1)] = [1]":    "2:29: the value is int, where string is needed",
		"l = dyn([l][0])[0]": "2:31: the value is int, where list(int) is needed",
	} {
		design := fmt.Sprintf("state: {l: [0], m: {k: [0]}}\nactions: [{name: a, do: [%q]}]", assignment)
		if _, err := transcript(t, design, machine.Faults{}, []string{"a"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", assignment, err, want)
		}
	}
}
