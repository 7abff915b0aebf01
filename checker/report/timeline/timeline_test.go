package timeline

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func TestEvidenceIsAtItsOwnRowThroughoutTheCorpus(t *testing.T) {
	timeline := New(false)
	report, err := check.Logs([]string{"../../../corpus"}, check.Options{Policies: spec.Builtin(), Watch: timeline.Watch})
	if err != nil || len(report.Findings) == 0 || len(timeline.Sites) != len(report.Findings) || len(timeline.Tracks) != report.Logs.Threads {
		t.Fatalf("%d sites and %d tracks, %v", len(timeline.Sites), len(timeline.Tracks), err)
	}
	for i, f := range report.Findings {
		track := timeline.Sites[i].Track
		lanes := map[int32]bool{}
		for j, e := range f.Evidence {
			row := track.Rows[timeline.Sites[i].Rows[j]]
			if track.Name != f.Thread || track.Strings[row.Kind] != string(e.Kind) && track.Strings[row.Kind] != kindForecast || track.Strings[row.File] != e.File || int(row.Line) != e.Line {
				t.Errorf("%+v is at a %s row of line %d", e, track.Strings[row.Kind], row.Line)
			}
			if row.Lane > 0 {
				lanes[row.Lane] = true
			}
		}
		// One line can undo many prompts, and only the finding's own is evidence.
		if f.Rule == "undone-stays-undone" && len(lanes) != 1 {
			t.Errorf("%s:%d: the evidence is about %d prompts", f.File, f.Line, len(lanes))
		}
	}
}

func watch(timeline *Timeline, trace []events.Event, findings ...verdict.Finding) {
	watcher := timeline.Watch()
	for i := range trace {
		watcher.Event(&trace[i])
	}
	watcher.Done(findings)
}

func TestThreadsWithFindingsOutlastTheLimit(t *testing.T) {
	timeline, turn := New(false), []events.Event{{Kind: events.TurnEnded}}
	finding := verdict.Finding{Evidence: []verdict.Evidence{{Number: 1}}}
	watch(timeline, slices.Repeat(turn, mostEventsWithoutFindings))
	watch(timeline, turn)
	watch(timeline, turn, finding)
	watch(timeline, slices.Repeat(turn, mostEventsPerThread+1), finding)
	if len(timeline.Tracks) != 2 || timeline.LeftOut != 2 || timeline.Sites[0].Track != timeline.Tracks[1] || timeline.Sites[1].Track != nil {
		t.Errorf("%d tracks, %d left out", len(timeline.Tracks), timeline.LeftOut)
	}
}

func TestOnlyAReadersClosingRestoreIsAForecast(t *testing.T) {
	host, restored := events.Event{Kind: events.ThreadStarted, Attrs: map[string]any{"host": "codex"}}, events.Event{Kind: events.HistoryRestored}
	for _, test := range []struct {
		trace    []events.Event
		forecast bool
	}{
		{[]events.Event{host, restored, {Kind: events.HistoryLeft}}, true},
		{[]events.Event{{Kind: events.ThreadStarted}, restored}, false},
		{[]events.Event{host, {Kind: events.ThreadLoaded}, restored}, false},
		{[]events.Event{host, restored, {Kind: events.PromptRecorded}}, false},
	} {
		timeline := New(false)
		if watch(timeline, test.trace); slices.Contains(timeline.Tracks[0].Strings, kindForecast) != test.forecast {
			t.Errorf("%v: want forecast %v", test.trace, test.forecast)
		}
	}
}

func TestAVariableChangedWholeAndByPartsIsNeverStale(t *testing.T) {
	track := Counterexample(verdict.Finding{Steps: []verdict.Step{
		{Changes: []verdict.Change{{Name: "log", From: "[]", To: "[1]"}}},
		{Changes: []verdict.Change{{Name: "log[0]", From: "1", To: "2"}}},
	}}, func(verdict.Step) string { return "" }, false).Track
	var got []string
	for _, row := range track.Rows {
		if row.Lane > 0 {
			got = append(got, track.Lanes[row.Lane-1].Label+" = "+track.Strings[row.State])
		}
	}
	if fmt.Sprint(got) != "[log = [1] log = see log[0] log[0] = 2]" || track.Lanes[1].Initial != "see log" {
		t.Errorf("got %q and %+v", got, track.Lanes)
	}
}

func TestSummariesAndItemsThatGoWrongHaveLanes(t *testing.T) {
	item := func(kind events.Kind, sort events.ItemKind, line int, reason string) events.Event {
		return events.Event{Kind: kind, Item: sort, ID: fmt.Sprint(line), Line: line, Reason: reason}
	}
	timeline := New(false)
	watch(timeline, []events.Event{
		item(events.ItemRecorded, events.Reply, 1, ""), item(events.ItemLeft, events.Reply, 1, events.ReasonSummarised),
		item(events.ItemRecorded, events.Summary, 2, ""), item(events.ItemRecorded, events.Reply, 3, ""),
		item(events.ItemRecorded, events.Reply, 4, ""), item(events.ItemUndone, events.Reply, 4, ""), item(events.ItemLeft, events.Reply, 4, "undo"),
		item(events.ItemLeft, events.Reply, 3, "restore"),
	})
	track := timeline.Tracks[0]
	var got []string
	for _, row := range track.Rows {
		if row.Lane > 0 {
			got = append(got, track.Lanes[row.Lane-1].Label+": "+track.Strings[row.State])
		}
	}
	if want := []string{"summary at line 2: kept", "reply at line 3: lost"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
