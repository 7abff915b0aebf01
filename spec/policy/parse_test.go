package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
)

const oneRule = "rules:\n  - id: r\n    invariant: "

var mistakes = []struct{ text, want, hint string }{
	{oneRule + "event.knid == 'x'", `p.yaml:3:22: event has no field "knid"`, `"kind"`},
	{oneRule + `event.kind == "turn.end"`, `p.yaml:3:30: unknown event kind "turn.end"`, `"turn.ended"`},
	{oneRule + `event.kind in ["tool.call", "tool.reslut"]`, `p.yaml:3:44: unknown event kind`, `"tool.result"`},
	{oneRule + ">\n      event.ok implies\n      event.efect", `p.yaml:5:13: event has no field`, `"effect"`},
	{oneRule + `"event.ok implies event.id"`, `p.yaml:3:34: this is string, where bool is needed`, ""},
	{oneRule + "event.ok and event.effect implies false", `p.yaml:3:25: not valid CEL`, "write && for and"},
	{oneRule + "event.ok => event.effect", `p.yaml:3:25: not valid CEL`, "write implies for =>"},
	{oneRule + "event.type == 'x'", `p.yaml:3:22: event has no field "type"`, `"kind"`},
	{oneRule + "context.compacted implies false", `p.yaml:3:16: context.compacted is a kind`, `event.kind == "context.compacted"`},
	{oneRule + "event.text.matches('(prod')", `p.yaml:3:35: not a valid regular expression`, "RE2"},
	{oneRule + "if event.ok then event.effect", `p.yaml:3:16: there is no "if … then"`, "A implies B"},
	{oneRule + "event.ok then event.effect", `p.yaml:3:25: there is no "if … then"`, "A implies B"},
	{oneRule + "eventually event.ok", `p.yaml:3:16: eventually needs a cause`, "true implies eventually B"},
	{oneRule + "event.ok implies event.effect within 30", `p.yaml:3:`, "30s"},
	{oneRule + "event.ok within 30s", `p.yaml:3:`, "A implies B within 30s"},
	{"scope: tsak\n" + oneRule + "event.ok", `p.yaml:1:8: unknown scope`, `"task"`},
	{"facts: {f: {from: event.ok}}\n" + oneRule + "f[event.id]", `p.yaml:4:`, "a register that has a key"},
	{oneRule + "event.ok implies", `p.yaml:3:`, ""},
	{oneRule + "event.ok before event.effect implies true", `p.yaml:3:`, ""},
	{oneRule + "!event.ok", `p.yaml:3:16:`, "quot"},
	{oneRule + "event.ok\n    mesage: x", `p.yaml:4:5: unknown key "mesage"`, `"message"`},
	{oneRule + "event.ok\n    message: at ${event.lin}", `p.yaml:4:25: event has no field`, `"line"`},
	{oneRule + "event.ok\n    severity: warn", `p.yaml:4:15: unknown severity`, `"warning"`},
	{oneRule + "event.ok\n  - {id: r, invariant: event.ok}", `p.yaml:4:10: the rule "r" is already defined on line 2`, "checks"},
	{oneRule + "event.ok\ntests: [{trace: [], expect: [rr]}]", `p.yaml:4:30: unknown rule "rr"`, ""},
	{"facts:\n  first: second\n  second: event.ok\n" + oneRule + "first", `p.yaml:2:10: unknown name "second"`, ""},
	{"version: 2\n" + oneRule + "event.ok", `p.yaml:1:10:`, ""},
	{"rules: []", "p.yaml:1:8: a policy with no rules", ""},
	{"rules:\n\t- id: r", "p.yaml:2:", ""},
	{"", "p.yaml", ""},
	{"a: &a [x, x, x, x, x, x, x, x, x]\nb: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b]\n" +
		"d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c]\ne: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d]\nf: [*e, *e, *e, *e, *e, *e, *e, *e, *e]", "p.yaml:1:1:", "over the limit"},
}

