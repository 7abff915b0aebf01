// Package summary words a verdict: a headline, and the asides that qualify it. Every format
// shows them, so that none can pass off a run that checked little as a full one.
package summary

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
)

// Aside is one labelled line of a summary.
type Aside struct {
	Label string
	Items []string
	// Stacked gives each item a line of its own.
	Stacked bool
}

// asideList leaves out what has nothing to say.
type asideList []Aside

func (l *asideList) add(label string, items ...string) {
	if len(items) > 0 {
		*l = append(*l, Aside{Label: label, Items: items})
	}
}

func (l *asideList) stack(label string, lines []string) {
	if len(lines) > 0 {
		*l = append(*l, Aside{label, lines, true})
	}
}

// Headline says what was found, and in how much.
func Headline(r *verdict.Report) string {
	bySeverity := map[verdict.Severity]int{}
	for _, f := range r.Findings {
		bySeverity[f.Severity]++
	}
	var counts []string
	for _, severity := range []verdict.Severity{verdict.Error, verdict.Warning, verdict.Note} {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, phrase.Count(n, string(severity)))
		}
	}
	if len(counts) == 0 {
		counts = []string{"no findings"}
	}
	return strings.Join(counts, ", ") + Coverage(r)
}

// Coverage says how much was checked, to end a headline.
func Coverage(r *verdict.Report) string {
	switch logs, search := r.Logs, r.Search; {
	case search != nil && search.Sampled:
		return fmt.Sprintf(" in %s (%s, %s)", search.Subject, phrase.Count(search.Runs, "run"), phrase.Count(search.Steps, "step"))
	case search != nil && search.States > 0:
		return fmt.Sprintf(" in %s (%s, depth %d)", search.Subject, phrase.Count(search.States, "state"), search.Depth)
	case search != nil:
		return " in " + search.Subject
	case r.Diff != nil:
		return diffCoverage(r.Diff)
	case logs != nil:
		return fmt.Sprintf(" in %s (%s, %s)", phrase.Count(logs.Files, "file"), phrase.Count(logs.Threads, "thread"), phrase.Count(logs.Events, "event"))
	}
	return ""
}

// Asides returns all that qualifies a verdict.
func Asides(r *verdict.Report) []Aside {
	var l asideList
	l.addDoubts(r)
	l.add("found", foundByRule(r)...)
	l.addExtent(r)
	if r.Logs == nil || r.Logs.Events > 0 {
		triggered, idle, undecided := RuleCoverage(r.Rules)
		if len(triggered) == 0 && r.Logs != nil {
			triggered = []string{nothingChecked(r.Verdict, undecided)}
		}
		l.add("checked", triggered...)
		l.add("never triggered", idle...)
		l.add("not decided", undecided...)
	}
	if r.Logs != nil {
		if r.Logs.PassedOver > 0 {
			l.add("passed over", phrase.Count(r.Logs.PassedOver, "other file"))
		}
		l.addWarnings(r)
		l.add("ignored", mostIgnored(r.Logs.Ignored)...)
	}
	return l
}

func nothingChecked(v verdict.Verdict, undecided []string) string {
	text := "nothing, since no event concerns a rule"
	if len(undecided) > 0 {
		text += " that these logs can decide"
	}
	if v == verdict.Pass {
		text += "; --require RULE makes that exit 3"
	}
	return text
}

func (l *asideList) addDoubts(r *verdict.Report) {
	for _, doubt := range r.Doubts {
		l.add("inconclusive", doubt)
	}
}

func (l *asideList) addWarnings(r *verdict.Report) {
	if len(r.Warnings) == 0 {
		return
	}
	text := phrase.Count(len(r.Warnings), "remark") + " on the input"
	if !slices.Contains(r.Doubts, verdict.WarnedWhileStrict) {
		text += "; --strict makes that exit 3"
	}
	l.add("warned", text)
}

// addExtent says what the findings leave out, and how far a search went.
func (l *asideList) addExtent(r *verdict.Report) {
	if r.Omitted > 0 {
		l.add("capped", phrase.Count(r.Omitted, "more finding")+" left out; --max-findings raises the cap")
	}
	if r.Suppressed > 0 {
		l.add("suppressed", phrase.Count(r.Suppressed, "finding")+" in the baseline")
	}
	if r.Unmatched > 0 {
		l.add("unmatched", phrase.Count(r.Unmatched, "finding")+" in the baseline did not occur")
	}
	if r.Diff != nil && r.Diff.Untouched > 0 {
		l.add("untouched", phrase.Count(r.Diff.Untouched, "other session"))
	}
	if s := r.Search; s != nil {
		if s.Seed != nil {
			l.add("seed", fmt.Sprint(*s.Seed))
		}
		if s.Sampled && r.Verdict == verdict.Pass {
			l.add("a sample", "interleavings that were not tried may still fail")
		}
		l.add("taken", takenByAction(s.Actions)...)
		l.add("never fired", s.IdleActions...)
	}
}

func takenByAction(actions []verdict.ActionCount) (counts []string) {
	for _, action := range actions {
		counts = append(counts, fmt.Sprintf("%s (%s)", action.Name, phrase.Number(action.Taken)))
	}
	return counts
}

func mostIgnored(counts map[string]int) []string {
	const mostShown = 6
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	var items []string
	for _, name := range names[:min(len(names), mostShown)] {
		items = append(items, fmt.Sprintf("%s (%s)", name, phrase.Number(counts[name])))
	}
	if more := len(names) - mostShown; more > 0 {
		items = append(items, phrase.Count(more, "other unknown name"))
	}
	return items
}

// diffCoverage says how many sessions were compared, and what that saved in all.
func diffCoverage(diff *verdict.DiffSummary) string {
	before, after := 0, 0
	for _, r := range diff.Sessions {
		if r.After != nil && r.After.Refusal == "" {
			before, after = before+r.Before.Length, after+r.After.Length
		}
	}
	text := " in " + phrase.Count(len(diff.Sessions), "session")
	if !slices.ContainsFunc(diff.Sessions, verdict.Rewrite.Differs) && len(diff.Sessions) > 0 {
		return text + " (the rewrite changed nothing that the model gets)"
	}
	if after < before {
		text += fmt.Sprintf(" (%g%% saved)", math.Round(1000*float64(before-after)/float64(before))/10)
	}
	return text
}
