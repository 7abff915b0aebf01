package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/stage"
	"github.com/reentry/reentry/spec"
)

// items reads a context written as "p1 r1 c2 c2-result s3".
func items(ids string) (context []mock.Item) {
	for id := range strings.FieldsSeq(ids) {
		call, isResult := strings.CutSuffix(id, "-result")
		switch {
		case isResult:
			context = append(context, mock.Item{Kind: events.Result, Call: call, Text: "ok"})
		case id[0] == 'c':
			context = append(context, mock.Item{Kind: events.Call, Call: id, Name: "read"})
		default:
			kind := map[byte]events.ItemKind{'p': events.Prompt, 'r': events.Reply, 's': events.Summary, 'w': events.Instruction}[id[0]]
			context = append(context, mock.Item{Kind: kind, Text: mock.PromptText(id)})
		}
	}
	return context
}

func request(kind mock.Kind, holds, answer string) *mock.Request {
	r := &mock.Request{Kind: kind, Context: items(holds)}
	if strings.HasPrefix(answer, "c") {
		r.Answer.Calls = []mock.Call{{ID: answer, Name: "read"}}
	} else if answer != "" {
		r.Answer.Text = mock.PromptText(answer)
	}
	return r
}

// ask sends prompt n in a turn of its own. Its request holds the given items and then the prompt, and gets reply n.
func ask(t *Thread, n int, holds string) {
	id := fmt.Sprint("p", n)
	t.Prompted(id, mock.PromptText(id), "turn-"+id)
	t.Observe(request(mock.Turn, holds+" "+id, fmt.Sprint("r", n)))
	t.Ended(true, "")
}

func compact(t *Thread, holds, summary string) { t.Observe(request(mock.Compaction, holds, summary)) }

func repeatLast(t *Thread) {
	t.Prompted("p3", mock.PromptText("p2"), "turn-p3")
	t.Observe(request(mock.Turn, both+" p2", "r3"))
	t.Ended(true, "")
}

func rollOver(t *Thread) {
	t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
	t.emit(events.Event{Kind: events.FallbackDeclared})
	switching := request(mock.Turn, both+" p3", "c1")
	switching.Answer.Hint = "[w3]"
	t.Observe(switching)
	t.Observe(request(mock.Turn, "w3", "r3"))
	t.emit(events.Event{Kind: events.FallbackUsed})
	t.Ended(true, "")
}

func trim(t *Thread, before, after string, undoes int) {
	t.Rewritten(stage.Loaded{Context: items(before)}, stage.Loaded{Context: items(after)}, undoes)
}

// both is the context after the two turns with which each case starts.
const both = "p1 r1 p2 r2"

