package timeline

import (
	"slices"

	"github.com/reentry/reentry/checker"
)

// The kinds of the rows that are no events. No policy can declare a kind like them.
const (
	kindForecast = "(forecast)"
	kindStart    = "(start)"
	kindStep     = "(step)"
	kindFault    = "(fault)"
	kindChange   = "(change)"
	kindNote     = "(note)"
)

// Counterexample lays out the steps of a finding, each under its title.
func Counterexample(f checker.Finding, title func(checker.Step) string, redact bool) Site {
	b, variables, number := newBuilder("", redact), map[string]int32{}, 0
	b.addRow(Row{Kind: b.intern(kindStart)}, 0)
	for _, step := range f.Steps {
		kind := kindStep
		if step.Fault {
			kind = kindFault
		}
		b.addRow(Row{Kind: b.intern(kind), Text: b.intern(title(step))}, 0)
		for _, change := range step.Changes {
			if variables[change.Name] == 0 {
				b.Lanes = append(b.Lanes, Lane{Label: change.Name, Variable: true, Initial: change.From})
				variables[change.Name] = int32(len(b.Lanes))
			}
			b.addRow(Row{Kind: b.intern(kindChange), Lane: variables[change.Name], Text: b.intern(change.From), State: b.intern(change.To)}, 0)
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
