package monitor

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// blind returns a kind that the check needs and the thread's logs cannot show.
func (t *thread) blind(c *check) (events.Kind, bool) {
	for _, kind := range c.Needs {
		if slices.Contains(t.unseen, kind) {
			return kind, true
		}
	}
	return "", false
}

// Undecided returns, by rule id, what the logs behind a state left undecided.
func (p *Program) Undecided(s *State) map[string]Gap {
	gaps := map[string]Gap{}
	for _, t := range s.threads {
		counted := -1
		for _, c := range p.checks {
			if kind, blind := t.blind(c); blind {
				gap := Gap{Kinds: []events.Kind{kind}}
				if c.rule != counted {
					gap.Threads, counted = 1, c.rule
				}
				id := p.Rules[c.rule].ID
				gaps[id] = gaps[id].Join(gap)
			}
		}
	}
	return gaps
}

// Gap says on how many threads a rule was not fully decided, and for want of what.
type Gap struct {
	Threads int
	Kinds   []events.Kind
}

// Join adds two gaps.
func (g Gap) Join(other Gap) Gap {
	kinds := slices.Concat(g.Kinds, other.Kinds)
	slices.Sort(kinds)
	return Gap{Threads: g.Threads + other.Threads, Kinds: slices.Compact(kinds)}
}
