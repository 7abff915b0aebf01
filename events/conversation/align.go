package conversation

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
)

// alignment says which item of an earlier context is which of a later one. It is made
// in four passes, each over what the others left:
//
//  1. Equal items that keep their order. They are the anchors.
//  2. Equal items anywhere, which have moved.
//  3. Later items that equal something undone. They match nothing.
//  4. Between two anchors, items of one kind that look like versions of each other.
type alignment struct {
	before, after []Piece
	// old and now hold the identities of before and after.
	old, now []Identity
	// match leads from an earlier item to its later one, and origin back. Each is -1 for none.
	match, origin []int
	moved         []bool
	// revived has, by later item, the undone one that it brings back.
	revived map[int]*Piece
}

// stretch is a part of each context: before[from:to] and after[start:end].
type stretch struct{ from, to, start, end int }

// link is an earlier item and a later one.
type link struct{ earlier, later int }

func align(before, after *Side) *alignment {
	a := &alignment{
		before: before.Context, after: after.Context, old: identities(before.Context), now: identities(after.Context),
		match: slices.Repeat([]int{-1}, len(before.Context)), origin: slices.Repeat([]int{-1}, len(after.Context)),
		moved: make([]bool, len(before.Context)), revived: map[int]*Piece{},
	}
	whole := stretch{0, len(a.before), 0, len(a.after)}
	a.anchor(whole, mostAnchorDepth)
	var anchors []link
	for i, j := range a.match {
		if j >= 0 {
			anchors = append(anchors, link{i, j})
		}
	}
	for _, l := range a.inTurn(whole, byIdentity, false) {
		a.join(l)
		a.moved[l.earlier] = true
	}
	a.findRevived(before, after)
	for _, gap := range whole.between(anchors) {
		a.matchVersions(gap)
	}
	return a
}

func identities(pieces []Piece) []Identity {
	all := make([]Identity, len(pieces))
	for i := range pieces {
		all[i] = pieces[i].Identity()
	}
	return all
}

func (a *alignment) join(l link) { a.match[l.earlier], a.origin[l.later] = l.later, l.earlier }

// between returns what lies around links that are in order, where both sides have something.
func (s stretch) between(links []link) []stretch {
	var gaps []stretch
	for _, l := range append(slices.Clip(links), link{s.to, s.end}) {
		if s.from < l.earlier && s.start < l.later {
			gaps = append(gaps, stretch{s.from, l.earlier, s.start, l.later})
		}
		s.from, s.start = l.earlier+1, l.later+1
	}
	return gaps
}

// mostAnchorDepth bounds the passes over any one item.
const mostAnchorDepth = 32

// anchor is a patience diff: items that are unique on both sides go first, since a
// repeated one such as "continue" can be told from its twins only by its neighbours.
func (a *alignment) anchor(s stretch, depth int) {
	links := a.inTurn(s, byIdentity, true)
	if len(links) == 0 || depth == 0 {
		a.anchorRepeats(s)
		return
	}
	links = a.heaviestInOrder(links, s)
	for _, l := range links {
		a.join(l)
	}
	for _, gap := range s.between(links) {
		a.anchor(gap, depth-1)
	}
}

// anchorRepeats matches a stretch in which nothing is unique. Each item may be any of
// its nearest twins, so that what was only dropped or added never looks moved.
func (a *alignment) anchorRepeats(s stretch) {
	const mostLinks = 1 << 20
	for ; s.from < s.to && s.start < s.end && a.old[s.to-1] == a.now[s.end-1] && a.old[s.from] != a.now[s.start]; s.to, s.end = s.to-1, s.end-1 {
		a.join(link{s.to - 1, s.end - 1})
	}
	for ; s.from < s.to && s.start < s.end && a.old[s.from] == a.now[s.start]; s.from, s.start = s.from+1, s.start+1 {
		a.join(link{s.from, s.start})
	}
	twins := map[Identity][]int{}
	for j := s.start; j < s.end; j++ {
		twins[a.now[j]] = append(twins[a.now[j]], j)
	}
	var links []link
	reach, passed := max(mostLinks/(s.to-s.from+1), 1), map[Identity]int{}
	for i := s.from; i < s.to; i++ {
		all := twins[a.old[i]]
		own := min(passed[a.old[i]], len(all))
		passed[a.old[i]]++
		// Latest first, so that an increasing run takes at most one of them.
		for _, j := range slices.Backward(all[max(own-reach, 0):min(own+reach, len(all))]) {
			links = append(links, link{i, j})
		}
	}
	for _, l := range a.heaviestInOrder(links, s) {
		a.join(l)
	}
}

