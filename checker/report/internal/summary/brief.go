package summary

import (
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/builtin"
)

// Brief is a report, and how a person asked for it.
type Brief struct {
	*verdict.Report
	// Verbose names every rule.
	Verbose bool
	// Inputs are the paths that were checked, and HasPage is set if the HTML page is being written.
	Inputs  []string
	HasPage bool
}

// Asides are those for a person who has checked logs: which conversations broke and
// what to do next, with the lists of rules folded into a line.
func (b Brief) Asides() []Aside {
	if b.Logs == nil {
		return Asides(withoutIdleRulesIfTrimming(b.Report))
	}
	// Whoever picks a few rules needs no directions, and their names fit in a line.
	const mostRulesAtAGlance = 5
	handPicked := len(b.Rules) <= mostRulesAtAGlance
	var l asideList
	if b.Diff == nil {
		conversations := cause.ByConversation(b.Findings)
		l.stack("conversations", b.affected(conversations))
		if !handPicked {
			l.stack("next", b.nextSteps(conversations))
		}
	}
	if b.Verbose || handPicked || b.Logs.Events == 0 {
		return append(l, Asides(b.Report)...)
	}
	l.addDoubts(b.Report)
	l.addExtent(b.Report)
	l.add("checked", b.coverageLine()...)
	// Whoever wrote a rule or an event must hear what became of it.
	own := slices.DeleteFunc(slices.Clone(b.Rules), func(rule verdict.RuleResult) bool { return slices.Contains(builtin.IDs, rule.ID) })
	triggered, idle, undecided := RuleCoverage(own)
	l.add("your rules", triggered...)
	l.add("never triggered", idle...)
	l.add("not decided", undecided...)
	kinds := maps.Clone(b.Logs.Ignored)
	maps.DeleteFunc(kinds, func(name string, _ int) bool {
		return !strings.HasPrefix(name, "kind ") && !strings.HasPrefix(name, "field ")
	})
	l.add("ignored", mostIgnored(kinds)...)
	l.addWarnings(b.Report)
	return l
}

// withoutIdleRulesIfTrimming leaves out the built-in rules that a search had no use for, if its subject is a trim tool.
func withoutIdleRulesIfTrimming(r *verdict.Report) *verdict.Report {
	if !slices.ContainsFunc(r.Rules, func(rule verdict.RuleResult) bool { return rule.ID == "rewrite-keeps-context" && rule.Triggered > 0 }) {
		return r
	}
	short := *r
	short.Rules = slices.DeleteFunc(slices.Clone(r.Rules), func(rule verdict.RuleResult) bool {
		return rule.Findings == 0 && (rule.Triggered == 0 || rule.Undecided > 0) && slices.Contains(builtin.IDs, rule.ID)
	})
	return &short
}

// affected counts the conversations with findings, and names the worst few.
func (b Brief) affected(conversations []cause.Conversation) []string {
	if len(conversations) == 0 || b.Logs.Threads < 2 {
		return nil
	}
	worst := map[verdict.Severity]int{}
	for _, c := range conversations {
		worst[c.Worst.Severity]++
	}
	counts := phrase.Number(worst[verdict.Error]) + " of " + phrase.Number(b.Logs.Threads) + " broke"
	if b.Omitted > 0 {
		counts = "at least " + counts
	}
	for _, severity := range []verdict.Severity{verdict.Warning, verdict.Note} {
		if worst[severity] > 0 {
			counts += ", " + phrase.Number(worst[severity]) + " with " + string(severity) + "s"
		}
	}
	const mostShown = 5
	lines := []string{counts}
	gravest := conversations[:worst[conversations[0].Worst.Severity]]
	for _, c := range gravest[:min(len(gravest), mostShown)] {
		lines = append(lines, strings.TrimPrefix(c.Name(), "thread ")+"  "+phrase.Quoted(c.Opening))
	}
	if more := len(gravest) - mostShown; more > 0 {
		lines = append(lines, "and "+phrase.Number(more)+" more, above")
	}
	return lines
}

// nextSteps suggests commands for the worst finding. A note calls for none.
func (b Brief) nextSteps(conversations []cause.Conversation) []string {
	if len(conversations) == 0 || len(b.Inputs) == 0 || !conversations[0].Worst.Severity.Reaches(verdict.Warning) && b.Verdict != verdict.Fail {
		return nil
	}
	f := conversations[0].Worst
	var lines []string
	if concernsContext(f) && !slices.Contains(b.Inputs, "-") {
		lines = append(lines, "see what a restart gives the model: "+b.restoreCommand(f))
	}
	if slices.Contains(builtin.IDs, f.Rule) {
		lines = append(lines, "read what the rule means: reentry rules "+f.Rule)
	}
	if !b.HasPage {
		lines = append(lines, "see what led up to it: add --report html=reentry.html")
	}
	if b.Verdict == verdict.Fail && len(b.Errors) == 0 {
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
func (b Brief) restoreCommand(f verdict.Finding) string {
	const mostPaths = 3
	words, paths := []string{"reentry", "restore"}, b.Inputs
	if b.Logs.Threads > 1 && f.Thread != "" {
		words = append(words, "--thread", f.Thread)
	}
	if len(paths) > mostPaths || len(b.Errors) > 0 {
		paths = []string{f.File}
	}
	return shellquote.Join(append(words, paths...)...)
}

// coverageLine says how much the verdict rests on. A pass that rests on few rules names them.
func (b Brief) coverageLine() []string {
	triggered, _, undecided := RuleCoverage(b.Rules)
	parts := []string{phrase.Number(len(triggered)) + " of " + phrase.Count(len(b.Rules), "rule")}
	switch {
	case len(triggered) == 0:
		return []string{nothingChecked(b.Verdict, undecided)}
	case b.Verdict == verdict.Pass && 4*len(triggered) <= len(b.Rules):
		triggered[0] = "only " + parts[0] + ": " + triggered[0]
		parts = triggered
	}
	unknown := 0
	for _, n := range b.Logs.Ignored {
		unknown += n
	}
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(len(undecided), phrase.Number(len(undecided))+" not decided")
	add(b.Logs.PassedOver, phrase.Count(b.Logs.PassedOver, "file")+" passed over")
	add(unknown, phrase.Count(unknown, "unknown record"))
	parts[len(parts)-1] += "; --verbose lists them"
	return parts
}