func TestAMistakeHasItsPlaceAndAHint(t *testing.T) {
	for _, m := range mistakes {
		for _, text := range []string{m.text, "\ufeff" + strings.ReplaceAll(m.text, "\n", "\r\n")} {
			_, err := policy.Parse("p.yaml", []byte(text), nil)
			if err == nil || !strings.HasPrefix(err.Error(), m.want) || !strings.Contains(err.Error(), m.hint) {
				t.Errorf("%q gives\n%v\nwant %s ... %s", text, err, m.want, m.hint)
			}
		}
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	if _, err := policy.Parse("p.yaml", []byte(strings.Repeat("#\n", 1<<20)), nil); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestSentencesSplitOnlyAtTheTopLevel(t *testing.T) {
	for invariant, want := range map[string]sentence.Form{
		`event.text == "a implies b before c"`:                          sentence.Always,
		`event.attrs.before == 1 implies event.text != 'implies'`:       sentence.Implies,
		`event.attrs.leads == event.attrs.to leads to event.ok`:         sentence.Eventually,
		`event.attrs.within == 1 implies event.ok within 1m30s // soon`: sentence.Within,
		`event.ok before event.effect`:                                  sentence.Before,
		`event.ok implies(event.effect)before event.ok`:                 sentence.ImpliesBefore,
		`event.ok implies eventually event.effect // before it`:         sentence.Eventually,
	} {
		p, err := policy.Parse("p.yaml", []byte(oneRule+"|\n      "+invariant), nil)
		if err != nil || p.Rules[0].Checks[0].Form != want {
			t.Errorf("%s: want form %d, got the error %v", invariant, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, m := range mistakes {
		f.Add([]byte(m.text))
	}
	for _, p := range builtin.All() {
		f.Add([]byte(p.File.Text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := policy.Parse("p.yaml", text, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p.yaml:") {
				t.Fatalf("this names no file: %v", err)
			}
			return
		}
		m := monitor.Link(p.Rules).Monitor()
		for _, test := range p.Tests() {
			var state monitor.State
			for i := range test.Trace {
				if _, err := m.Step(&state, &test.Trace[i]); err != nil && !strings.HasPrefix(err.Error(), "p.yaml:") {
					t.Fatalf("this names no file: %v", err)
				}
			}
			m.Open(&state)
		}
	})
}

func TestAnExpressionThatTwoFilesShareFailsInEachAtItsOwnPlace(t *testing.T) {
	const shared = "1 / event.line == 1"
	for _, c := range []struct{ name, text, want string }{
		{"a.yaml", oneRule + shared, "a.yaml:3:18"},
		{"b.yaml", "# Moved down.\n" + oneRule + shared, "b.yaml:4:18"},
	} {
		p, err := policy.Parse(c.name, []byte(c.text), nil)
		if err != nil {
			t.Fatal(err)
		}
		_, err = monitor.Link(p.Rules).Monitor().Step(&monitor.State{}, &events.Event{Kind: events.TurnStarted})
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want a division by zero at %s", err, c.want)
		}
	}
	if _, err := policy.Parse("c.yaml", []byte("facts:\n  id: event.id\n"+oneRule+"event.id"), nil); err == nil {
		t.Error("a string that was compiled as a fact passed for an invariant")
	}
}

func TestWhatAnExpressionReadsDoesNotDependOnOtherFiles(t *testing.T) {
	reads := func(list string) []string {
		p, err := policy.Parse("p.yaml", []byte("facts:\n  seen: event.ok\n"+oneRule+list+".all(seen, seen != event.id)"), nil)
		if err != nil {
			t.Fatal(err)
		}
		return p.Rules[0].Checks[0].A.Reads
	}
	alone := reads("dyn(['x'])")
	if _, err := policy.Parse("other.yaml", []byte(oneRule+"dyn(['y']).all(seen, seen != event.id)"), nil); err != nil {
		t.Fatal(err)
	}
	if after := reads("dyn(['y'])"); !slices.Equal(after, alone) {
		t.Errorf("it reads %q after another file, and %q alone", after, alone)
	}
}
