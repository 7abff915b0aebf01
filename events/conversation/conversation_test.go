package conversation_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/jsonl"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// thread is a conversation, the events that it emitted, and their fold.
type thread struct {
	*conversation.Conversation
	emitted  []string
	follower conversation.Follower
	byID     map[string]conversation.Index
}

func newThread() *thread {
	t := &thread{byID: map[string]conversation.Index{}}
	t.Conversation = conversation.New(func(e *events.Event) {
		t.emitted = append(t.emitted, strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.ID, " ", e.Reason)), " "))
		t.follower.Apply(e)
	})
	return t
}

// itemNamed makes an item whose kind is given by the first letter of its id.
func itemNamed(id string) conversation.Item {
	kinds := map[byte]events.ItemKind{
		'p': events.Prompt, 'a': events.Reply, 't': events.Reasoning, 'c': events.Call, 'r': events.Result,
		's': events.Summary, 'i': events.Instruction, 'm': conversation.Marker,
	}
	item := conversation.Item{Kind: kinds[id[0]], ID: id, Text: "text of " + id}
	if id[0] == 'c' || id[0] == 'r' {
		item.Call = "call" + id[1:]
	}
	return item
}

func (t *thread) record(ids string) conversation.Point {
	for id := range strings.FieldsSeq(ids) {
		t.byID[id] = t.Record(itemNamed(id))
	}
	return t.Now()
}

func (t *thread) context(ids string) conversation.Context {
	var c conversation.Context
	for id := range strings.FieldsSeq(ids) {
		if t.byID[id] == 0 {
			t.byID[id] = t.Items.Add(itemNamed(id))
		}
		c = t.Contexts.Append(c, t.byID[id])
	}
	return c
}

func (t *thread) compact(standIn, ids string) conversation.Point {
	next := t.context(ids)
	t.Compact(conversation.Compaction{ID: "by-" + standIn, Next: next, StandIn: t.byID[standIn], Switch: standIn == "m1"}, conversation.Cause{})
	return t.Now()
}

func (t *thread) expect(test *testing.T, act func(), want ...string) {
	test.Helper()
	t.emitted = nil
	act()
	if !slices.Equal(t.emitted, want) {
		test.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(t.emitted, "\n\t"), strings.Join(want, "\n\t"))
	}
}

var (
	byUndo    = conversation.Cause{Reason: "undo"}
	byRestart = conversation.Cause{Reason: "restart"}
)

func TestAnUndoCoversWhatTheTurnSaidAndDid(test *testing.T) {
	t := newThread()
	kept := t.record("p1 a1")
	t.record("i2 p2 c2 r2")
	t.expect(test, func() {
		undone := t.Rewind(kept.Branch, events.Event{})
		t.Move(t.context("p1 a1 c2"), byUndo)
		t.ReportStayed(undone, "", conversation.Cause{})
	}, "prompt.undone p2", "item.undone c2", "item.undone r2",
		"item.left i2 discarded", "history.left p2 undo", "item.left r2 undo", "item.stayed c2")
}

func TestALostSummaryLosesAllThatItStoodFor(test *testing.T) {
	t := newThread()
	t.record("p1 a1")
	t.compact("s1", "s1")
	t.record("p2")
	t.expect(test, func() { t.compact("s2", "s2") }, "item.left s1 summarised", "history.left p2 summarised", "item.recorded s2")
	t.expect(test, func() { t.Move(0, byRestart) },
		"item.left s2 restart", "history.left p1 restart", "item.left a1 restart", "item.left s1 restart", "history.left p2 restart")
}

func TestASummaryCoversOnlyWhatItWasMadeFrom(test *testing.T) {
	t := newThread()
	t.record("p1")
	t.compact("s1", "s1")
	t.record("p2")
	next := t.context("s2")
	t.expect(test, func() {
		t.Compact(conversation.Compaction{Next: next, StandIn: t.byID["s2"], Except: []conversation.Index{t.byID["s1"]}}, conversation.Cause{Reason: "lost"})
	}, "history.left p2 summarised", "item.left s1 lost", "history.left p1 lost", "item.recorded s2")
}

func TestGoingBehindACompactionLiftsIt(test *testing.T) {
	t := newThread()
	kept := t.record("p1")
	t.record("p2")
	compacted := t.compact("s1", "s1")
	t.expect(test, func() {
		t.Rewind(kept.Branch, events.Event{})
		t.Move(kept.Context, byUndo)
	}, "prompt.undone p2", "item.undone s1", "item.left s1 undo", "history.left p2 undo", "compaction.lifted by-s1 undo", "history.entered p1 undo")
	t.expect(test, func() { t.Forecast(func() { t.Move(compacted.Context, byRestart) }) }, "history.left p1 restart", "item.entered s1 restart")
	t.expect(test, func() {
		t.Rewind(compacted.Branch, events.Event{})
		t.Move(compacted.Context, byUndo)
	}, "prompt.redone p2", "item.redone s1", "history.left p1 summarised", "history.left p2 summarised", "item.entered s1 undo")
}

