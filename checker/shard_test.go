package checker_test

import (
	"fmt"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func TestShardsShareWhatTheThreadsOfATaskShare(t *testing.T) {
	var trace []events.Event
	for generation := 1; generation <= 8; generation++ {
		trace = append(trace, events.Event{Kind: events.CheckpointSaved, Thread: fmt.Sprint("saver", generation), Task: "T", OK: true, Generation: generation})
	}
	for generation := 7; generation <= 8; generation++ {
		trace = append(trace, events.Event{Kind: events.CheckpointRestored, Thread: fmt.Sprint("reader", generation), Task: "T", OK: true, Generation: generation})
	}
	var stale []string
	threads := 0
	for index := 1; index <= 3; index++ {
		report, err := checker.Check(trace, checker.Options{Policies: spec.Builtin(), Shard: checker.Shard{Index: index, Count: 3}})
		if err != nil {
			t.Fatal(err)
		}
		threads += report.Logs.Threads
		for _, f := range report.Findings {
			stale = append(stale, f.Thread+": "+f.Message)
		}
	}
	if threads != 10 || fmt.Sprint(stale) != "[reader7: generation 7 was restored, although generation 8 had been saved]" {
		t.Errorf("%d threads, with the findings %q", threads, stale)
	}
}
