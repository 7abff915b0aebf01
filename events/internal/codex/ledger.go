package codex

import (
	"slices"
	"strconv"

	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/internal/paged"
)

// ledger lists every turn and prompt of a thread. There can be millions, so its rows
// hold no text and no pointers.
type ledger struct {
	turns   paged.List[turnIndex, turn]
	prompts paged.List[promptIndex, prompt]
	// oddNames holds the turn ids that are no UUIDs.
	oddNames map[turnIndex]string
	// kept is the last prompt that is not undone, and listed the last turn that the
	// client lists. Each row links to the one before it, so an undo only moves these.
	kept   promptIndex
	listed turnIndex
}

type (
	turnIndex   int32
	promptIndex = loader.Item
)

type turn struct {
	id         uuid
	previous   turnIndex
	lastPrompt promptIndex
}

type prompt struct {
	print    wire.Print
	turn     turnIndex
	previous promptIndex
	position int32
	place    place
	undone   bool
	// unsent marks a user message that only the client sees, such as a request for a
	// review. It makes its turn count for an undo, and yields no events.
	unsent bool
}

// place is where a prompt is, as far as the model is concerned.
type place uint8

const (
	gone place = iota
	inHistory
	// covered stands for a prompt that a summary, or a switch, accounts for.
	covered
	// leaving marks a prompt for the length of one comparison of histories.
	leaving
)

func (l *ledger) addTurn(name string) turnIndex {
	id, ok := parseUUID(name)
	l.listed = l.turns.Add(turn{id: id, previous: l.listed})
	if !ok && name != numberedTurn(l.listed) {
		l.oddNames[l.listed] = name
	}
	return l.listed
}

func (l *ledger) addPrompt(p prompt) promptIndex {
	p.previous = l.kept
	l.kept = l.prompts.Add(p)
	l.turns.At(p.turn).lastPrompt = l.kept
	return l.kept
}

func (l *ledger) turnName(i turnIndex) string {
	if name, odd := l.oddNames[i]; odd || i == 0 {
		return name
	}
	if id := l.turns.At(i).id; id != (uuid{}) {
		return id.String()
	}
	return numberedTurn(i)
}

// numberedTurn names a turn in a file from before turn ids.
func numberedTurn(i turnIndex) string { return "turn-" + strconv.Itoa(int(i)) }

// promptID is stable when the log grows or moves.
func (l *ledger) promptID(i promptIndex) string {
	p := l.prompts.At(i)
	return l.turnName(p.turn) + ":" + strconv.Itoa(int(p.position))
}

// promptsOf returns the prompts of a turn, oldest first.
func (l *ledger) promptsOf(i turnIndex) []promptIndex {
	var prompts []promptIndex
	for p := l.turns.At(i).lastPrompt; p != 0 && l.prompts.At(p).turn == i; p = l.prompts.At(p).previous {
		prompts = append(prompts, p)
	}
	slices.Reverse(prompts)
	return prompts
}

// keptWithout returns the last kept prompt once n turns that hold one are undone.
func (l *ledger) keptWithout(n int) promptIndex {
	kept := l.kept
	for ; n > 0 && kept != 0; n-- {
		kept = l.keptBefore(kept, l.prompts.At(kept).turn)
	}
	return kept
}

// keptBefore goes back from a prompt to the last one that is older than a turn.
func (l *ledger) keptBefore(kept promptIndex, first turnIndex) promptIndex {
	for kept != 0 && l.prompts.At(kept).turn >= first {
		kept = l.prompts.At(kept).previous
	}
	return kept
}

// listedWithout returns the last listed turn once n are dropped, whatever they hold.
func (l *ledger) listedWithout(n int) turnIndex {
	listed := l.listed
	for ; n > 0 && listed != 0; n-- {
		listed = l.turns.At(listed).previous
	}
	return listed
}

// findListed returns the listed turn with a name, or 0.
func (l *ledger) findListed(name string) turnIndex {
	id, isUUID := parseUUID(name)
	i := l.listed
	for i != 0 && (l.turns.At(i).id != id || !isUUID && l.turnName(i) != name) {
		i = l.turns.At(i).previous
	}
	return i
}

// branches returns the rows that only a, and only b, lead back through, oldest first.
func branches[I ~int32](a, b I, previous func(I) I) (onlyA, onlyB []I) {
	for a != b {
		if a > b {
			onlyA, a = append(onlyA, a), previous(a)
		} else {
			onlyB, b = append(onlyB, b), previous(b)
		}
	}
	slices.Reverse(onlyA)
	slices.Reverse(onlyB)
	return onlyA, onlyB
}
