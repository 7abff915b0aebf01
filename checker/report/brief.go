package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/builtin"
)

// briefAsides is asides for a person who has checked logs: which conversations broke and
// what to do next, with the lists of rules folded into a line.
func (d Document) briefAsides() []aside {
	if d.Logs == nil {
		return asides(d.Report)
	}
	// Whoever picks a few rules needs no directions, and their names fit in a line.
	const mostRulesAtAGlance = 5
	handPicked := len(d.Rules) <= mostRulesAtAGlance
	var l asideList
	if d.Diff == nil {
		conversations := cause.ByConversation(d.Findings)
		l.stack("conversations", d.affected(conversations))
		if !handPicked {
			l.stack("next", d.nextSteps(conversations))
		}
	}
	if d.Verbose || handPicked || d.Logs.Events == 0 {
		return append(l, asides(d.Report)...)
	}
	l.addDoubts(d.Report)
	l.addExtent(d.Report)
	l.add("checked", d.coverageLine()...)
	// Whoever wrote a rule or an event must hear what became of it.
	own := slices.DeleteFunc(slices.Clone(d.Rules), func(rule verdict.RuleResult) bool { return slices.Contains(builtin.IDs, rule.ID) })
	triggered, idle, undecided := ruleCoverage(own)
	l.add("your rules", triggered...)
	l.add("never triggered", idle...)
	l.add("not decided", undecided...)
	kinds := maps.Clone(d.Logs.Ignored)
	maps.DeleteFunc(kinds, func(name string, _ int) bool {
		return !strings.HasPrefix(name, "kind ") && !strings.HasPrefix(name, "field ")
	})
	l.add("ignored", mostIgnored(kinds)...)
	l.addWarnings(d.Report)
	return l
}

// affected counts the conversations with findings, and names the worst few.
func (d Document) affected(conversations []cause.Conversation) []string {
	if len(conversations) == 0 || d.Logs.Threads < 2 {
		return nil
	}
	worst := map[verdict.Severity]int{}
	for _, c := range conversations {
		worst[c.Worst.Severity]++
	}
	counts := Number(worst[verdict.Error]) + " of " + Number(d.Logs.Threads) + " broke"
	if d.Omitted > 0 {
		counts = "at least " + counts
	}
	for _, severity := range []verdict.Severity{verdict.Warning, verdict.Note} {
		if worst[severity] > 0 {
			counts += ", " + Number(worst[severity]) + " with " + string(severity) + "s"
		}
	}
	const mostShown = 5
	lines := []string{counts}
	gravest := conversations[:worst[conversations[0].Worst.Severity]]
	for _, c := range gravest[:min(len(gravest), mostShown)] {
		lines = append(lines, strings.TrimPrefix(conversationName(c), "thread ")+"  "+quoted(c.Opening))
	}
	if more := len(gravest) - mostShown; more > 0 {
		lines = append(lines, "and "+Number(more)+" more, above")
	}
	return lines
}

// nextSteps suggests commands for the worst finding. A note calls for none.
func (d Document) nextSteps(conversations []cause.Conversation) []string {
	if len(conversations) == 0 || len(d.Inputs) == 0 || !conversations[0].Worst.Severity.Reaches(verdict.Warning) && d.Verdict != verdict.Fail {
		return nil
	}
	f := conversations[0].Worst
	var lines []string
	if concernsContext(f) && !slices.Contains(d.Inputs, "-") {
		lines = append(lines, "see what a restart gives the model: "+d.restoreCommand(f))
	}
	if slices.Contains(builtin.IDs, f.Rule) {
		lines = append(lines, "read what the rule means: reentry rules "+f.Rule)
	}
	if d.Timeline == nil {
		lines = append(lines, "see what led up to it: add --report html=reentry.html")
	}
	if d.Verdict == verdict.Fail && len(d.Errors) == 0 {
		lines = append(lines, "accept what is past mending: add --write-baseline FILE, and from then on --baseline FILE")
	}
	return lines
}

// concernsContext reports whether a finding is about what the model gets.
func concernsContext(f verdict.Finding) bool {
	kinds := []events.Kind{
		events.HistoryEntered, events.HistoryLeft, events.HistoryStayed, events.ItemEntered, events.ItemLeft, events.ItemStayed,
		events.LoadFailed, events.CompactionLifted,
	}
	return slices.ContainsFunc(f.Evidence, func(e verdict.Evidence) bool { return slices.Contains(kinds, e.Kind) })
}

// restoreCommand names all the inputs where they are few, since a thread can span files.
func (d Document) restoreCommand(f verdict.Finding) string {
	const mostPaths = 3
	words, paths := []string{"reentry", "restore"}, d.Inputs
	if d.Logs.Threads > 1 && f.Thread != "" {
		words = append(words, "--thread", f.Thread)
	}
	if len(paths) > mostPaths || len(d.Errors) > 0 {
		paths = []string{f.File}
	}
	return shellquote.Join(append(words, paths...)...)
}

// coverageLine says how much the verdict rests on. A pass that rests on few rules names them.
func (d Document) coverageLine() []string {
	triggered, _, undecided := ruleCoverage(d.Rules)
	parts := []string{Number(len(triggered)) + " of " + Count(len(d.Rules), "rule")}
	switch {
	case len(triggered) == 0:
		return []string{nothingChecked}
	case d.Verdict == verdict.Pass && 4*len(triggered) <= len(d.Rules):
		triggered[0] = "only " + parts[0] + ": " + triggered[0]
		parts = triggered
	}
	unknown := 0
	for _, n := range d.Logs.Ignored {
		unknown += n
	}
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(len(undecided), Number(len(undecided))+" not decided")
	add(d.Logs.PassedOver, Count(d.Logs.PassedOver, "file")+" passed over")
	add(unknown, Count(unknown, "unknown record"))
	parts[len(parts)-1] += "; --verbose lists them"
	return parts
}