// weights decide which of two items that changed places is the one that moved: the lighter.
var weights = map[events.ItemKind]int{events.Prompt: 16, events.Summary: 16, events.Reply: 8, events.Call: 4, events.Result: 2}

// heaviestInOrder returns the heaviest run of links whose later items rise. It keeps the
// best run that ends below each later item in a Fenwick tree.
func (a *alignment) heaviestInOrder(links []link, s stretch) []link {
	type run struct{ weight, last int }
	tree, previous := make([]run, s.end-s.start+1), make([]int, len(links)+1)
	bestBelow := func(later int) (best run) {
		for at := later - s.start; at > 0; at -= at & -at {
			if tree[at].weight > best.weight {
				best = tree[at]
			}
		}
		return best
	}
	for i, l := range links {
		below := bestBelow(l.later)
		previous[i+1] = below.last
		longer := run{below.weight + max(weights[a.before[l.earlier].Kind], 1), i + 1}
		for at := l.later - s.start + 1; at < len(tree); at += at & -at {
			if longer.weight > tree[at].weight {
				tree[at] = longer
			}
		}
	}
	var chosen []link
	for last := bestBelow(s.end).last; last > 0; last = previous[last] {
		chosen = append(chosen, links[last-1])
	}
	slices.Reverse(chosen)
	return chosen
}

// trait gives what two pieces must share to be linked. A piece without it is passed over.
type trait func(*Piece) (Identity, bool)

func byIdentity(p *Piece) (Identity, bool) { return p.Identity(), true }

// inTurn links the first free item with a trait to the first on the other side, the
// second to the second, and so on. With unique, it links only those that have no twin.
func (a *alignment) inTurn(s stretch, of trait, unique bool) []link {
	earlier, later := map[Identity]int{}, map[Identity][]int{}
	for j := s.start; j < s.end; j++ {
		if a.origin[j] >= 0 || a.revived[j] != nil {
			continue
		}
		if value, has := of(&a.after[j]); has {
			later[value] = append(later[value], j)
		}
	}
	var links []link
	var values []Identity
	for i := s.from; i < s.to && len(later) > 0; i++ {
		if a.match[i] >= 0 {
			continue
		}
		value, has := of(&a.before[i])
		if n := earlier[value]; has && n < len(later[value]) {
			links, values = append(links, link{i, later[value][n]}), append(values, value)
		}
		earlier[value]++
	}
	kept := links[:0]
	for at, l := range links {
		if !unique || earlier[values[at]] == 1 && len(later[values[at]]) == 1 {
			kept = append(kept, l)
		}
	}
	return kept
}

// findRevived finds the added items that had been undone. One that the later log still
// knows as undone is not among them: its twin was said anew.
func (a *alignment) findRevived(before, after *Side) {
	undone := pieceIndex{}
	for i := range before.Absent {
		if p := &before.Absent[i]; p.Fate == FateUndone && p.Identity().mark != "" {
			undone.add(p)
		}
	}
	for i := range after.Absent {
		if p := &after.Absent[i]; p.Fate == FateUndone {
			undone.take(p)
		}
	}
	for j := range a.after {
		if p := &a.after[j]; a.origin[j] < 0 {
			a.revived[j] = undone.take(p)
			if a.revived[j] == nil && p.Fate == FateReturned {
				a.revived[j] = p
			}
		}
	}
}

// matchVersions links changed items: by their first words, then by id, and last by being
// equally many of their kind. A call or a result has no version under another call's id.
func (a *alignment) matchVersions(s stretch) {
	const firstBytes = 12
	surplus := map[Identity]int{}
	kind := func(p *Piece) Identity { return Identity{kind: p.Kind, madeUp: p.MadeUp} }
	marked := func(p *Piece, mark string) (Identity, bool) {
		return Identity{p.Kind, p.MadeUp, mark}, mark != "" && p.Call == ""
	}
	join := func(of trait, unique bool) {
		for _, l := range a.inTurn(s, of, unique) {
			a.join(l)
		}
	}
	join(func(p *Piece) (Identity, bool) {
		text := strings.TrimSpace(p.Read())
		return marked(p, strings.Clone(text[:min(len(text), firstBytes)]))
	}, true)
	join(func(p *Piece) (Identity, bool) { return marked(p, p.ID) }, true)
	for i := s.from; i < s.to; i++ {
		if a.match[i] < 0 {
			surplus[kind(&a.before[i])]++
		}
	}
	for j := s.start; j < s.end; j++ {
		if a.origin[j] < 0 && a.revived[j] == nil {
			surplus[kind(&a.after[j])]--
		}
	}
	join(func(p *Piece) (Identity, bool) { return kind(p), p.Call == "" && surplus[kind(p)] == 0 }, false)
}