func TestARestartThatIgnoresACompactionLiftsIt(test *testing.T) {
	t := newThread()
	before := t.record("p1")
	t.compact("s1", "s1")
	t.expect(test, func() { t.Restart("1.0", before.Context, byRestart) },
		"history.restored", "item.left s1 restart", "compaction.lifted by-s1 restart", "history.entered p1 restart")
}

func TestASummaryIsUndoneWhenItReturnsWithUndoneText(test *testing.T) {
	t := newThread()
	first := t.record("p1")
	second := t.record("p2")
	compacted := t.compact("s1", "s1")
	for _, point := range []conversation.Point{second, first} {
		t.Rewind(point.Branch, events.Event{})
		t.Move(point.Context, byUndo)
	}
	t.expect(test, func() { t.Move(compacted.Context, byRestart) }, "history.left p1 restart", "item.undone s1", "item.entered s1 restart")
}

func TestASwitchLeavesTheContextBehindUntilItIsReverted(test *testing.T) {
	t := newThread()
	before := t.record("p1")
	t.expect(test, func() { t.compact("m1", "m1 i1") }, "history.left p1 switched", "item.recorded i1")
	t.expect(test, func() {
		t.Rewind(before.Branch, events.Event{})
		t.Move(before.Context, byUndo)
	}, "item.left i1 discarded", "context.reverted", "compaction.lifted by-m1 undo", "history.entered p1 undo")
}

func TestAPromptMovesOnlyPastAnotherPrompt(test *testing.T) {
	t := newThread()
	t.record("p1 a1 a2 a3")
	t.expect(test, func() { t.Move(t.context("a1 a2 a3 p1"), byRestart) }, "item.entered a1 restart", "item.entered a2 restart", "item.entered a3 restart")
}

func TestOnlyAFinishedCallCanBeUnpaired(test *testing.T) {
	t := newThread()
	t.record("c1 r1 c2 r2 c3 r3 c4")
	kept := t.compact("s1", "s1 c1 r1 c2 r3 c4")
	t.expect(test, func() { t.ReportUnpaired(t.Contexts.List(kept.Context), conversation.Cause{}) }, "tool.unpaired call2", "tool.unpaired call3")
	if !t.Preserved("call4") || t.Preserved("call1") {
		test.Error("only call4 was carried across while it ran")
	}
}

type countingSource struct{ reads int }

func (*countingSource) Path() string { return "log" }

func (s *countingSource) Text(_ jsonl.Span, part int) string {
	s.reads++
	return fmt.Sprint("part ", part)
}

func TestTextIsReadOnlyOnDemand(test *testing.T) {
	t, source := newThread(), &countingSource{}
	t.Record(conversation.Item{Kind: events.Reply, Place: conversation.Place{Source: source, Part: 3}})
	t.Move(0, byRestart)
	if source.reads != 0 {
		test.Errorf("%d reads before anything asked", source.reads)
	}
	if entry := t.follower.Find("reply-1"); entry.Text() != "part 3" || entry.Fate() != conversation.FateLost {
		test.Errorf("got %q, %s", entry.Text(), entry.Fate())
	}
}

// Whatever happens, a reader of the events knows the context, and no item is taken
// to be summarised with no summary left.
func TestEventsTellTheContext(test *testing.T) {
	rapid.Check(test, func(r *rapid.T) {
		t := newThread()
		points, count := []conversation.Point{{}}, 0
		fresh := func(letter string) string { count++; return fmt.Sprint(letter, count+1) }
		some := func() string {
			var ids []string
			for _, e := range t.follower.All {
				ids = append(ids, e.ID)
			}
			ids = rapid.Permutation(ids).Draw(r, "order")
			return strings.Join(ids[:rapid.IntRange(0, len(ids)).Draw(r, "count")], " ")
		}
		r.Repeat(map[string]func(*rapid.T){
			"record": func(r *rapid.T) {
				points = append(points, t.record(fresh(rapid.SampledFrom([]string{"p", "a", "i"}).Draw(r, "kind"))))
			},
			"compact": func(*rapid.T) {
				summary := fresh("s")
				points = append(points, t.compact(summary, summary+" "+some()))
			},
			"rewind": func(r *rapid.T) {
				point := rapid.SampledFrom(points).Draw(r, "point")
				t.Rewind(point.Branch, events.Event{})
				t.Move(point.Context, byUndo)
			},
			"restart": func(*rapid.T) { t.Restart("", t.context(some()), byRestart) },
			"": func(r *rapid.T) {
				var got, want []string
				hasSummary := false
				for _, e := range t.follower.Context() {
					got, hasSummary = append(got, e.ID), hasSummary || e.Kind == events.Summary
				}
				for _, i := range t.Contexts.List(t.Now().Context) {
					want = append(want, t.Items.ID(i))
				}
				if !slices.Equal(got, want) {
					r.Fatalf("the events give %v, want %v", got, want)
				}
				for _, e := range t.follower.All {
					if e.Fate() == conversation.FateSummarised && !hasSummary {
						r.Fatalf("%s is summarised, but the context has no summary", e.ID)
					}
				}
			},
		})
	})
}
