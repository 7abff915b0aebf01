package monitor_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
)

func drawTimedTrace(t *rapid.T) []events.Event {
	trace, now := drawTrace(t), time.Unix(1_000_000, 0)
	for i := range trace {
		now = now.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "pause")) * time.Second)
		trace[i].Time = now
	}
	return trace
}

func TestWithinAgreesWithItsDefinition(t *testing.T) {
	program := link(t, facts+`rules: [{id: r, per: event.id, invariant: event.kind == "x" implies event.kind == "y" within 2s}]`)
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTimedTrace(t)
		var want []int
		// An x that comes while another is waited for shares its deadline.
		waitedUntil := map[[2]string]int{}
		for i, x := range trace {
			key := [2]string{x.Thread, x.ID}
			if x.Kind != "x" || i < waitedUntil[key] {
				continue
			}
			end := slices.IndexFunc(trace[i:], func(e events.Event) bool {
				return e.Thread == x.Thread && (e.Time.Sub(x.Time) > 2*time.Second || e.Kind == "y" && e.ID == x.ID)
			})
			waitedUntil[key] = i + end
			if end < 0 {
				want, waitedUntil[key] = append(want, x.Line), len(trace)
			} else if trace[i+end].Time.Sub(x.Time) > 2*time.Second {
				want = append(want, trace[i+end].Line)
			}
		}
		slices.Sort(want)
		m, state := program.Monitor(), new(monitor.State)
		if got := linesOf(append(violations(t, m, state, trace), m.Open(state)...)); !slices.Equal(got, want) {
			t.Fatalf("violated at %v, want %v", got, want)
		}
	})
}

const everyForm = facts + `
rules:
  - {id: a, invariant: keyed implies plain before counted == 2, per: event.id}
  - {id: b, invariant: 'chained implies keyed["1"] || previous.keyed["2"]'}
  - {id: c, invariant: event.kind == "x" implies event.kind == "y" within 2s, per: event.id}
  - {id: d, invariant: event.kind == "x" implies event.kind == "y" before event.kind == "z", per: event.id, sweep: true}
`

func TestTheThreadsOfATaskAreJudgedAsOne(t *testing.T) {
	shared, apart := link(t, "scope: task"+everyForm), link(t, everyForm)
	rapid.Check(t, func(t *rapid.T) {
		trace := drawTimedTrace(t)
		merged, tasks := slices.Clone(trace), map[string]string{}
		for i := range trace {
			e := &trace[i]
			if tasks[e.Thread] == "" || rapid.Bool().Draw(t, "names a task") {
				e.Task = rapid.SampledFrom([]string{"T", "U"}).Draw(t, "task")
				tasks[e.Thread] = e.Task
			}
			merged[i].Thread = tasks[e.Thread]
		}
		got := linesOf(violations(t, shared.Monitor(), new(monitor.State), trace))
		if want := linesOf(violations(t, apart.Monitor(), new(monitor.State), merged)); !slices.Equal(got, want) {
			t.Fatalf("violated at %v, want %v", got, want)
		}
	})
}

func TestATrialLeavesNoTrace(t *testing.T) {
	program := link(t, "scope: task"+everyForm)
	rapid.Check(t, func(t *rapid.T) {
		draw := func() []events.Event {
			trace := drawTimedTrace(t)
			for i := range trace {
				trace[i].Task = rapid.SampledFrom([]string{"", "", "", "T", "U"}).Draw(t, "task")
			}
			return trace
		}
		m, state, past, tried, future := program.Monitor(), new(monitor.State), draw(), draw(), draw()
		violations(t, m, state, past)
		untouched := state.Clone()
		state.Trial(func() { violations(t, m, state, tried) })
		if program.Key(state) != program.Key(untouched) || !slices.Equal(state.Threads(), untouched.Threads()) {
			t.Fatal("the state has changed")
		}
		if got, want := violations(t, m, state, future), violations(t, m, untouched, future); !reflect.DeepEqual(got, want) {
			t.Fatalf("the future is\n%v, want\n%v", got, want)
		}
	})
}

func numbered(trace ...events.Event) []events.Event {
	for i := range trace {
		trace[i].Line = i + 1
	}
	return trace
}

func TestAThreadTakesWhatItOwesToItsFirstTask(t *testing.T) {
	program := link(t, `{scope: task, rules: [{id: r, invariant: event.kind == "tool.call" leads to event.kind == "tool.result"}]}`)
	m, state := program.Monitor(), new(monitor.State)
	violations(t, m, state, []events.Event{
		{Kind: events.ToolCall, Thread: "a"}, {Kind: events.TurnStarted, Thread: "a", Task: "T"}, {Kind: events.ToolResult, Thread: "b", Task: "T"},
	})
	if open := m.Open(state); len(open) > 0 {
		t.Errorf("still open: %v", open)
	}
}

