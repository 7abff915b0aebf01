package loader

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// record is one line of a legacy rollout. The zero record starts a turn.
type record struct {
	message     Item
	replacement []Item
	rollBack    int
	stray       bool
}

// findStart walks backwards as Codex does. It returns the compaction to start from, and
// the one that an early release starts after, or -1.
func findStart(file []record) (base, early int) {
	debt, counts, merged, compaction := 0, false, false, -1
	early = -1
	for i, r := range slices.Backward(file) {
		switch {
		case r.message != 0:
			counts = true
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
func replay(file []record, rules Rules) []Item {
	var history []Item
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
				if item != Opaque {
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
	for range 5000 {
		var l Loader
		l.StartTurn()
		file := []record{{}}
		for next := Item(1); next < 30; next++ {
			var r record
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
				r.replacement = append(l.Items(l.History(Current)), []Item{Message, Opaque}[n-8])
				var h History
				for _, item := range r.replacement {
					h = l.Append(h, item)
				}
				l.Compact(h)
			}
			file = append(file, r)
			for _, rules := range []Rules{Early, Current} {
				if got, want := l.Items(l.History(rules)), replay(file, rules); !slices.Equal(got, want) {
					t.Fatalf("rules %d rebuild %v, want %v, from %v", rules, got, want, file)
				}
			}
		}
	}
}
