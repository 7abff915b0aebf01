package ledger

import (
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// ask sends a prompt in a turn of its own, whose request holds the given prompts.
func ask(t *Thread, id, verbatim, summarised string) {
	t.Prompted(id, "turn-"+id)
	t.Observe(&mock.Request{Kind: mock.Turn, Prompts: strings.Fields(verbatim), Summarised: strings.Fields(summarised)})
	t.Ended(true, "")
}

func TestRequestsBecomeHistoryChanges(t *testing.T) {
	for _, c := range []struct {
		name string
		then func(*Thread)
		want []string
	}{
		{"all kept", func(t *Thread) { ask(t, "p3", "p1 p2 p3", "") }, nil},
		{"one lost", func(t *Thread) { ask(t, "p3", "p2 p3", "") }, []string{"history.left p1 lost"}},
		{"undo works", func(t *Thread) {
			t.Undone(1)
			t.Viewed([]string{"p1"})
			ask(t, "p3", "p1 p3", "")
		}, []string{"history.left p2 undo", "view.dropped p2"}},
		{"undo has no effect", func(t *Thread) {
			t.Undone(1)
			ask(t, "p3", "p1 p2 p3", "")
			ask(t, "p4", "p1 p2 p3 p4", "")
		}, []string{"history.stayed p2 requested"}},
		{"undone prompt returns inside a summary", func(t *Thread) {
			t.Undone(1)
			ask(t, "p3", "p1 p3", "")
			ask(t, "p4", "p1 p3 p4", "p2")
		}, []string{"history.left p2 undo", "history.entered p2 requested", "history.left p2 summarised"}},
		{"the summary is lost", func(t *Thread) {
			ask(t, "p3", "p2 p3", "p1")
			ask(t, "p4", "p2 p3 p4", "")
		}, []string{"history.left p1 summarised", "history.left p1 lost"}},
		{"a compaction leaves out what it will preserve", func(t *Thread) {
			t.Observe(&mock.Request{Kind: mock.Compaction, Prompts: []string{"p1"}})
			ask(t, "p3", "p2 p3", "p1")
		}, []string{"history.left p1 summarised"}},
		{"an aside proves nothing", func(t *Thread) { t.Observe(&mock.Request{Kind: mock.Aside}) }, nil},
		{"a kill drops a steer", func(t *Thread) {
			t.Prompted("p3", "turn-p3")
			t.Steered("p4")
			t.Exited(false, "")
			ask(t, "p5", "p1 p2 p3 p5", "")
		}, []string{"input.accepted p4", "input.dropped p4"}},
		{"an interrupt gives a steer up", func(t *Thread) {
			t.Prompted("p3", "turn-p3")
			t.Steered("p4")
			t.Interrupted()
			t.Ended(false, "")
			ask(t, "p5", "p1 p2 p3 p5", "")
		}, []string{"input.accepted p4", "input.withdrawn p4"}},
		{"an undone steer is delivered after all", func(t *Thread) {
			t.Prompted("p3", "turn-p3")
			t.Steered("p4")
			t.Undone(1)
			ask(t, "p5", "p1 p2 p4 p5", "")
		}, []string{"input.accepted p4", "input.withdrawn p4", "history.entered p4 requested"}},
		{"a fork revives an undone prompt", func(t *Thread) {
			t.Undone(1)
			ask(t, "p3", "p1 p3", "")
			fork := Start("fork", "", "", t.sink)
			fork.Inherit(t)
			ask(fork, "p4", "p1 p2 p3 p4", "")
		}, []string{"history.left p2 undo", "history.left p2 undo", "history.entered p2 requested"}},
		{"half a tool pair", func(t *Thread) {
			t.Observe(&mock.Request{Kind: mock.Turn, Prompts: []string{"p1", "p2"}, Calls: []string{"a", "b"}, Results: []string{"a"}})
		}, []string{"tool.result a", "tool.unpaired b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			thread := Start("thread", "", "", func(e events.Event) {
				if family, _, _ := strings.Cut(string(e.Kind), "."); slices.Contains([]string{"history", "input", "view", "tool"}, family) {
					got = append(got, strings.TrimSpace(string(e.Kind)+" "+e.ID+" "+e.Reason))
				}
			})
			ask(thread, "p1", "p1", "")
			ask(thread, "p2", "p1 p2", "")
			c.then(thread)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAHeldCompactionCountsOnlyOnceItEndsWell(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*Thread)
		want bool
	}{
		"finished":    {func(t *Thread) { t.Ended(true, "") }, true},
		"interrupted": {func(t *Thread) { t.Ended(false, "") }, false},
		"killed":      {func(t *Thread) { t.Exited(false, "") }, false},
	} {
		compacted := false
		thread := Start("thread", "", "", func(e events.Event) { compacted = compacted || e.Kind == events.ContextCompacted })
		ask(thread, "p1", "p1", "")
		thread.Observe(&mock.Request{Kind: mock.Compaction, Prompts: []string{"p1"}, Held: true})
		c.end(thread)
		ask(thread, "p2", "p1 p2", "")
		if compacted != c.want {
			t.Errorf("%s: compacted is %t", name, compacted)
		}
	}
}
