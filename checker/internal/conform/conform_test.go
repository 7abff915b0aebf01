package conform_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/internal/conform"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/machine/designtest"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/design"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "13") // The command line can give another.
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unjudged returns the machine of a design without its rules.
func unjudged(d *design.Design) *machine.Machine {
	bare := *d
	bare.Policies = nil
	return machine.New(&bare, machine.Faults{})
}

func drawRun(t *rapid.T, d *design.Design) (trace []events.Event) {
	m := unjudged(d)
	state := must(m.Start()).State
	for range rapid.IntRange(1, 25).Draw(t, "steps") {
		moves := must(m.Enabled(state))
		if len(moves) == 0 {
			break
		}
		step := must(m.Apply(state, moves[rapid.IntRange(0, len(moves)-1).Draw(t, "move")]))
		state, trace = step.State, append(trace, step.Events...)
	}
	return trace
}

// disguised returns a trace as a host might log it: with other ids, and with events and fields that no design here has.
func disguised(trace []events.Event) (logged []events.Event) {
	for i, e := range trace {
		for _, id := range []*string{&e.ID, &e.Ref, &e.Before, &e.Call, &e.Turn, &e.Process, &e.Task, &e.Lineage} {
			if swapped, ok := map[string]string{"0": "1", "1": "0", "p1": "p2", "p2": "p1"}[*id]; ok {
				*id = swapped
			} else if *id != "" {
				*id = fmt.Sprintf("%x", *id)
			}
		}
		e.Thread, e.Detail, e.Text, e.Digest = "a thread", "a detail", fmt.Sprint("text ", i), ""
		logged = append(logged, e, events.Event{Kind: events.UsageReported, Thread: e.Thread})
	}
	return logged
}

// compare returns the outcome of a trace of one thread.
func compare(model *conform.Model, trace []events.Event) conform.Outcome {
	collected := model.NewTrace()
	for i := range trace {
		collected.Add(&trace[i])
	}
	return append(collected.Compare(), conform.Outcome{})[0]
}

func wantRunConforms(t *rapid.T, d *design.Design) {
	trace := drawRun(t, d)
	trace = trace[:max(len(trace)-rapid.IntRange(0, 2).Draw(t, "cut"), 0)]
	if len(trace) == 0 {
		return
	}
	model := must(conform.NewModel(d, 0))
	for _, logged := range [][]events.Event{trace, disguised(trace)} {
		if got := compare(model, logged); got.Stop != nil || got.Compared != len(trace) {
			t.Fatalf("of %d events: %+v %+v", len(trace), got, got.Finding)
		}
	}
}

func TestEveryRunOfARandomDesignConforms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { wantRunConforms(t, designtest.Draw(t).Compiled()) })
}

func TestEveryRunOfABuiltInDesignConforms(t *testing.T) {
	for _, name := range builtin.DesignNames() {
		d := must(spec.LoadDesign("builtin:"+name, nil)).Compiled()
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) { wantRunConforms(t, d) }))
	}
}

// explainedNaively counts the events that some run explains, trying each renaming of the ids 0 and 1 on all states at once.
func explainedNaively(d *design.Design, trace []events.Event) (most int) {
	type place struct {
		state   *machine.State
		pending []events.Event
	}
	m := unjudged(d)
	for _, ids := range [][2]string{{"0", "1"}, {"1", "0"}, {"0", "x"}, {"x", "0"}, {"1", "x"}, {"x", "1"}} {
		renamed := map[string]string{"0": ids[0], "1": ids[1]}
		places := []place{{state: must(m.Start()).State}}
		for at := 0; at < len(trace) && len(places) > 0; at++ {
			next, seen := map[string]place{}, map[string]bool{}
			for ; len(places) > 0; places = places[1:] {
				p, want := places[0], trace[at]
				key := m.Key(p.state)
				switch {
				case len(p.pending) == 0 && !seen[key]:
					seen[key] = true
					for _, move := range must(m.Enabled(p.state)) {
						step := must(m.Apply(p.state, move))
						places = append(places, place{step.State, step.Events})
					}
				case len(p.pending) == 0:
				case p.pending[0].Kind == want.Kind && p.pending[0].OK == want.OK && renamed[p.pending[0].ID] == want.ID:
					next[fmt.Sprint(key, p.pending[1:])], most = place{p.state, p.pending[1:]}, max(most, at+1)
				}
			}
			places = slices.Collect(maps.Values(next))
		}
	}
	return most
}

func TestADamagedRunFailsWhereANaiveSearchDoes(t *testing.T) {
	failures := 0
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.OneOf(rapid.Custom(designtest.Draw), rapid.Custom(designtest.DrawGraph)).
			Filter(func(d *spec.Design) bool { return len(d.Compiled().Vocabulary()) > 0 }).Draw(t, "design").Compiled()
		trace := append(drawRun(t, d), drawRun(t, d)...)
		if len(trace) == 0 {
			return
		}
		index := rapid.IntRange(0, len(trace)-1)
		i, j := index.Draw(t, "i"), index.Draw(t, "j")
		trace[i], trace[j] = trace[j], trace[i]
		if e := &trace[index.Draw(t, "changed")]; e.ID != "" {
			e.ID = rapid.SampledFrom([]string{"0", "1", "x"}).Draw(t, "id")
		} else if d.Vocabulary()[e.Kind].Gives("ok") {
			e.OK = !e.OK
		}
		want, got := explainedNaively(d, trace), compare(must(conform.NewModel(d, 0)), trace)
		if got.Stop != nil {
			failures, got.Compared = failures+1, got.Compared-1
		}
		if got.Compared != want || got.Err != nil {
			t.Fatalf("%d events are explained, want %d: %+v", got.Compared, want, got)
		}
		if got.Finding != nil {
			var shown []events.Event
			for _, step := range got.Finding.Steps {
				shown = append(shown, step.Events...)
			}
			if len(shown) != want {
				t.Fatalf("the steps show %d events, want %d", len(shown), want)
			}
		}
	})
	if failures < 10 {
		t.Errorf("only %d traces did not conform", failures)
	}
}

func BenchmarkLongThread(b *testing.B) {
	d := must(spec.ParseDesign("calls.design.yaml", []byte(`state: {n: 0, open: false}
actions:
  - {name: call, when: "!open", do: [n = n + 1, open = true], emit: [{kind: tool.call, id: string(n)}]}
  - {name: answer, when: open, do: [open = false], emit: [{kind: tool.result, id: string(n)}]}`), nil))
	var trace []events.Event
	for i := range 50_000 {
		id := fmt.Sprint("call-", i)
		trace = append(trace, events.Event{Kind: events.ToolCall, ID: id}, events.Event{Kind: events.ToolResult, ID: id})
	}
	for b.Loop() {
		if got := compare(must(conform.NewModel(d.Compiled(), 0)), trace); got.Stop != nil {
			b.Fatal(got)
		}
	}
}
