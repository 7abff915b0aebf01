package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
)

var verdictStyles = map[verdict.Verdict]style{verdict.Pass: green, verdict.Fail: red, verdict.Inconclusive: yellow}

// aside is one labelled line of a summary.
type aside struct {
	label string
	items []string
	// stacked gives each item a line of its own.
	stacked bool
}

// asideList leaves out what has nothing to say.
type asideList []aside

func (l *asideList) add(label string, items ...string) {
	if len(items) > 0 {
		*l = append(*l, aside{label: label, items: items})
	}
}

func (l *asideList) stack(label string, lines []string) {
	if len(lines) > 0 {
		*l = append(*l, aside{label, lines, true})
	}
}

func (p page) summary(r *verdict.Report, asides []aside) {
	p.linef("%s: %s", p.paint(verdictStyles[r.Verdict], strings.ToUpper(string(r.Verdict))), headline(r))
	for _, a := range asides {
		switch lead := padded("  "+a.label+":", 20); {
		case a.stacked:
			p.stack(lead, a.items)
		case len(a.items) == 1:
			p.wrap(lead, a.items[0])
		default:
			p.list(lead, a.items)
		}
	}
	if r.Search != nil {
		for _, remark := range r.Search.Remarks {
			p.linef("  %s", remark)
		}
	}
}

// headline says what was found, and in how much.
func headline(r *verdict.Report) string {
	bySeverity := map[verdict.Severity]int{}
	for _, f := range r.Findings {
		bySeverity[f.Severity]++
	}
	var counts []string
	for _, severity := range []verdict.Severity{verdict.Error, verdict.Warning, verdict.Note} {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, Count(n, string(severity)))
		}
	}
	if len(counts) == 0 {
		counts = []string{"no findings"}
	}
	return strings.Join(counts, ", ") + coverage(r)
}

func coverage(r *verdict.Report) string {
	switch logs, search := r.Logs, r.Search; {
	case search != nil && search.Sampled:
		return fmt.Sprintf(" in %s (%s, %s)", search.Subject, Count(search.Runs, "run"), Count(search.Steps, "step"))
	case search != nil && search.States > 0:
		return fmt.Sprintf(" in %s (%s, depth %d)", search.Subject, Count(search.States, "state"), search.Depth)
	case search != nil:
		return " in " + search.Subject
	case r.Diff != nil:
		return diffCoverage(r.Diff)
	case logs != nil:
		return fmt.Sprintf(" in %s (%s, %s)", Count(logs.Files, "file"), Count(logs.Threads, "thread"), Count(logs.Events, "event"))
	}
	return ""
}

// asides returns all that qualifies a verdict.
func asides(r *verdict.Report) []aside {
	var l asideList
	l.addDoubts(r)
	l.add("found", foundByRule(r)...)
	l.addExtent(r)
	if r.Logs == nil || r.Logs.Events > 0 {
		triggered, idle, undecided := ruleCoverage(r.Rules)
		if len(triggered) == 0 && r.Logs != nil {
			triggered = []string{nothingChecked}
		}
		l.add("checked", triggered...)
		l.add("never triggered", idle...)
		l.add("not decided", undecided...)
	}
	if r.Logs != nil {
		if r.Logs.PassedOver > 0 {
			l.add("passed over", Count(r.Logs.PassedOver, "other file"))
		}
		l.addWarnings(r)
		l.add("ignored", mostIgnored(r.Logs.Ignored)...)
	}
	return l
}

const nothingChecked = "nothing, since no event concerns a rule; --require RULE makes that exit 3"

func (l *asideList) addDoubts(r *verdict.Report) {
	for _, doubt := range r.Doubts {
		l.add("inconclusive", doubt)
	}
}

func (l *asideList) addWarnings(r *verdict.Report) {
	if len(r.Warnings) > 0 {
		l.add("warned", Count(len(r.Warnings), "remark")+" on the input; --strict makes that exit 3")
	}
}

// addExtent says what the findings leave out, and how far a search went.
func (l *asideList) addExtent(r *verdict.Report) {
	if r.Omitted > 0 {
		l.add("capped", Count(r.Omitted, "more finding")+" left out; --max-findings raises the cap")
	}
	if r.Suppressed > 0 {
		l.add("suppressed", Count(r.Suppressed, "finding")+" in the baseline")
	}
	if r.Unmatched > 0 {
		l.add("unmatched", Count(r.Unmatched, "finding")+" in the baseline did not occur")
	}
	if r.Diff != nil && r.Diff.Untouched > 0 {
		l.add("untouched", Count(r.Diff.Untouched, "other session"))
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
		counts = append(counts, fmt.Sprintf("%s (%s)", action.Name, Number(action.Taken)))
	}
	return counts
}

// foundByRule counts the findings, once there are too many to see at a glance.
func foundByRule(r *verdict.Report) []string {
	const mostAtAGlance = 5
	if r.Logs == nil || len(r.Findings) <= mostAtAGlance {
		return nil
	}
	var counts []string
	for _, rule := range r.Rules {
		if rule.Findings > 0 {
			counts = append(counts, Number(rule.Findings)+" of "+rule.ID)
		}
	}
	return counts
}

func ruleCoverage(rules []verdict.RuleResult) (triggered, idle, undecided []string) {
	for _, rule := range rules {
		switch {
		case rule.Triggered > 0:
			triggered = append(triggered, fmt.Sprintf("%s (%s)", rule.ID, Number(rule.Triggered)))
		case rule.Undecided == 0 && rule.Findings == 0:
			idle = append(idle, rule.ID)
		}
		if rule.Undecided > 0 && rule.Why != "" {
			undecided = append(undecided, fmt.Sprintf("%s (%s)", rule.ID, rule.Why))
		} else if rule.Undecided > 0 {
			var needs []string
			for _, kind := range rule.Needs {
				needs = append(needs, string(kind))
			}
			undecided = append(undecided, fmt.Sprintf("%s (the logs of %s cannot show %s)", rule.ID, Count(rule.Undecided, "thread"), strings.Join(append(needs, rule.Unfilled...), " or ")))
		}
	}
	return triggered, idle, undecided
}

func mostIgnored(counts map[string]int) []string {
	const mostShown = 6
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	var items []string
	for _, name := range names[:min(len(names), mostShown)] {
		items = append(items, fmt.Sprintf("%s (%s)", name, Number(counts[name])))
	}
	if more := len(names) - mostShown; more > 0 {
		items = append(items, Count(more, "other unknown name"))
	}
	return items
}
