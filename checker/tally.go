package checker

import (
	"fmt"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/spec/policy"
)

// tally adds up the units of a run.
type tally struct {
	report *Report
	rules  map[string]*RuleResult
	// kept counts findings by rule, and suppressed by fingerprint.
	kept, suppressed map[string]int
	warned           map[Problem]bool
	strangers        int
	failed, textless bool
}

func newTally(rules []*policy.Rule) tally {
	t := tally{
		report: &Report{Rules: make([]RuleResult, len(rules)), Logs: &LogSummary{Ignored: map[string]int{}}},
		rules:  map[string]*RuleResult{}, kept: map[string]int{}, suppressed: map[string]int{}, warned: map[Problem]bool{},
	}
	for i, rule := range rules {
		t.report.Rules[i] = RuleResult{ID: rule.ID, Severity: Severity(rule.Severity), Description: rule.Description}
		t.rules[rule.ID] = &t.report.Rules[i]
	}
	return t
}

func (r *run) add(j *judge) {
	report := r.report
	for _, finding := range j.findings {
		r.addFinding(finding)
	}
	r.failed, r.textless = r.failed || j.omittedFailure, r.textless || slices.ContainsFunc(j.textless, r.program.JudgesText)
	r.strangers += j.strangers
	for i := range report.Rules {
		rule := &report.Rules[i]
		rule.Triggered += j.monitor.Triggered[i]
		rule.Findings += j.omitted[rule.ID]
		report.Omitted += j.omitted[rule.ID]
		gap := j.gaps[rule.ID].Join(monitor.Gap{Threads: rule.Undecided, Kinds: rule.Needs})
		rule.Undecided, rule.Needs = gap.Threads, gap.Kinds
	}
	report.Logs.Threads += j.threads
	report.Logs.Events += j.events
	for _, what := range slices.Sorted(maps.Keys(j.ignored)) {
		report.Logs.Ignored[what] += j.ignored[what]
	}
	report.Warnings = append(report.Warnings, r.unseen(j.allWarnings())...)
	report.Errors = append(report.Errors, r.unseen(j.errors)...)
}

// unseen drops the problems that another unit, sharing the file, has reported.
func (t *tally) unseen(problems []Problem) []Problem {
	return slices.DeleteFunc(problems, func(p Problem) bool {
		seen := t.warned[p]
		t.warned[p] = true
		return seen
	})
}

func (r *run) addFinding(finding Finding) {
	if r.suppressed[finding.Fingerprint] < r.accepted[finding.Fingerprint] {
		r.suppressed[finding.Fingerprint]++
		r.report.Suppressed++
		return
	}
	r.rules[finding.Rule].Findings++
	r.failed = r.failed || finding.Severity.Reaches(r.options.FailOn)
	if r.kept[finding.Rule]++; r.kept[finding.Rule] > r.options.MaxFindings {
		r.report.Omitted++
		return
	}
	r.report.Findings = append(r.report.Findings, finding)
}

func (r *run) conclude() *Report {
	report := r.report
	report.Doubts = r.doubts()
	report.requireTriggered(r.options.Require)
	if r.options.Shard.Count <= 1 {
		report.Unmatched = len(r.options.Baseline) - report.Suppressed
	}
	switch {
	case r.failed:
		report.Verdict = Fail
	case len(report.Doubts) > 0:
		report.Verdict = Inconclusive
	default:
		report.Verdict = Pass
	}
	return report
}

func (r *run) doubts() []string {
	var doubts []string
	triggered := slices.ContainsFunc(r.report.Rules, func(rule RuleResult) bool { return rule.Triggered > 0 })
	switch shard := r.options.Shard; {
	case r.halted.Load():
		doubts = append(doubts, "the check stopped at an expression that costs too much")
	case len(r.report.Errors) > 0:
		doubts = append(doubts, "not every input could be checked")
	case r.report.Logs.Events == 0 && shard.Count > 1:
		doubts = append(doubts, fmt.Sprintf("no events fall in shard %d/%d", shard.Index, shard.Count))
	case r.report.Logs.Events == 0:
		doubts = append(doubts, "there were no events to check")
	case r.strangers == r.report.Logs.Events && !triggered:
		doubts = append(doubts, "no event has a kind that the rules know")
	case r.strangers > 0 && r.options.Strict:
		doubts = append(doubts, "some events have a kind that no rule knows, and the check is strict")
	}
	if r.textless {
		doubts = append(doubts, "a rule reads event.text, but the text was left out of a trace")
	}
	if r.options.Strict && len(r.report.Warnings) > 0 {
		doubts = append(doubts, "there were warnings, and the check is strict")
	}
	for _, id := range r.options.Require {
		if r.options.Strict && r.rules[id].Undecided > 0 {
			doubts = append(doubts, fmt.Sprintf("the required rule %s was not fully decided, and the check is strict", id))
		}
	}
	return doubts
}
