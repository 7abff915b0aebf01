package codex

import (
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/reentry/reentry/events/codex/internal/loader"
	"github.com/reentry/reentry/events/codex/internal/paged"
	"github.com/reentry/reentry/events/codex/internal/wire"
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
	if !ok {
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
	return l.turns.At(i).id.String()
}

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
	i := l.listed
	for i != 0 && l.turnName(i) != name {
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

type uuid [16]byte

func parseUUID(s string) (id uuid, ok bool) {
	if len(s) != 36 {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(s[:8]+s[9:13]+s[14:18]+s[19:23]+s[24:]))
	return id, err == nil && id.String() == s
}

func (id uuid) String() string {
	s := hex.EncodeToString(id[:])
	return s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
}

// isTimeOrdered reports whether s is a UUID of version 7, which sort by age.
func isTimeOrdered(s string) bool { return len(s) == 36 && s[14] == '7' }
