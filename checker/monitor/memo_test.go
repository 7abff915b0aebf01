package monitor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
)

// Each of these could be given the result of an earlier event, or be decided by the kind
// alone, if an input were overlooked. The counter takes more values than a memo holds.
func TestRememberedResultsAreThoseOfTheEventAtHand(t *testing.T) {
	long := strings.Repeat("a", 80)
	names := []string{"", "a", "b", "ab", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", long, long + "b"}
	for invariant, holds := range map[string]func(e events.Event, seen int) bool{
		`event.id != ""`:                           func(e events.Event, _ int) bool { return e.ID != "" },
		`"a" == event.id || event.id in ["b"]`:     func(e events.Event, _ int) bool { return e.ID == "a" || e.ID == "b" },
		`event.id == "a" || size(event.id) == 2`:   func(e events.Event, _ int) bool { return e.ID == "a" || len(e.ID) == 2 },
		`event.id in ["a", event.name]`:            func(e events.Event, _ int) bool { return e.ID == "a" || e.ID == e.Name },
		`event.id == event.name`:                   func(e events.Event, _ int) bool { return e.ID == e.Name },
		`event.id == "` + long + `"`:               func(e events.Event, _ int) bool { return e.ID == long },
		`event.id.endsWith("b") || event.ok`:       func(e events.Event, _ int) bool { return strings.HasSuffix(e.ID, "b") || e.OK },
		`["a", "b"].exists(n, n == event.name)`:    func(e events.Event, _ int) bool { return e.Name == "a" || e.Name == "b" },
		`[event.id].filter(n, n == "a") == []`:     func(e events.Event, _ int) bool { return e.ID != "a" },
		`["a"].filter(n, n == event.id) == []`:     func(e events.Event, _ int) bool { return e.ID != "a" },
		`!has(event.attrs.a)`:                      func(e events.Event, _ int) bool { return e.Name != "a" },
		`cel.bind(n, event.name, n != "a")`:        func(e events.Event, _ int) bool { return e.Name != "a" },
		`seen % 3 == 0 ? event.ok : event.id > ""`: func(e events.Event, seen int) bool { return seen%3 == 0 && e.OK || seen%3 != 0 && e.ID > "" },
	} {
		t.Run(invariant, func(t *testing.T) {
			program := link(t, fmt.Sprintf("facts:\n  seen: {from: event.ok, count: true}\nrules:\n  - {id: r, invariant: %q}\n", invariant))
			rapid.Check(t, func(t *rapid.T) {
				trace, seen := make([]events.Event, rapid.IntRange(0, 70).Draw(t, "length")), 0
				var want []int
				for i := range trace {
					e := events.Event{Kind: events.ToolCall, Line: i + 1, OK: rapid.Bool().Draw(t, "ok")}
					e.ID, e.Name = rapid.SampledFrom(names).Draw(t, "id"), rapid.SampledFrom(names).Draw(t, "name")
					e.Attrs = map[string]any{e.Name: true}
					if e.OK {
						seen++
					}
					trace[i] = e
					if !holds(e, seen) {
						want = append(want, e.Line)
					}
				}
				if got := linesOf(violations(t, program.Monitor(), new(monitor.State), trace)); !slices.Equal(got, want) {
					t.Fatalf("violated at %v, want %v", got, want)
				}
			})
		})
	}
}