func TestALookupIsEvidence(t *testing.T) {
	program := link(t, facts+`rules: [{id: r, invariant: 'event.kind == "z" implies !keyed[event.ref]'}]`)
	found := violations(t, program.Monitor(), new(monitor.State), numbered(
		events.Event{Kind: "x", ID: "1"}, events.Event{Kind: "x", ID: "2"}, events.Event{Kind: "z", ID: "2", Ref: "1"}))
	if len(found) != 1 || len(found[0].Evidence) != 2 || found[0].Evidence[0].Line != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestNewerKindsReachOnlyTheFilesThatNameThem(t *testing.T) {
	trace := numbered(events.Event{Kind: events.ToolCall}, events.Event{Kind: events.ItemRecorded, Item: events.Reply}, events.Event{Kind: events.UsageReported})
	for text, want := range map[string][]int{
		`rules: [{id: r, invariant: 'false'}]`:                                                         {1},
		`rules: [{id: r, invariant: event.kind == "tool.call"}]`:                                       nil,
		`{facts: {n: {from: 'true', count: true}}, rules: [{id: r, invariant: n < 2}]}`:                nil,
		`rules: [{id: r, invariant: event.kind != "item.recorded"}]`:                                   {2},
		`rules: [{id: r, invariant: event.item != "reply"}]`:                                           {2},
		`{kinds: [usage.reported], rules: [{id: r, invariant: 'false'}]}`:                              {1, 3},
		`{params: {banned: [usage.reported]}, rules: [{id: r, invariant: '!(event.kind in banned)'}]}`: {3},
	} {
		if got := linesOf(violations(t, link(t, text).Monitor(), new(monitor.State), trace)); !slices.Equal(got, want) {
			t.Errorf("%s is violated at %v, want %v", text, got, want)
		}
	}
}

// unread counts how often its text is fetched.
type unread struct{ fetches int }

func (u *unread) String() string {
	u.fetches++
	return "some text"
}

func TestTextIsFetchedOnlyForARuleThatReadsIt(t *testing.T) {
	program := link(t, `rules: [{id: r, invariant: event.item == "summary" implies event.length == 9 && event.text != ""}]`)
	for sort, want := range map[events.ItemKind]int{events.Reply: 0, events.Summary: 1} {
		text := &unread{}
		trace := []events.Event{{Kind: events.ItemRecorded, Item: sort, Unread: text}}
		if found := violations(t, program.Monitor(), new(monitor.State), trace); len(found) > 0 || text.fetches != want || trace[0].Text != "" {
			t.Errorf("a %s is fetched %d times, and gives %v", sort, text.fetches, found)
		}
	}
}

func TestWhatTheLogsNeverGiveLeavesARuleUndecided(t *testing.T) {
	trace := []events.Event{
		{Kind: events.ThreadStarted, Attrs: map[string]any{"host": "some"}},
		{Kind: events.ToolCall, Name: "ls", Text: "{}"}, {Kind: events.ToolResult}, {Kind: events.ToolResult, Text: "a"},
	}
	for invariant, want := range map[string]string{
		`event.kind == "tool.result" implies event.name != "rm"`:                  "[event.name of tool.result] 2",
		`event.kind == "tool.call" implies !event.ok`:                             "[event.ok of tool.call] 1",
		`event.lineage != "main"`:                                                 "[event.lineage] 4",
		`event.kind == "tool.call" implies event.kind == "tool.result" within 1s`: "[the times that `within` needs] 0",
		`event.kind == "tool.result" implies !event.ok`:                           "[] 0",
		`event.kind == "tool.result" implies event.text != "b"`:                   "[] 0",
		`event.text != "b"`: "[] 0",
	} {
		program, state := link(t, "rules: [{id: r, invariant: '"+invariant+"'}]"), new(monitor.State)
		violations(t, program.Monitor(), state, trace)
		if gap := program.Undecided(state)["r"]; fmt.Sprint(gap.Fields, gap.Triggers) != want {
			t.Errorf("%s: got %+v, want %s", invariant, gap, want)
		}
	}
}

func TestAStateOfManyThreadsJudgesEachAsOneAlone(t *testing.T) {
	program := link(t, everyForm+"  - {id: e, invariant: valued == event.id leads to plain}\n")
	crowded := monitor.NewLongState()
	defer crowded.Close()
	m, runs := program.Monitor(), 0
	for i := range 5000 {
		violations(t, m, crowded, []events.Event{{Kind: events.ThreadStarted, Thread: fmt.Sprint(i)}})
	}
	rapid.Check(t, func(t *rapid.T) {
		trace, alone := drawTimedTrace(t), new(monitor.State)
		runs++
		for i := range trace {
			trace[i].Thread = fmt.Sprint(trace[i].Thread, runs)
		}
		got, want := violations(t, m, crowded, trace), violations(t, m, alone, trace)
		if !slices.Equal(linesOf(got), linesOf(want)) {
			t.Fatalf("violated at %v, want %v", linesOf(got), linesOf(want))
		}
	})
}
