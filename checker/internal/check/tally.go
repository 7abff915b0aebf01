package check

import (
	"slices"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
)

// tally adds up the units of a run, and applies the baseline and the cap on findings.
type tally struct {
	*verdict.Builder
	run *run
	// kept counts findings by rule, and suppressed by fingerprint.
	kept, suppressed map[string]int
	reported         map[verdict.Problem]bool
	strangers        int
	textless         bool
	bounded          []boundedThreads
}

func (r *run) newTally() *tally {
	builder, _ := r.newBuilder() // newRun has seen that it works.
	builder.Logs = &verdict.LogSummary{Ignored: map[string]int{}}
	return &tally{Builder: builder, run: r, kept: map[string]int{}, suppressed: map[string]int{}, reported: map[verdict.Problem]bool{}}
}

func (t *tally) add(s *sink) {
	for _, finding := range s.findings {
		t.addFinding(finding)
	}
	t.FailedUnlisted = t.FailedUnlisted || s.omittedFailure
	t.textless = t.textless || slices.ContainsFunc(s.textless, t.run.program.JudgesText)
	t.strangers += s.strangers
	t.addBounded(s.bounded)
	for i := range t.Rules {
		rule := &t.Rules[i]
		rule.Triggered += s.triggered[i] - s.gaps[rule.ID].Triggers
		rule.Findings += s.omitted[rule.ID]
		t.Omitted += s.omitted[rule.ID]
		gap := s.gaps[rule.ID].Join(monitor.Gap{Threads: rule.Undecided, Kinds: rule.Needs, Fields: rule.Unfilled})
		rule.Undecided, rule.Needs, rule.Unfilled = gap.Threads, gap.Kinds, gap.Fields
	}
	t.Logs.Threads += s.threads
	t.Logs.Events += s.events
	for what, count := range s.Ignored {
		t.Logs.Ignored[what] += count
	}
	t.Warnings = append(t.Warnings, t.unreported(s.Warnings())...)
	t.Errors = append(t.Errors, t.unreported(s.Errors)...)
}

// unreported drops the problems that another unit, sharing the file, has reported.
func (t *tally) unreported(problems []verdict.Problem) []verdict.Problem {
	return slices.DeleteFunc(problems, func(p verdict.Problem) bool {
		seen := t.reported[p]
		t.reported[p] = true
		return seen
	})
}

func (t *tally) addFinding(finding verdict.Finding) {
	switch {
	case t.suppressed[finding.Fingerprint] < t.run.accepted[finding.Fingerprint]:
		t.suppressed[finding.Fingerprint]++
		t.Suppressed++
	case t.kept[finding.Rule] < t.run.options.MaxFindings:
		t.kept[finding.Rule]++
		t.Add(finding)
	default:
		t.Rule(finding.Rule).Findings++
		t.Omitted++
		t.FailedUnlisted = t.FailedUnlisted || finding.Severity.Reaches(t.FailOn)
	}
}

func (t *tally) conclude() *verdict.Report {
	options := t.run.options
	t.doubtCoverage()
	if t.run.model != nil {
		t.doubtDesign()
	}
	if t.textless {
		t.Doubt("a rule reads event.text, but the text was left out of a trace")
	}
	if options.Strict && len(t.Warnings) > 0 {
		t.Doubt(verdict.WarnedWhileStrict)
	}
	for _, id := range options.Require {
		if options.Strict && t.Rule(id).Undecided > 0 {
			t.Doubt("the required rule %s was not fully decided, and the check is strict", id)
		}
	}
	if options.Shard.Count <= 1 {
		t.Unmatched = len(options.Baseline) - t.Suppressed
	}
	return t.Conclude()
}

// doubtCoverage gives the first reason, if any, for which the input was not all checked.
func (t *tally) doubtCoverage() {
	shard := t.run.options.Shard
	switch {
	case t.run.halted.Load():
		t.Doubt("the check stopped at an expression that costs too much")
	case len(t.Errors) > 0:
		t.Doubt("not every input could be checked")
	case t.Logs.Events == 0 && shard.Count > 1:
		t.Doubt("no events fall in shard %d/%d", shard.Index, shard.Count)
	case t.Logs.Events == 0:
		t.Doubt("there were no events to check")
	case t.strangers == t.Logs.Events && !t.Checked():
		t.Doubt("no event has a kind that the rules know")
	case !t.Checked() && slices.ContainsFunc(t.Rules, func(rule verdict.RuleResult) bool { return rule.Unfilled != nil }):
		t.Doubt("the logs do not give the fields that the rules read")
	case t.strangers > 0 && t.run.options.Strict:
		t.Doubt("some events have a kind that no rule knows, and the check is strict")
	}
}
