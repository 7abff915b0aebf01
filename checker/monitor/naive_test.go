package monitor_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/policy"
)

func TestMain(m *testing.M) {
	// The command line, parsed later, can still choose others.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// condition is CEL, and what it means at the last event of one thread's trace so far.
type condition struct {
	cel   string
	holds func(past []events.Event) bool
}

func last(past []events.Event) events.Event { return past[len(past)-1] }

// since looks back for the latest x or y: the register is set if that is an x.
func since(past []events.Event, counts func(events.Event) bool) bool {
	for _, e := range slices.Backward(past) {
		if counts(e) && (e.Kind == "x" || e.Kind == "y") {
			return e.Kind == "x"
		}
	}
	return false
}

func every(events.Event) bool { return true }

const facts = `
kinds: [x, y, z]
facts:
  plain: event.kind == "z" && event.ok
  set: {from: event.kind == "x", until: 'event.kind in ["x", "y"]'}
  keyed: {key: event.id, from: event.kind == "x", until: event.kind == "y"}
  valued: {from: event.kind == "x", until: event.kind == "y", value: event.id}
  counted: {from: event.kind == "z", until: event.kind == "y", count: true}
  chained: {from: event.kind == "z" && set}
`

var atoms = []condition{
	{`event.kind == "x"`, func(p []events.Event) bool { return last(p).Kind == "x" }},
	{`event.kind == "y"`, func(p []events.Event) bool { return last(p).Kind == "y" }},
	{`event.kind != "z"`, func(p []events.Event) bool { return last(p).Kind != "z" }},
	{`event.ok`, func(p []events.Event) bool { return last(p).OK }},
	{`true`, func([]events.Event) bool { return true }},
	{`plain`, func(p []events.Event) bool { return last(p).Kind == "z" && last(p).OK }},
	{`set`, func(p []events.Event) bool { return since(p, every) }},
	{`previous.set`, func(p []events.Event) bool { return since(p[:len(p)-1], every) }},
	{`keyed`, func(p []events.Event) bool { return since(p, func(e events.Event) bool { return e.ID == last(p).ID }) }},
	{`valued == "1"`, func(p []events.Event) bool {
		for _, e := range slices.Backward(p) {
			if e.Kind == "x" || e.Kind == "y" {
				return e.Kind == "x" && e.ID == "1"
			}
		}
		return false
	}},
	{`counted == 2`, func(p []events.Event) bool {
		count := 0
		for i := len(p) - 1; i >= 0 && p[i].Kind != "y"; i-- {
			if p[i].Kind == "z" {
				count++
			}
		}
		return count == 2
	}},
	{`chained`, func(p []events.Event) bool {
		for i, e := range p {
			if e.Kind == "z" && since(p[:i], every) {
				return true
			}
		}
		return false
	}},
}

func drawCondition(t *rapid.T, label string) condition {
	a, b := rapid.SampledFrom(atoms).Draw(t, label), rapid.SampledFrom(atoms).Draw(t, label)
	return []condition{
		a,
		{"!(" + a.cel + ")", func(p []events.Event) bool { return !a.holds(p) }},
		{a.cel + " && " + b.cel, func(p []events.Event) bool { return a.holds(p) && b.holds(p) }},
		{a.cel + " || " + b.cel, func(p []events.Event) bool { return a.holds(p) || b.holds(p) }},
	}[rapid.IntRange(0, 3).Draw(t, "shape")]
}

// truths holds a condition's value at each event that an obligation sees.
type truths []bool

func (v truths) between(from, to int) bool { return slices.Contains(v[from:to+1], true) }

func (v truths) latest(at int) int {
	for at >= 0 && !v[at] {
		at--
	}
	return at
}

// forms says, straight from the definitions, whether each form is violated at event i.
var forms = map[string]func(a, b, c truths, i int) bool{
	"%[1]s":               func(a, _, _ truths, i int) bool { return !a[i] },
	"%[1]s implies %[2]s": func(a, b, _ truths, i int) bool { return a[i] && !b[i] },
	"%[2]s before %[3]s":  func(_, b, c truths, i int) bool { return c[i] && !b.between(0, i) },
	"%[1]s implies %[2]s before %[3]s": func(a, b, c truths, i int) bool {
		violated := func(at int) bool { return c[at] && a.latest(at) >= 0 && !b.between(a.latest(at), at) }
		for earlier := b.latest(i) + 1; earlier < i; earlier++ {
			if violated(earlier) {
				return false
			}
		}
		return violated(i)
	},
	// What is left open at the end is reported at the A that opened it.
	"%[1]s implies eventually %[2]s": func(a, b, _ truths, i int) bool {
		met := b.latest(len(b) - 1)
		return i > met && a[i] && !a.between(met+1, i-1)
	},
}

func naive(trace []events.Event, violated func(a, b, c truths, i int) bool, parts [3]condition, perID bool) []int {
	type obligation struct {
		values [3]truths
		lines  []int
	}
	pasts, obligations := map[string][]events.Event{}, map[[2]string]*obligation{}
	for _, e := range trace {
		pasts[e.Thread] = append(pasts[e.Thread], e)
		key := [2]string{e.Thread}
		if perID {
			key[1] = e.ID
		}
		if obligations[key] == nil {
			obligations[key] = &obligation{}
		}
		o := obligations[key]
		o.lines = append(o.lines, e.Line)
		for i, part := range parts {
			o.values[i] = append(o.values[i], part.holds(pasts[e.Thread]))
		}
	}
	var lines []int
	for _, o := range obligations {
		for i, line := range o.lines {
			if violated(o.values[0], o.values[1], o.values[2], i) {
				lines = append(lines, line)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func drawTrace(t *rapid.T) []events.Event {
	trace := make([]events.Event, rapid.IntRange(0, 16).Draw(t, "length"))
	for i := range trace {
		trace[i] = events.Event{
			Kind:   rapid.SampledFrom([]events.Kind{"x", "y", "z", events.ToolCall, "undeclared"}).Draw(t, "kind"),
			Thread: rapid.SampledFrom([]string{"a", "a", "b"}).Draw(t, "thread"),
			ID:     rapid.SampledFrom([]string{"1", "2"}).Draw(t, "id"),
			OK:     rapid.Bool().Draw(t, "ok"), Line: i + 1,
		}
	}
	return trace
}

func link(t rapid.TB, text string) *monitor.Program {
	t.Helper()
	p, err := policy.Parse("test.yaml", []byte(text), nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return monitor.Link(p.Rules)
}

func violations(t rapid.TB, m *monitor.Monitor, state *monitor.State, trace []events.Event) []monitor.Violation {
	t.Helper()
	var all []monitor.Violation
	for i := range trace {
		found, err := m.Step(state, &trace[i])
		if err != nil {
			t.Fatalf("%v", err)
		}
		all = append(all, found...)
	}
	return all
}

func linesOf(found []monitor.Violation) []int {
	var lines []int
	for _, v := range found {
		lines = append(lines, v.Evidence[len(v.Evidence)-1].Line)
	}
	slices.Sort(lines)
	return lines
}

func TestTheMonitorAgreesWithANaiveEvaluation(t *testing.T) {
	for form, violated := range forms {
		t.Run(form, rapid.MakeCheck(func(t *rapid.T) {
			parts := [3]condition{drawCondition(t, "A"), drawCondition(t, "B"), drawCondition(t, "C")}
			rule := fmt.Sprintf("rules:\n  - id: r\n    invariant: '"+form+"'\n", parts[0].cel, parts[1].cel, parts[2].cel)
			perID := rapid.Bool().Draw(t, "per")
			if perID {
				rule += "    per: event.id\n"
			}
			program := link(t, facts+rule)
			for range 5 {
				trace, m, state := drawTrace(t), program.Monitor(), new(monitor.State)
				got := linesOf(append(violations(t, m, state, trace), m.Open(state)...))
				if want := naive(trace, violated, parts, perID); !slices.Equal(got, want) {
					t.Fatalf("%s\nviolated at %v, want %v, in\n%+v", rule, got, want, trace)
				}
			}
		}))
	}
}

func TestStatesWithOneKeyHaveOneFuture(t *testing.T) {
	program := link(t, facts+`
rules:
  - {id: a, invariant: keyed implies plain before counted == 2, per: event.id}
  - {id: b, invariant: chained implies valued == "1"}
`)
	rapid.Check(t, func(t *rapid.T) {
		m, future := program.Monitor(), drawTrace(t)
		futures := map[string][]int{}
		state := new(monitor.State)
		for _, event := range drawTrace(t) {
			violations(t, m, state, []events.Event{event})
			key := program.Key(state)
			got := linesOf(violations(t, m, state.Clone(), future))
			if program.Key(state) != key {
				t.Fatal("a clone changed its original")
			}
			if want, seen := futures[key]; seen && !slices.Equal(got, want) {
				t.Fatalf("one key has the futures %v and %v", got, want)
			}
			futures[key] = got
		}
	})
}
