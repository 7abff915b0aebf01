package timeline

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
)

// The kinds of the rows that are no events. No policy can declare a kind like them.
const (
	kindForecast = "(forecast)"
	kindStart    = "(start)"
	kindStep     = "(step)"
	kindFault    = "(fault)"
	kindLoop     = "(loop)"
	kindChange   = "(change)"
	kindOverlap  = "(overlap)"
	kindNote     = "(note)"
)

// Counterexample lays out the steps of a finding, each under its title.
func Counterexample(f verdict.Finding, title func(verdict.Step) string, redact bool) Site {
	b, number := newBuilder("", redact), 0
	b.addRow(Row{Kind: b.intern(kindStart)}, 0)
	for i, step := range f.Steps {
		kind := kindStep
		if step.Fault {
			kind = kindFault
		} else if f.Loop != nil && *f.Loop == i {
			kind = kindLoop
		}
		b.addRow(Row{Kind: b.intern(kind), Text: b.intern(title(step) + f.LoopRemark(i))}, 0)
		for _, change := range step.Changes {
			b.addChange(change)
		}
		for _, note := range step.Notes {
			b.addRow(Row{Kind: b.intern(kindNote), Text: b.intern(note)}, 0)
		}
		for _, event := range step.Events {
			number++
			b.addEvent(event, number)
		}
	}
	site := Site{Track: &b.Track}
	for _, e := range f.Evidence {
		row := slices.Index(b.numbers, e.Number)
		if row >= 0 && (e.Number == 0 || b.Strings[b.Rows[row].Kind] != string(e.Kind)) {
			row = -1
		}
		site.Rows = append(site.Rows, row)
	}
	return site
}

// addChange moves a variable's lane. A list or map may change both as a whole and
// by its parts, and then each lane points at the other in place of a stale value.
func (b *builder) addChange(change verdict.Change) {
	own, initial := 0, change.From
	for i, lane := range b.Lanes {
		switch {
		case !lane.Variable:
		case lane.Label == change.Name:
			own = i + 1
		case isPartOf(lane.Label, change.Name) || isPartOf(change.Name, lane.Label):
			initial = "see " + lane.Label
			b.addRow(Row{Kind: b.intern(kindOverlap), Lane: int32(i + 1), State: b.intern("see " + change.Name)}, 0)
		}
	}
	if own == 0 {
		b.Lanes = append(b.Lanes, Lane{Label: change.Name, Variable: true, Initial: initial})
		own = len(b.Lanes)
	}
	b.addRow(Row{Kind: b.intern(kindChange), Lane: int32(own), Text: b.intern(change.From), State: b.intern(change.To)}, 0)
}

// isPartOf reports whether a change's name is an element, a field or a member of another.
func isPartOf(part, whole string) bool {
	return strings.HasPrefix(part, whole+"[") || strings.HasPrefix(part, whole+".") || strings.HasSuffix(part, " in "+whole)
}
