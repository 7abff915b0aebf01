package conversation_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

// pieces reads a context written as "prompt:hello call#1:ls ~result#1:aborted", where ~ is made up.
func pieces(text string) []conversation.Piece {
	var all []conversation.Piece
	for word := range strings.FieldsSeq(text) {
		word, madeUp := strings.CutPrefix(word, "~")
		head, text, _ := strings.Cut(word, ":")
		kind, call, _ := strings.Cut(head, "#")
		all = append(all, conversation.Piece{Kind: events.ItemKind(kind), Call: call, Text: text, MadeUp: madeUp})
	}
	return all
}

func differences(c *conversation.Comparison) string {
	var all []string
	for _, d := range c.Items {
		piece := d.Before
		if piece == nil {
			piece = d.After
		}
		if d.Outcome != conversation.Kept {
			all = append(all, strings.TrimSpace(string(d.Outcome)+" "+piece.Text+" "+strings.TrimPrefix(d.Reason, conversation.ReasonRemoved)))
		}
		if d.Moved {
			all = append(all, "moved "+piece.Text)
		}
	}
	for _, id := range c.Split {
		all = append(all, "split "+id)
	}
	return strings.Join(all, ", ")
}

func TestCompare(t *testing.T) {
	for _, c := range []struct{ name, before, undone, after, want string }{
		{name: "same", before: "prompt:a reply:b", after: "prompt:a reply:b"},
		{name: "a result is shortened", before: "call#1:ls result#1:long", after: "call#1:ls result#1:l", want: "changed long"},
		{name: "a reply is blanked", before: "prompt:a reply:b prompt:c", after: "prompt:a reply: prompt:c", want: "changed b"},
		{name: "one reply is dropped and one cut", before: "reply:first-of-two-replies reply:second-of-two-replies", after: "reply:second-of-two…",
			want: "dropped first-of-two-replies, changed second-of-two-replies"},
		{name: "the first of two like turns is dropped", before: "prompt:go reply:a prompt:go reply:b", after: "prompt:go reply:b", want: "dropped a, dropped go"},
		{name: "results change places", before: "call#1:a call#2:b result#1:c result#2:d", after: "call#1:a call#2:b result#2:d result#1:c", want: "moved c"},
		{name: "the lighter item is the one that moved", before: "instruction:i prompt:a", after: "prompt:a instruction:i", want: "moved i"},
		{name: "a made-up result is none", before: "call#1:a result#1:b", after: "call#1:a ~result#1:aborted", want: "dropped b, added aborted, split 1"},
		{name: "a pair that was split already", before: "call#1:a ~result#1:aborted", after: "call#1:a ~result#1:aborted"},
		{name: "an undone prompt is no version of a kept one", before: "prompt:a", undone: "prompt:u", after: "prompt:u", want: "dropped a, added u undone"},
		{name: "a kept twin of an undone prompt", before: "prompt:go", undone: "prompt:go", after: "prompt:go"},
	} {
		before := conversation.Side{Context: pieces(c.before), Absent: pieces(c.undone)}
		for i := range before.Absent {
			before.Absent[i].Fate = conversation.FateUndone
		}
		got := differences(conversation.Compare(&before, &conversation.Side{Context: pieces(c.after)}))
		if got != c.want && (c.want != "moved c" || got != "moved d") {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCompareAccountsForEveryItem(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("prompt:a prompt:b prompt:c reply:a reply:d reasoning:e call#1:f result#1:g")), 0, 14)
	rapid.Check(t, func(t *rapid.T) {
		earlier, later := words.Draw(t, "before"), words.Draw(t, "after")
		before, after := conversation.Side{Context: pieces(strings.Join(earlier, " "))}, conversation.Side{Context: pieces(strings.Join(later, " "))}
		c, seen := conversation.Compare(&before, &after), map[*conversation.Piece]bool{}
		for _, d := range c.Items {
			for _, piece := range []*conversation.Piece{d.Before, d.After} {
				if piece != nil && seen[piece] {
					t.Fatalf("%v is listed twice", piece)
				}
				seen[piece] = true
			}
		}
		if delete(seen, nil); len(seen) != len(earlier)+len(later) {
			t.Fatalf("%d of %d items are listed", len(seen), len(earlier)+len(later))
		}
		if c.Identical() != slices.Equal(earlier, later) {
			t.Fatalf("identical: %t", c.Identical())
		}
	})
}

func TestDroppingNeverLooksLikeMoving(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("prompt:go prompt:b reply:ok reply:d reply:e")), 0, 20)
	rapid.Check(t, func(t *rapid.T) {
		earlier := words.Draw(t, "before")
		later := slices.DeleteFunc(slices.Clone(earlier), func(string) bool { return rapid.Bool().Draw(t, "drop") })
		c := conversation.Compare(&conversation.Side{Context: pieces(strings.Join(earlier, " "))}, &conversation.Side{Context: pieces(strings.Join(later, " "))})
		if got := differences(c); strings.Count(got, "dropped") != len(earlier)-len(later) || strings.Contains(got, "moved") {
			t.Fatal(got)
		}
	})
}
