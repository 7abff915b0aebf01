package codex

import (
	"sort"
	"strconv"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/paged"
)

// turns lists every turn of a thread. A turn's items are those numbered from its start to the next turn's.
type turns struct {
	talk *conversation.Conversation
	rows paged.List[turnIndex, turn]
	// listed is the last turn that the client lists. Each row links to the one
	// listed before it, so an undo only moves this.
	listed turnIndex
	open   openTurn
	// positions holds how many prompts each turn has had, by its name.
	positions map[string]int
	// openers holds the items that make a turn count for an undo, although they are no prompts.
	openers map[conversation.Index]bool
}

// turnIndex numbers the turns from 1.
type turnIndex int32

type turn struct {
	name     string
	previous turnIndex
	// first is the number of its first item, and before what the model had until then.
	first  conversation.Index
	before conversation.Context
}

// openTurn is the turn that has started and not ended. It is zero between turns.
type openTurn struct {
	index         turnIndex
	name, process string
	// manual is true for a compaction that the client asked for, and asked once the turn holds a prompt or an opener.
	manual, asked bool
}

func newTurns(talk *conversation.Conversation) *turns {
	return &turns{talk: talk, positions: map[string]int{}, openers: map[conversation.Index]bool{}}
}

// enter opens a turn. Files from before turn ids give no name, and their turns are numbered.
func (t *turns) enter(name string) {
	if name == "" {
		name = "turn-" + strconv.Itoa(int(t.rows.Last())+1)
	}
	t.listed = t.rows.Add(turn{name: name, previous: t.listed, first: t.talk.Items.Last() + 1, before: t.talk.Now().Context})
	t.open = openTurn{index: t.listed, name: name}
}

func (t *turns) name(i turnIndex) string { return t.rows.At(i).name }

// promptID names the next prompt of a turn. The id is stable when the log grows or moves.
func (t *turns) promptID(turn string) string {
	t.positions[turn]++
	return turn + ":" + strconv.Itoa(t.positions[turn])
}

// openWith makes an item stand in for the prompt that the open turn lacks.
func (t *turns) openWith(item conversation.Index) { t.openers[item], t.open.asked = true, true }

func (t *turns) needsOpener() bool { return t.open.index != 0 && !t.open.asked }

// of returns the turn in or after which an item was recorded.
func (t *turns) of(item conversation.Index) turnIndex {
	return turnIndex(sort.Search(int(t.rows.Last()), func(i int) bool { return t.rows.At(turnIndex(i+1)).first > item }))
}

// prompts returns those that were recorded in a turn, oldest first.
func (t *turns) prompts(i turnIndex) (prompts []conversation.Index) {
	end := t.talk.Items.Last() + 1
	if i < t.rows.Last() {
		end = t.rows.At(i + 1).first
	}
	for item := t.rows.At(i).first; item < end; item++ {
		if t.talk.Items.Kind(item) == events.Prompt && t.talk.Items.At(item).Turn == t.name(i) {
			prompts = append(prompts, item)
		}
	}
	return prompts
}

// firstOfLast returns the oldest of the last n kept turns that hold a prompt, or 0 if there is none.
func (t *turns) firstOfLast(n int) (first turnIndex) {
	for item := range t.talk.Contexts.Backward(t.talk.Now().Branch) {
		if n == 0 {
			break
		}
		if (t.talk.Items.Kind(item) == events.Prompt || t.openers[item]) && t.of(item) != first {
			first, n = t.of(item), n-1
		}
	}
	return first
}

// before returns the conversation without a turn and all after it. For turn 0 that is the whole.
func (t *turns) before(i turnIndex) conversation.Point {
	point := t.talk.Now()
	if i == 0 {
		return point
	}
	point.Context = t.rows.At(i).before
	for item, rest := range t.talk.Contexts.Backward(point.Branch) {
		if item < t.rows.At(i).first {
			break
		}
		point.Branch = rest
	}
	return point
}

// listedWithout returns the last listed turn once n are dropped, whatever they hold.
func (t *turns) listedWithout(n int) turnIndex {
	listed := t.listed
	for ; n > 0 && listed != 0; n-- {
		listed = t.rows.At(listed).previous
	}
	return listed
}

// findListed returns the listed turn with a name, or 0.
func (t *turns) findListed(name string) turnIndex {
	i := t.listed
	for i != 0 && t.name(i) != name {
		i = t.rows.At(i).previous
	}
	return i
}

// relist makes a turn the last listed one, and returns those that leave the list, newest first.
func (t *turns) relist(last turnIndex) (dropped []turnIndex) {
	for was, is := t.listed, last; was != is; {
		if was > is {
			dropped, was = append(dropped, was), t.rows.At(was).previous
		} else {
			is = t.rows.At(is).previous
		}
	}
	t.listed = last
	return dropped
}
