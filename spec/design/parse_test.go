package design_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/design"
)

// inAction puts a line, which becomes line 5, into an action of a small design.
func inAction(line string) string {
	return "names: [idle, busy]\nstate: {n: 0, s: idle, l: [0, 0], m: {a: 1}}\nactions:\n  - name: go\n    " + line
}

// beside puts lines, from line 2, beside an action.
func beside(lines string) string { return "actions: [{name: a}]\n" + lines }

var mistakes = []struct{ design, message, hint string }{
	{inAction(`when: nn > 0`), `5:11: unknown name "nn"`, `did you mean "n"?`},
	{inAction(`when: n`), `5:11: this is int, where bool is needed`, ``},
	{inAction(`when: !ready`), `5:11: a value cannot start with a bare !`, `quotes`},
	{inAction(`when:`), `a condition is missing here`, ``},
	{inAction(`when: previous.n > 0`), `5:11: previous.n is not known here`, `do and emit`},
	{inAction(`wen: n > 0`), `5:5: unknown key "wen"`, `did you mean "when"?`},
	{inAction(`do: [n == 1]`), `5:10: expected an assignment`, ``},
	{inAction(`do: [n += 1]`), `5:12: only x, x[i] and x.key can be assigned`, ``},
	{inAction(`do: [n = "x"]`), `5:14: this is string, where int is needed`, ``},
	{inAction(`do: [n = ]`), `an expression is missing here`, ``},
	{inAction("do:\n      - n = true ? 1 : 2"), `6:9: expected an assignment`, `put it in quotes`},
	{inAction(`do: ["n[0] = 1"]`), `5:12: int has no such part to assign`, ``},
	{inAction(`do: ["l[s] = 1"]`), `5:13: this is string, where int is needed`, ``},
	{inAction(`do: [m.a = true]`), `5:16: this is bool, where int is needed`, ``},
	{inAction(`do: [idle = busy]`), `5:10: idle cannot be assigned`, ``},
	{inAction(`do: [nn = 1]`), `5:10: unknown variable "nn"`, `did you mean "n"?`},
	{inAction(`do: [s = bussy]`), `5:14: unknown name "bussy"`, `did you mean "busy"?`},
	{inAction(`each: {i: n}`), `5:15: this is int, where a list, a set or a map is needed`, `lists.range`},
	{inAction(`each: {n: l}`), `5:12: the name "n" is already in use`, ``},
	{inAction(`each: {i: lists.range(200), j: lists.range(200)}`), `5:36: this each has more than the limit of 10000 choices`, ``},
	{inAction(`emit: [{kind: tool.cal}]`), `5:19: unknown event kind "tool.cal"`, `did you mean "tool.call"?`},
	{inAction(`emit: [{kind: tool.call, efect: true}]`), `5:30: unknown key "efect"`, `did you mean "effect"?`},
	{inAction(`emit: [{kind: tool.call, id: n}]`), `5:34: this is int, where string is needed`, ``},
	{inAction(`emit: [{kind: tool.call, text: ship it}]`), `5:36: unknown name "ship it"`, `"'ship it'"`},
	{inAction(`also_do: [n = 1]`), `4:11: unknown action to amend "go"`, ``},
	{inAction("fault: true\n  - name: go"), `6:11: the action "go" is already defined on line 4`, ``},
	{beside(`state: {x: []}`), `2:12: the type of x cannot be inferred`, `{type: list(string), init: []}`},
	{beside(`state: {x: {type: set, init: []}}`), `2:19: "set" is not a type`, ``},
	{beside(`state: {x: {type: list(int), init: [true]}}`), `2:36: this is list(bool), where list(int) is needed`, ``},
	{beside(`state: {x: 1.5}`), `2:12: the value is double`, ``},
	{beside(`state: {x: 1 / 0}`), `2:14: division by zero`, ``},
	{beside(`state: {x: }`), `2:9: x needs an initial value`, ``},
	{beside(`state: {x: "[lists.range(40000)].map(r, [r, r, r])"}`), `2:13: the value has grown past the limit`, ``},
	{beside("state: {x: y}\ndefine: {y: x + 1}"), `3:13: y and x depend on each other`, ``},
	{beside("state: {x: 1}\ndefine: {y: [x]}"), `3:14: a definition that reads the state must be one expression`, ``},
	{beside("params: {x: 1}\nstate: {x: 1}"), `3:9: the name "x" is already in use`, ``},
	{beside(`use: [undone-stays]`), `2:7: unknown built-in rule "undone-stays"`, `did you mean "undone-stays-undone"?`},
	{beside(`use: [absent.yaml]`), `2:7: absent.yaml: `, ``},
	{beside(`extends: d.yaml`), `2:10: these designs extend each other without end: d.yaml -> d.yaml`, ``},
	{beside(`extends: builtin:rolover`), `2:10: unknown built-in design "rolover"`, `did you mean "rollover"?`},
	{beside(`drop: [b]`), `2:8: unknown action or rule to drop "b"`, ``},
	{beside(`sometimes: {deadlock: true}`), `2:13: the design already has a rule "deadlock"`, ``},
	{beside(`rules: [{id: r, invariant: event.ok}]`), `2:28: a design reads its state, not events`, `use:`},
	{beside(`rules: [{id: r, invariant: true implys true}]`), `2:33: unknown keyword "implys"`, `did you mean "implies"?`},
	{beside(`rules: [{id: r, invariant: true implies eventualy (true)}]`), `2:41: unknown keyword "eventualy"`, `did you mean "eventually"?`},
	{beside(`rules: [{id: r, invariant: true implies eventualy true}]`), `2:41: unknown keyword "eventualy"`, `did you mean "eventually"?`},
	{beside("state: {l: [1]}\nrules: [{id: r, each: {i: l}, invariant: i > 0}]"), `3:23: the each of a rule cannot read the state`, ``},
	{beside(`tests: [{expect: [deadlok]}]`), `2:19: unknown rule "deadlok"`, `did you mean "deadlock"?`},
	{beside(`tests: [{expect: [], set: {n: 1}}]`), `2:28: unknown parameter "n"`, ``},
	{beside(`tests: [{expect: [], steps: [b(1)]}]`), `2:30: unknown action "b"`, ``},
	{beside(`rules: [{id: r, per: x, invariant: "true"}]`), `2:17: "per" is a key of policies`, `each:`},
	{beside(`facts: {a: "true"}`), `2:1: "facts" is a key of policies`, `define:`},
	{beside(`records: {R: {next: R}}`), `2:21: R cannot hold itself`, `a list or a set`},
	{beside(`records: {R: {x: flaot}}`), `2:18: "flaot" is not a type`, ``},
	{beside(`records: {R: {in: int}}`), `2:15: "in" cannot be the name of a field`, ``},
	{beside("records: {Msg: {x: int}}\nstate: {s: {type: set(Mgs), init: []}}"), `3:19: "set(Mgs)" is not a type`, `did you mean "Msg"?`},
	{beside("records: {R: {x: int}}\nstate: {r: {type: R, init: {y: 1}}}"), `3:29: R has no field "y"`, ``},
	{beside("records: {R: {x: int}}\nstate: {R: 1}"), `3:9: "R" is the name of a record`, ``},
	{beside(`define: {"f(x)": f(x)}`), `2:18: f cannot call itself`, ``},
	{beside(`define: {"f(x)": g(x), "g(x)": f(x)}`), `2:32: g and f depend on each other`, ``},
	{beside(`define: {"f(x)": x + z}`), `2:22: unknown name "z"`, ``},
	{beside(`define: {"f(x, x)": x}`), `the name "x" is already in use`, ``},
	{beside(`define: {"size(x)": x}`), `size is a function of CEL`, ``},
	{beside(`define: {"f(x": x}`), `"f(x" cannot declare a helper`, `in quotes`},
	{beside(`define: {"f(x)": x, "f(x, y)": y}`), `2:21: f is already defined on line 2`, ``},
	{beside("state: {f: 1}\ndefine: {'f(x)': x}"), `3:10: the name "f" is already in use`, ``},
	{beside("init: {}\nstate: {n: 0}\nconstraint: n"), `4:13: this is int, where bool is needed`, ``},
	{"actions: [{name: init}]\ninit: {}", `1:18: the step that chooses an initial state is called init`, ``},
	{beside(`version: 2`), `2:10: this release reads version 1`, ``},
	{`design: empty`, `1:1: a design needs at least one action`, ``},
	{`rules: [{id: r, invariant: event.ok}]`, `1:1: this is a policy, not a design`, `--policy`},
}

