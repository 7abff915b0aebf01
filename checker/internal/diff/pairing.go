package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/restore"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec/suggest"
)

const settle = "name the pair with --pair OLD=NEW"

// pairUp says which later session is which earlier one. A session that keeps its id pairs
// with itself. One with a new id pairs with the earlier one that it is most like, whether or
// not that is still there. An earlier session that is left over has vanished.
func pairUp(before, after *side, options Options) (pairs []*pair, errs []error) {
	if len(before.threads) == 0 {
		return nil, []error{fmt.Errorf("%s holds no session to compare with", before.path)}
	}
	if len(options.Pairs) > 0 {
		return namedPairs(before, after, options.Pairs)
	}
	wanted := before.threads
	if options.Thread != "" {
		only, err := before.named(options.Thread)
		if err != nil {
			return nil, []error{err}
		}
		wanted = []*restore.Thread{only}
	}
	earlier, later := before.byName(), after.byName()
	heirs, doubtful := findHeirs(before.threads, after.threads, earlier, later)
	for _, old := range wanted {
		same := later[old.Name]
		switch {
		case len(same) > 1 || len(earlier[old.Name]) > 1:
			errs = append(errs, fmt.Errorf("several traces hold the thread %q; name one file on each side", old.Name))
			continue
		case len(heirs[old]) > 1:
			errs = append(errs, fmt.Errorf("the session %s may have become any of %s; %s", old.Name, names(heirs[old]), settle))
		case len(heirs[old]) == 1:
			pairs = append(pairs, &pair{before: old, after: heirs[old][0]})
		case same == nil && len(doubtful) == 0:
			pairs = append(pairs, &pair{before: old})
		}
		if same != nil {
			pairs = append(pairs, &pair{before: old, after: same[0]})
		}
	}
	for _, d := range doubtful {
		if options.Thread == "" || len(pairs) == 0 || slices.Contains(d.origins, wanted[0]) {
			errs = append(errs, d.err())
		}
	}
	return pairs, errs
}

func namedPairs(before, after *side, named map[string]string) (pairs []*pair, errs []error) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		old, noOld := before.named(name)
		heir, noHeir := after.named(named[name])
		if noOld != nil || noHeir != nil {
			errs = append(errs, cmp.Or(noOld, noHeir))
		} else {
			pairs = append(pairs, &pair{before: old, after: heir})
		}
	}
	return pairs, errs
}

func (s *side) byName() map[string][]*restore.Thread {
	found := map[string][]*restore.Thread{}
	for _, t := range s.threads {
		found[t.Name] = append(found[t.Name], t)
	}
	return found
}

// named returns the session with an id, or the only one whose id starts so.
func (s *side) named(prefix string) (*restore.Thread, error) {
	var all []string
	for _, t := range s.threads {
		all = append(all, t.Name)
	}
	name, err := logs.Complete(all, prefix)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	at := slices.Index(all, name)
	if at < 0 {
		return nil, fmt.Errorf("%s: %w", s.path, suggest.Unknown("session", prefix, all))
	}
	return s.threads[at], nil
}

func names(threads []*restore.Thread) string {
	var all []string
	for _, t := range threads[:min(len(threads), 10)] {
		all = append(all, t.Name)
	}
	return strings.Join(all, ", ")
}

// doubt is a new session with no likeliest origin, or with several.
type doubt struct {
	heir    *restore.Thread
	origins []*restore.Thread
}

func (d doubt) err() error {
	if len(d.origins) == 0 {
		return fmt.Errorf("the new session %s is like no earlier one; %s, or compare one session with --thread", d.heir.Name, settle)
	}
	return fmt.Errorf("the new session %s may come from any of %s; %s", d.heir.Name, names(d.origins), settle)
}

// findHeirs returns, for each earlier session, the new ones that come from it.
func findHeirs(before, after []*restore.Thread, earlier, later map[string][]*restore.Thread) (heirs map[*restore.Thread][]*restore.Thread, doubtful []doubt) {
	heirs = map[*restore.Thread][]*restore.Thread{}
	contents := map[*restore.Thread]*content{}
	for _, heir := range after {
		if earlier[heir.Name] != nil {
			continue
		}
		own, best, d := contentOf(heir), likeness{}, doubt{heir: heir}
		for _, old := range before {
			if contents[old] == nil {
				contents[old] = contentOf(old)
			}
			like := likenessOf(old, heir, contents[old], own, later[old.Name] == nil)
			switch order := slices.Compare(like[:], best[:]); {
			case order > 0:
				best, d.origins = like, []*restore.Thread{old}
			case order == 0 && like != likeness{}:
				d.origins = append(d.origins, old)
			}
		}
		if len(d.origins) == 1 {
			heirs[d.origins[0]] = append(heirs[d.origins[0]], heir)
		} else {
			doubtful = append(doubtful, d)
		}
	}
	return heirs, doubtful
}

// content has what was said and done in a session, each with the id that it first has
// there. Instructions are no part of it, since all the sessions of a project share them.
type content struct {
	prompts, others map[conversation.Identity]string
}

func contentOf(t *restore.Thread) *content {
	side, found := t.Side(), &content{map[conversation.Identity]string{}, map[conversation.Identity]string{}}
	for _, piece := range slices.Backward(slices.Concat(side.Context, side.Absent)) {
		switch {
		case piece.MadeUp || piece.Kind == events.Instruction:
		case piece.Kind == events.Prompt:
			found.prompts[piece.Identity()] = piece.ID
		default:
			found.others[piece.Identity()] = piece.ID
		}
	}
	return found
}

// overlap counts what two sets of items share, and how much of that has the same id in
// both. They are akin if it is over three quarters of the later set: sessions that
// have nothing to do with each other still share stock phrases such as "continue".
func overlap(had, has map[conversation.Identity]string) (shared, sameIDs int, akin bool) {
	for identity, id := range has {
		earlier, found := had[identity]
		if found {
			shared++
		}
		if found && earlier == id {
			sameIDs++
		}
	}
	return shared, sameIDs, 4*shared > 3*len(has)
}

// likeness ranks an origin by, in this order: the items that it shares with the new
// session, whether it is gone itself, the shared items that kept their ids, and lineage.
// It is zero for one that cannot be the origin.
type likeness [4]int

func likenessOf(old, heir *restore.Thread, had, has *content, gone bool) likeness {
	prompts, promptIDs, byPrompts := overlap(had.prompts, has.prompts)
	others, otherIDs, byOthers := overlap(had.others, has.others)
	forked, sameHost := heir.Source != "" && heir.Source == old.Name, old.Host == heir.Host || old.Host == "" || heir.Host == ""
	if !sameHost || !forked && !byPrompts && !byOthers {
		return likeness{}
	}
	var isGone, lineage int
	if gone {
		isGone = 1
	}
	// A copy keeps the header of its original, and so names the same source.
	switch heir.Source {
	case old.Source:
		lineage = 2
	case old.Name:
		lineage = 1
	}
	return likeness{prompts + others, isGone, promptIDs + otherIDs, lineage}
}
