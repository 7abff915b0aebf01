package restore

import (
	"slices"
	"sync"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
)

// The built-in rules behind the verdicts. The first group judges the events as they come.
// The second judges only where the items ended up, since a later undo or restart can mend
// what they find.
var (
	rulesOnTheWay = linked("session-loads", "lineage-intact", "compaction-stays-applied", "no-replayed-prompt", "undo-is-durable", "undone-text-retained")
	rulesAtTheEnd = linked("undone-stays-undone", "kept-stays-kept", "context-stays-whole")
)

func linked(ids ...string) func() *monitor.Program {
	return sync.OnceValue(func() *monitor.Program {
		var rules []*policy.Rule
		for _, id := range ids {
			p, _ := builtin.Policy(id)
			rules = append(rules, p.Rules...)
		}
		return monitor.Link(rules)
	})
}

// fault is a finding, and the reason that it gives for a verdict.
type fault struct {
	verdict.Finding
	reason string
	// item, if set, is a prompt whose undo mends the fault.
	item *conversation.Entry
}

// findings sorts the findings of one thread by the verdict that they call for.
type findings struct {
	// refusals make it unresolved, faults and lifted not durable, and risks at risk.
	refusals, faults, risks []fault
	// baseMissing is true if the refusal is for want of the log that the history starts in.
	baseMissing bool
	// lifted is mended by the next compaction.
	lifted []fault
	// failedWrites are events that rulesAtTheEnd must see, besides those about items.
	failedWrites []events.Event
}

func (f *findings) empty() bool {
	return len(f.refusals)+len(f.faults)+len(f.risks)+len(f.lifted)+len(f.failedWrites) == 0
}

// add takes a finding of rulesOnTheWay, with the event and the item that it is about.
func (f *findings) add(finding verdict.Finding, at *events.Event, item *conversation.Entry) {
	explained := fault{Finding: finding, reason: because(finding.Message, at.Detail)}
	switch at.Kind {
	case events.LoadFailed:
		if !f.baseMissing {
			f.refusals = append(f.refusals, explained)
		}
	case events.ReferenceChecked:
		if at.Reason == "base" {
			explained.reason = because("the history starts in "+at.ID+", which is not there", at.Detail)
			f.refusals, f.baseMissing = append(f.refusals, explained), true
		}
	case events.CompactionLifted:
		f.lifted = append(f.lifted, explained)
	case events.PromptRecorded, events.HistoryRestored, events.UndoAcknowledged:
		f.faults = append(f.faults, fault{finding, finding.Message, item})
	default:
		f.risks = append(f.risks, fault{Finding: finding, reason: finding.Message})
	}
}

// refuse judges a load.failed event that no log holds.
func (f *findings) refuse(event *events.Event) error {
	found, err := judge.New(rulesOnTheWay(), judge.Options{}).Step(event)
	for _, finding := range found {
		f.add(finding, event, nil)
	}
	return err
}

// decide gives a restoration its verdict, with the reasons and findings for it.
func (f *findings) decide(result *Restoration, follower *conversation.Follower, redact bool) {
	grounds := f.refusals
	result.Verdict = Unresolved
	if len(grounds) == 0 {
		mended := func(x fault) bool { return x.item != nil && x.item.Fate() == conversation.FateUndone }
		result.Verdict, grounds = NotDurable, slices.DeleteFunc(slices.Concat(f.atTheEnd(result.Thread, follower, redact), f.lifted, f.faults), mended)
	}
	if len(grounds) == 0 {
		result.Verdict, grounds = AtRisk, f.risks
	}
	if len(grounds) == 0 {
		result.Verdict = Durable
	}
	given := map[string]bool{}
	for _, x := range grounds {
		result.Findings = append(result.Findings, x.Finding)
		if !given[x.reason] {
			given[x.reason], result.Reasons = true, append(result.Reasons, x.reason)
		}
	}
}

func (f *findings) atTheEnd(thread string, follower *conversation.Follower, redact bool) (faults []fault) {
	moved := func(e *conversation.Entry) bool {
		return e.Fate() != conversation.FateKept && e.Fate() != conversation.FateUndone
	}
	if len(f.failedWrites) == 0 && !slices.ContainsFunc(follower.All, moved) {
		return nil // There would be no move to judge, and a judge for each thread is costly.
	}
	j := judge.New(rulesAtTheEnd(), judge.Options{Redact: redact})
	step := func(event *events.Event) {
		event.Thread = thread
		found, _ := j.Step(event) // These rules read no attribute that could be missing.
		for _, finding := range found {
			claim := "kept text is lost"
			if finding.Rule == "undone-stays-undone" {
				claim = "undone text returns"
			}
			faults = append(faults, fault{Finding: finding, reason: because(claim, event.Detail)})
		}
	}
	follower.Restate(step)
	for i := range f.failedWrites {
		step(&f.failedWrites[i])
	}
	return faults
}

func because(claim, detail string) string {
	if detail == "" {
		return claim
	}
	return claim + ": " + detail
}
