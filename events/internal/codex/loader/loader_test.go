package loader

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/reentry/reentry/events/conversation"
)

// record is one line of a legacy rollout. The zero record starts a turn.
type record struct {
	message     conversation.Index
	replacement []conversation.Index
	rollBack    int
	stray       bool
}

// firstMixed is the first item of the files in which a rollback does not count every item.
const firstMixed = 100

func roleOf(item conversation.Index) Role {
	if item >= firstMixed && item%3 == 0 {
		return Plain
	}
	return Counted
}

// findStart walks backwards as Codex does. It returns the compaction to start from, and
// the one that an early release starts after, or -1.
func findStart(file []record) (base, early int) {
	debt, counts, merged, compaction := 0, false, false, -1
	early = -1
	for i, r := range slices.Backward(file) {
		switch {
		case r.message != 0:
			counts = counts || roleOf(r.message) == Counted
		case r.rollBack != 0:
			debt += r.rollBack
		case r.replacement != nil:
			if compaction < 0 {
				compaction, early = i, i
			}
		case r.stray:
			merged = true
		case merged && i > 0:
		case debt == 0 && compaction >= 0:
			return compaction, compaction
		default:
			if debt > 0 && counts {
				debt--
			}
			counts, compaction = false, -1
		}
	}
	return -1, early
}

// replay is the loader in its plainest form: two passes over the whole file.
func replay(file []record, rules Rules) []conversation.Index {
	var history []conversation.Index
	start, early := findStart(file)
	if start >= 0 {
		history = slices.Clone(file[start].replacement)
	} else if rules == Early {
		start = early
	}
	for _, r := range file[start+1:] {
		switch {
		case r.message != 0:
			history = append(history, r.message)
		case r.replacement != nil && rules == Early:
			history = slices.Clone(r.replacement)
		}
		for range r.rollBack {
			for i, item := range slices.Backward(history) {
				if roleOf(item) == Counted {
					history = history[:i]
					break
				}
			}
		}
	}
	return history
}

func TestOnePassAgreesWithTwo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for run := range 1000 {
		var contexts conversation.Contexts
		l := New(&contexts)
		l.StartTurn()
		file := []record{{}}
		// A mixed file starts with more prompts than it can roll back.
		first := conversation.Index(1)
		for ; run%2 == 1 && first < firstMixed; first++ {
			l.SetRole(first, Counted)
			l.Add(first)
			l.StartTurn()
			file = append(file, record{message: first}, record{})
		}
		for next := first; next < first+30; next++ {
			var r record
			l.SetRole(next, roleOf(next))
			switch n := random.IntN(11); {
			case n == 10 && next%3 == 0:
				r.stray = true
				l.MergeTurns()
			case n < 3 || n == 10:
				l.StartTurn()
			case n < 6:
				r.message = next
				l.Add(next)
			case n < 8:
				r.rollBack = 1 + random.IntN(3)
				l.RollBack(r.rollBack)
			default:
				r.replacement = append(contexts.List(l.History(Current)), next)
				l.Compact(contexts.Append(0, r.replacement...), 0)
			}
			file = append(file, r)
			for _, rules := range []Rules{Early, Current} {
				if got, want := contexts.List(l.History(rules)), replay(file, rules); !slices.Equal(got, want) {
					t.Fatalf("rules %d rebuild %v, want %v, from %v", rules, got, want, file)
				}
			}
		}
	}
}