func TestRequestsBreakTheRulesThatTheyShould(t *testing.T) {
	const lost, back, partial, rewrite = "kept-stays-kept", "undone-stays-undone", "context-stays-whole", "rewrite-keeps-context"
	for _, c := range []struct {
		name string
		then func(*Thread)
		// want has each finding's rule, and the subject of its last event.
		want []string
	}{
		{"all kept", func(t *Thread) { ask(t, 3, both) }, nil},
		{"a prompt is lost", func(t *Thread) { ask(t, 3, "r1 p2 r2") }, []string{lost, "p1"}},
		{"a reply is lost", func(t *Thread) { ask(t, 3, "p1 p2 r2") }, []string{partial, "r1"}},
		{"an aside proves nothing", func(t *Thread) { t.Observe(&mock.Request{Kind: mock.Aside}) }, nil},
		{"undo works", func(t *Thread) {
			t.Undone(1)
			t.Viewed([]string{"p1"})
			ask(t, 3, "p1 r1")
		}, nil},
		{"undo has no effect", func(t *Thread) {
			t.Undone(1)
			ask(t, 3, both)
			ask(t, 4, both+" p3 r3")
		}, []string{back, "p2"}},
		{"undo leaves the reply", func(t *Thread) {
			t.Undone(1)
			ask(t, 3, "p1 r1 r2")
		}, []string{back, "r2"}},
		{"an undone prompt returns inside a summary", func(t *Thread) {
			compact(t, both, "s1")
			t.Undone(1)
			ask(t, 3, "p1 r1")
			ask(t, 4, "s1 p3 r3")
		}, []string{back, "p2", back, "s1"}},
		{"an undone prompt that was kept beside a summary is still in it", func(t *Thread) {
			compact(t, both, "s1")
			ask(t, 3, "p1 p2 s1")
			t.Undone(2)
			ask(t, 4, "p1 s1")
		}, []string{back, "p2"}},
		{"an undo lifts a compaction", func(t *Thread) {
			compact(t, both, "s1")
			ask(t, 3, "s1")
			t.Undone(2)
			ask(t, 4, "p1 r1")
		}, nil},
		{"a compaction lifts by itself", func(t *Thread) {
			compact(t, both, "s1")
			ask(t, 3, "s1")
			ask(t, 4, both+" p3 r3")
		}, []string{partial, "s1", "compaction-stays-applied", "s1"}},
		{"the summary is lost", func(t *Thread) {
			compact(t, "p1 r1", "s1")
			ask(t, 3, "s1 p2 r2")
			ask(t, 4, "p2 r2 p3 r3")
		}, []string{partial, "s1", lost, "p1"}},
		{"a compaction loses what it neither summarised nor kept", func(t *Thread) {
			compact(t, "p1 r1 r2", "s1")
			ask(t, 3, "s1")
		}, []string{lost, "p2"}},
		{"a summary of a summary that no turn saw", func(t *Thread) {
			compact(t, "p1 r1 p2", "s1")
			compact(t, "s1", "s2")
			ask(t, 3, "s2 r2")
		}, nil},
		{"two summaries in one text", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			compact(t, "p1 r1", "s1")
			compact(t, "p2", "s2")
			t.Observe(request(mock.Turn, "s1 s2 r2 p3", "r3"))
		}, nil},
		{"the undo of a repeated prompt leaves its twin", func(t *Thread) {
			repeatLast(t)
			t.Undone(1)
			ask(t, 4, both)
		}, nil},
		{"each part of a compaction takes one of two like prompts", func(t *Thread) {
			repeatLast(t)
			compact(t, both, "s1")
			compact(t, "p2", "s2")
			ask(t, 4, "s1 s2 r3")
		}, nil},
		{"one of two like prompts is lost", func(t *Thread) {
			repeatLast(t)
			ask(t, 4, both+" r3")
		}, []string{lost, "p2"}},
		{"a kill drops a steer", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			t.Steered("p4")
			t.Exited(false, "")
			ask(t, 5, both+" p3")
		}, []string{"accepted-input-survives", "p4"}},
		{"an interrupt gives a steer up", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			t.Steered("p4")
			t.Interrupted()
			t.Ended(false, "")
			ask(t, 5, both+" p3")
		}, nil},
		{"an undone steer is delivered after all", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			t.Steered("p4")
			t.Undone(1)
			ask(t, 5, both+" p4")
		}, []string{back, "p4"}},
		{"a queued prompt is a turn of its own", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			t.Queued("p4", "turn-p4")
			t.Observe(request(mock.Turn, both+" p3", "r3"))
			t.Observe(request(mock.Turn, both+" p3 r3 p4", "r4"))
			t.Ended(true, "")
			t.Undone(1)
			ask(t, 5, both+" p3 r3")
		}, nil},
		{"a fork keeps the summary and revives an undone prompt", func(t *Thread) {
			compact(t, "p1 r1", "s1")
			ask(t, 3, "s1 p2 r2")
			t.Undone(1)
			ask(t, 4, "s1 p2 r2")
			fork := Start("fork", "", "", t.sink)
			fork.Inherit(t)
			ask(fork, 5, "s1 p2 r2 p3 p4 r4")
		}, []string{back, "p3"}},
		{"a new window leaves all behind, and an undo brings it back", func(t *Thread) {
			rollOver(t)
			ask(t, 4, "w3 r3")
			t.Undone(2)
			ask(t, 5, both)
		}, nil},
		{"an undo across a new window brings nothing back", func(t *Thread) {
			rollOver(t)
			t.Undone(1)
			ask(t, 4, "")
		}, []string{lost, "p1", partial, "r1", lost, "p2"}},
		{"a fork right after the undo of parallel calls", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			calling := request(mock.Turn, both+" p3", "c1")
			calling.Answer.Calls = append(calling.Answer.Calls, mock.Call{ID: "c2", Name: "read"})
			t.Observe(calling)
			t.Observe(request(mock.Turn, both+" p3 c1 c2 c1-result c2-result", "r3"))
			t.Ended(true, "")
			t.Undone(1)
			fork := Start("fork", "", "", t.sink)
			fork.Inherit(t)
			ask(fork, 4, both)
		}, nil},
		{"half a tool pair", func(t *Thread) {
			t.Prompted("p3", mock.PromptText("p3"), "turn-p3")
			t.Observe(request(mock.Turn, both+" p3", "c1"))
			t.Observe(request(mock.Turn, both+" p3 c1 c1-result", "r3"))
			ask(t, 4, both+" p3 c1 r3")
			ask(t, 5, both+" p3 c1 r3 p4 r4")
		}, []string{partial, "c1-result", "tool-pairs-intact", "c1"}},
		{"what a trim drops is reported once, at the trim", func(t *Thread) {
			trim(t, both, "r1 p2 r2", 0)
			ask(t, 3, "r1 p2 r2")
		}, []string{rewrite, "p1"}},
		{"a trim revives an undone reply", func(t *Thread) {
			t.Undone(1)
			trim(t, "p1 r1", "p1 r1 r2", 0)
		}, []string{rewrite, "r2"}},
		{"a live process goes on from before a trim's undo", func(t *Thread) {
			trim(t, both, both, 1)
			ask(t, 3, both)
		}, []string{back, "p2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var trace []events.Event
			thread := Start("thread", "", "", func(e events.Event) { trace = append(trace, e) })
			ask(thread, 1, "")
			ask(thread, 2, "p1 r1")
			c.then(thread)
			report, err := checker.Check(trace, checker.Options{Policies: spec.Builtin()})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range report.Findings {
				got = append(got, f.Rule, trace[f.Evidence[len(f.Evidence)-1].Number-1].ID)
			}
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
		ask(thread, 1, "")
		held := request(mock.Compaction, "p1 r1", "s1")
		held.Held = true
		thread.Observe(held)
		c.end(thread)
		ask(thread, 2, "p1 r1")
		if compacted != c.want {
			t.Errorf("%s: compacted is %t", name, compacted)
		}
	}
}
