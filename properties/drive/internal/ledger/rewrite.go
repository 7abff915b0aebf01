package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/stage"
)

// Rewritten states how a trim changed what a restart gives the model, as `reentry diff` does,
// and returns that in words. The trim was meant to take back the last undoes turns.
func (t *Thread) Rewritten(before, after stage.Loaded, undoes int) (changes []string) {
	h := t.history
	had, has := known(h.find(mock.IDs(before.Context), latestFirst)), known(h.find(mock.IDs(after.Context), latestFirst))
	earlier := h.side(before)
	for _, e := range without(h.entries, had) {
		if h.Undone(e.index) {
			piece := conversation.Piece{Kind: e.Kind, Text: e.Text, Call: e.Call, Name: e.Name, ID: e.id, Turn: e.turn, Fate: conversation.FateUndone}
			earlier.Absent = append(earlier.Absent, piece)
		}
	}
	comparison := conversation.Compare(earlier, h.side(after))
	comparison.Events(t.ID, func(e *events.Event) { t.emit(*e) })

	for _, e := range without(append(summarised(had), had...), append(summarised(has), has...)) {
		e.trimmed = true
	}
	// A trimmer may give rows new ids, and nothing says that cursors survive that.
	for i := range t.Turns {
		t.Turns[i].Cursor = ""
	}
	if undoes > 0 {
		const process = "trim"
		t.undoneBy(process, undoes)
		t.emit(events.Event{Kind: events.ProcessExited, Process: process, OK: true})
	}
	if after.Refusal != "" {
		return []string{"leaves a thread that does not load"}
	}
	return describeChanges(comparison)
}

// Vanished says that a trim left no log of the thread.
func (t *Thread) Vanished() { t.emit(events.Event{Kind: events.RewriteVanished}) }

// side gives each item that can be recognised its id and its turn.
func (h *history) side(loaded stage.Loaded) *conversation.Side {
	side, found := loaded.Side(), h.find(mock.IDs(loaded.Context), latestFirst)
	turn := ""
	for i, item := range loaded.Context {
		piece, marks := &side.Context[i], len(item.IDs())
		if marks > 0 && found[0] != nil {
			piece.ID, piece.Ended, turn = found[0].id, events.EndingOf(found[0].Failed), found[0].turn
		}
		piece.Turn, found = turn, found[marks:]
	}
	return side
}

// describeChanges returns phrases such as "drops p1 r1".
func describeChanges(c *conversation.Comparison) (phrases []string) {
	verbs := map[conversation.Outcome]string{conversation.Dropped: "drops", conversation.Changed: "changes", conversation.Added: "adds"}
	names := map[string][]string{}
	for _, d := range c.Items {
		piece := cmp.Or(d.Before, d.After)
		name := cmp.Or(piece.ID, "("+string(piece.Kind)+")")
		if d.Moved {
			names["moves"] = append(names["moves"], name)
		}
		names[verbs[d.Outcome]] = append(names[verbs[d.Outcome]], name)
	}
	for _, verb := range []string{"drops", "changes", "moves", "adds"} {
		const most = 8
		list := names[verb]
		if len(list) > most {
			list = append(slices.Clip(list[:most]), fmt.Sprintf("and %d more", len(list)-most))
		}
		if len(list) > 0 {
			phrases = append(phrases, verb+" "+strings.Join(list, " "))
		}
	}
	return phrases
}