func TestEachMistakeGetsOneMessageAtItsPlace(t *testing.T) {
	for _, m := range mistakes {
		_, err := design.Parse("d.yaml", []byte(m.design), nil)
		if err == nil || !strings.Contains(err.Error(), m.message) || !strings.Contains(err.Error(), m.hint) || strings.Count(err.Error(), "^") != 1 {
			t.Errorf("%s\ngives: %v\nwant: %s, %s", m.design, err, m.message, m.hint)
		}
	}
}

func TestSetNeedsAParameterAndItsType(t *testing.T) {
	for name, want := range map[string]string{"gates": `unknown parameter "gates"; did you mean "gate"?`, "gate": `parameter gate is bool, and "7" is not`} {
		if _, err := design.Parse("d.yaml", []byte(beside("params: {gate: true}")), map[string]string{name: "7"}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func write(t *testing.T, files map[string]string) (folder string) {
	folder = t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAMistakeInAnExtensionNamesTheFileThatHasIt(t *testing.T) {
	folder := write(t, map[string]string{
		"sub/base.yaml": "state: {n: 0}\nactions: [{name: a, do: [n = 1]}]",
		"sub/loop.yaml": "extends: ../top.yaml",
	})
	for text, want := range map[string]string{
		"extends: sub/base.yaml\nstate: {n: false}":                              "base.yaml:2:30: this is int, where bool is needed",
		"extends: sub/base.yaml\nactions: [{name: a, when: n > 0, also_do: []}]": `top.yaml:2:27: "when" cannot stand beside also_when`,
		"extends: sub/loop.yaml":                                                 "loop.yaml:1:10: these designs extend each other without end",
	} {
		if _, err := design.Parse(filepath.Join(folder, "top.yaml"), []byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}

func TestUseNamesAPolicyFromTheFolderOfItsOwnFile(t *testing.T) {
	folder := write(t, map[string]string{
		"sub/base.yaml": "use: [p.yaml]\nactions: [{name: a}]",
		"sub/p.yaml":    "rules: [{id: inner, invariant: event.ok}]",
		"p.yaml":        "rules: [{id: outer, invariant: event.ok}]",
	})
	for text, want := range map[string]string{
		"use: [p.yaml]":      "inner outer deadlock",
		"use: [sub/p.yaml]":  "inner deadlock",
		"drop: [p.yaml]":     "deadlock",
		"drop: [sub/p.yaml]": "deadlock",
	} {
		d, err := design.Parse(filepath.Join(folder, "top.yaml"), []byte("extends: sub/base.yaml\n"+text), nil)
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		for _, rule := range d.Rules() {
			ids = append(ids, rule.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s gives the rules %s, want %s", text, got, want)
		}
	}
}

func TestIsTellsADesignFromAPolicy(t *testing.T) {
	files := map[string]string{"a.yaml": "extends: b.yaml", "torn.design.yaml": "actions: [", "policy.yaml": "rules: []"}
	folder := write(t, files)
	for name := range files {
		if got := design.Is(filepath.Join(folder, name)); got == (name == "policy.yaml") {
			t.Errorf("Is(%s) = %t", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, m := range mistakes {
		f.Add(m.design)
	}
	for _, name := range builtin.DesignNames() {
		text, _ := builtin.Design(name)
		f.Add(string(text))
	}
	f.Add(inAction("each: {i: l, k: m}\n    do: ['l[i] = m[k]', m.b = previous.n]\n    emit: {kind: tool.call, each: {j: [s]}, id: j, attrs: {a: l}}"))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "extends") && !strings.Contains(text, "builtin:") || strings.Contains(text, "/dev") || strings.Contains(text, "/proc") {
			t.Skip("it would read files of this machine")
		}
		d, err := design.Parse("d.yaml", []byte(text), nil)
		if err != nil {
			return
		}
		// What compiles must run, or fail with an error.
		for _, action := range d.Actions {
			chosen, _ := d.Enabled(action, nil, d.Initial())
			for _, args := range chosen[:min(len(chosen), 3)] {
				_, _ = d.Run(action, args, d.Initial(), d.Initial())
			}
		}
		for _, invariant := range d.Invariants {
			_, _ = d.Truth(invariant, d.Initial())
			d.Message(invariant, d.Initial())
		}
	})
}
