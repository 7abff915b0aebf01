package monitor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/sentence"
)

// obligations holds those of one check, by key. An idle one is absent, and a nil
// obligations is empty.
type obligations struct {
	byKey map[string]obligation
	// deadlines belongs to a check with a time limit. It is sorted, and may still
	// list obligations that have been met.
	deadlines []deadline
}

type obligation struct {
	state  sentence.Obligation
	opener *opening
}

// opening is the event at which an obligation opened.
type opening struct {
	*mark
	// Event is kept only for a check that words its violations as seen from there.
	*events.Event
}

type deadline struct {
	at     time.Time
	key    string
	opener *opening
}

func (o *obligations) empty() bool { return o == nil || len(o.byKey) == 0 }

func (o *obligations) get(key string) obligation {
	if o == nil {
		return obligation{}
	}
	return o.byKey[key]
}

func (o *obligations) set(c *check, key string, entry obligation) {
	if entry.state == sentence.Idle {
		delete(o.byKey, key)
		return
	}
	if o.byKey == nil {
		o.byKey = map[string]obligation{}
	}
	o.byKey[key] = entry
	if c.Form != sentence.Within || entry.opener == nil {
		return
	}
	due := deadline{entry.opener.Time.Add(c.Within), key, entry.opener}
	at := len(o.deadlines)
	for at > 0 && o.deadlines[at-1].at.After(due.at) {
		at--
	}
	o.deadlines = slices.Insert(o.deadlines, at, due)
}

// overdue returns the keys of the open obligations whose deadline lies before now, and forgets those deadlines.
func (o *obligations) overdue(now time.Time) []string {
	var keys []string
	for len(o.deadlines) > 0 {
		first := o.deadlines[0]
		if o.byKey[first.key].opener == first.opener {
			if !now.After(first.at) {
				break
			}
			keys = append(keys, first.key)
		}
		o.deadlines[0], o.deadlines = deadline{}, o.deadlines[1:]
	}
	return keys
}

// open returns the keys of the open obligations, oldest first.
func (o *obligations) open() []string {
	if o.empty() {
		return nil
	}
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(o.byKey)), func(key string) bool { return o.byKey[key].opener == nil })
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(o.byKey[a].opener.number, o.byKey[b].opener.number) })
	return keys
}

func (o *obligations) clone() obligations {
	return obligations{maps.Clone(o.byKey), slices.Clone(o.deadlines)}
}

// adopt takes the obligations of another thread, under the keys where it has none.
func (o *obligations) adopt(other *obligations, c *check) {
	for _, key := range slices.Sorted(maps.Keys(other.byKey)) {
		if o.get(key).state == sentence.Idle {
			o.set(c, key, other.byKey[key])
		}
	}
}
