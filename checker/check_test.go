package checker_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func checkLogs(t testing.TB, options checker.Options, paths ...string) *checker.Report {
	t.Helper()
	report, err := checker.CheckLogs(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func parsed(t testing.TB, text string) []*spec.Policy {
	t.Helper()
	p, err := spec.ParsePolicy("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return []*spec.Policy{p}
}

func TestTheReportIsTheSameOnOneCore(t *testing.T) {
	options := checker.Options{Policies: spec.Builtin()}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := checkLogs(t, options, "../corpus")
	runtime.GOMAXPROCS(8)
	if many := checkLogs(t, options, "../corpus"); len(one.Findings) == 0 || !reflect.DeepEqual(one, many) {
		t.Errorf("one core finds %d, and eight %d, or in another order", len(one.Findings), len(many.Findings))
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	paths := []string{"../corpus/codex", "../corpus/claude", "../corpus/rules"}
	whole := checkLogs(t, checker.Options{Policies: spec.Builtin()}, paths...)
	var findings, threads, count int
	for index := 1; index <= 3; index++ {
		part := checkLogs(t, checker.Options{Policies: spec.Builtin(), Shard: checker.Shard{Index: index, Count: 3}}, paths...)
		if part.Logs.Events == 0 {
			t.Errorf("shard %d is empty", index)
		}
		findings, threads, count = findings+len(part.Findings), threads+part.Logs.Threads, count+part.Logs.Events
	}
	if findings != len(whole.Findings) || threads != whole.Logs.Threads || count != whole.Logs.Events {
		t.Errorf("the shards have %d findings, %d threads and %d events, and the whole %d and %+v", findings, threads, count, len(whole.Findings), whole.Logs)
	}
}

const manyKeys = `
kinds: [put, drop, ask]
facts:
  held: {key: event.id, from: event.kind == "put", until: event.kind == "drop"}
  name: {key: event.id, from: event.kind == "put", value: event.text}
  times: {key: event.id, from: event.kind == "put", count: true}
  sizes: {key: event.id, from: event.kind == "put" && event.ok, value: "[event.length]"}
rules:
  - id: ask
    invariant: event.kind == "ask" implies !held && name == "" && times == 0
    message: ${held} ${name.size()} ${times} ${sizes}
`

// There are more keys than a register holds in memory.
func TestOldKeysKeepTheirValuesAndEvidence(t *testing.T) {
	long := strings.Repeat("long ", 200)
	trace := []events.Event{
		{Kind: "put", ID: "kept", Text: long, OK: true, Line: 1}, {Kind: "put", ID: "dropped", Text: "first", Line: 2},
		{Kind: "put", ID: "dropped", Text: "second", Line: 3},
	}
	for i := range 140_000 {
		if trace = append(trace, events.Event{Kind: "put", ID: fmt.Sprint(i)}); i == 70_000 {
			trace = append(trace, events.Event{Kind: "drop", ID: "dropped", Line: 4})
		}
	}
	trace = append(trace, events.Event{Kind: "ask", ID: "kept", Line: 5}, events.Event{Kind: "ask", ID: "dropped", Line: 6}, events.Event{Kind: "ask", ID: "new"})
	report, err := checker.Check(trace, checker.Options{Policies: parsed(t, manyKeys)})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, f.Message)
		for _, e := range f.Evidence {
			got = append(got, fmt.Sprintf("%s %d %.6s", e.Kind, e.Line, e.Text))
		}
	}
	want := []string{"true 1000 1 [999]", "put 1 long l", "ask 5 ", "false 6 2 []", "put 3 second", "drop 4 ", "ask 6 "}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEveryOldKeyIsFoundAgain(t *testing.T) {
	const keys = 150_000 // This fills the first table of the archive's index.
	policies := parsed(t, `{kinds: [put, ask], facts: {line: {key: event.id, from: event.kind == "put", value: event.line}},
  rules: [{id: r, invariant: event.kind == "ask" implies line == event.line}]}`)
	var trace []events.Event
	for _, kind := range []events.Kind{"put", "ask"} {
		for i := range keys {
			trace = append(trace, events.Event{Kind: kind, ID: fmt.Sprint(i), Line: i + 1})
		}
	}
	report, err := checker.Check(trace, checker.Options{Policies: policies})
	if err != nil || report.Verdict != checker.Pass || report.Rules[0].Triggered != keys {
		t.Errorf("got %s with %+v, %v", report.Verdict, report.Rules, err)
	}
}

func TestACostlyExpressionIsRefusedAndIsNoPass(t *testing.T) {
	policies := parsed(t, `rules: [{id: r, invariant: "lists.range(event.line).all(a, lists.range(event.line).all(b, a + b >= 0))"}]`)
	report, err := checker.Check(slices.Repeat([]events.Event{{Kind: events.ToolCall, Line: 1000}}, 50), checker.Options{Policies: policies})
	if err != nil || report.Verdict != checker.Inconclusive || report.Logs.Events != 1 || len(report.Errors) != 1 || !strings.Contains(report.Errors[0].Message, "cost") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestRulesSeeAllThatATraceOfTheLogWouldShow(t *testing.T) {
	for _, text := range []string{
		`rules: [{id: r, invariant: event.kind == "reply.recorded" implies event.length == 0}]`,
		`{facts: {hash: event.digest}, rules: [{id: r, invariant: event.kind == "tool.call" implies hash == ""}]}`,
		`{facts: {said: {from: event.kind == "reply.recorded", value: event.text}}, rules: [{id: r, invariant: said == ""}]}`,
	} {
		for _, host := range []string{"codex", "claude"} {
			if report := checkLogs(t, checker.Options{Policies: parsed(t, text)}, "../corpus/"+host); report.Verdict != checker.Fail {
				t.Errorf("%s on %s: %s", text, host, report.Verdict)
			}
		}
	}
}

func TestAListOfPatternsMaySearchALargeCall(t *testing.T) {
	policies := parsed(t, `{params: {denied: ["curl .* [|] (ba)?sh", "rm -rf /", "git push .*--force"]},
  rules: [{id: r, invariant: "!denied.exists(p, event.text.matches(p))"}]}`)
	call := events.Event{Kind: events.ToolCall, Text: strings.Repeat("patch line\n", 50_000) + "git push --force"}
	if report, err := checker.Check([]events.Event{call}, checker.Options{Policies: policies}); err != nil || report.Verdict != checker.Fail {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for _, options := range []checker.Options{{FailOn: "Error"}, {Shard: checker.Shard{Count: 2}}, {MaxFindings: -1}} {
		options.Policies = spec.Builtin()
		if _, err := checker.Check(nil, options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}

func FuzzCheckTrace(f *testing.F) {
	paths, _ := filepath.Glob("../corpus/rules/*/broken.jsonl") // The pattern is fixed.
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	path := filepath.Join(f.TempDir(), "trace.jsonl")
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		report := checkLogs(t, checker.Options{Policies: spec.Builtin()}, path)
		if report.Verdict == checker.Pass && report.Logs.Events == 0 {
			t.Fatal("a pass with no events")
		}
		for _, problem := range report.Errors {
			if strings.Contains(problem.Message, "cannot be evaluated") {
				t.Fatal(problem)
			}
		}
		if _, err := checker.Restore([]string{path}, checker.RestoreOptions{}); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkGrowth(b *testing.B) {
	policies := parsed(b, manyKeys)
	for _, keys := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprintf("keys=%d", keys), func(b *testing.B) {
			var text bytes.Buffer
			for i := range keys {
				fmt.Fprintf(&text, "{\"kind\":\"put\",\"id\":\"k%d\"}\n{\"kind\":\"drop\",\"id\":\"k%d\"}\n", i, i/2)
			}
			path := filepath.Join(b.TempDir(), "trace.jsonl")
			if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				checkLogs(b, checker.Options{Policies: policies}, path)
			}
		})
	}
}

func TestAPolicyThatNoFileHoldsHasNoTests(t *testing.T) {
	if results := checker.TestPolicy(spec.Conformance()); len(results) > 0 {
		t.Errorf("got %v", results)
	}
}
