// Package cause gathers the findings that one fault gave rise to. A single broken
// link in a log loses many prompts and replies, and each is a finding of some rule;
// a person wants to hear of the link once.
package cause

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// Cause holds the findings of one fault. The first leads: it is among the gravest,
// and has a reason if any of those has.
type Cause []verdict.Finding

// clue is something that findings of one cause have in common.
type clue struct {
	thread       string
	origin       verdict.Origin
	file, reason string
	line         int
}

var undoKinds = []events.Kind{events.PromptUndone, events.ItemUndone, events.UndoStored, events.UndoAcknowledged}

// Of returns the causes of findings, in the order of the first finding of each. Two findings
// of a thread have one cause if they are at one line, give one reason, or follow from one undo.
func Of(findings []verdict.Finding) []Cause {
	return join(findings, func(f verdict.Finding) []clue {
		if f.Steps != nil || f.Line == 0 {
			return nil
		}
		clues := []clue{{file: f.File, line: f.Line}}
		if reason := Reason(f); reason != "" {
			clues = append(clues, clue{reason: reason})
		}
		for _, e := range f.Evidence {
			if e.Line > 0 && slices.Contains(undoKinds, e.Kind) {
				clues = append(clues, clue{file: e.File, line: e.Line})
			}
		}
		return clues
	})
}

// OfRewrite is Of for a diff, where a cause is one thing that the rewrite did to any number of items.
func OfRewrite(findings []verdict.Finding) []Cause {
	return join(findings, func(f verdict.Finding) []clue {
		if f.Line == 0 || len(f.Evidence) == 0 {
			return nil
		}
		kind := f.Evidence[len(f.Evidence)-1].Kind
		if kind == events.RewriteDropped {
			return []clue{{reason: f.Rule + string(kind) + Reason(f)}}
		}
		return []clue{{reason: f.Rule + string(kind)}}
	})
}

// Reason returns the reader's account of why the offending event happened, if it gave one.
func Reason(f verdict.Finding) string {
	if len(f.Evidence) == 0 {
		return ""
	}
	return f.Evidence[len(f.Evidence)-1].Detail
}

// join groups the findings that share a clue, directly or through others.
func join(findings []verdict.Finding, cluesOf func(verdict.Finding) []clue) []Cause {
	// Each finding points at an earlier one of its group, or at itself if it is the first.
	earlier := make([]int, len(findings))
	first := func(i int) int {
		for earlier[i] != i {
			earlier[i] = earlier[earlier[i]]
			i = earlier[i]
		}
		return i
	}
	seenIn := map[clue]int{}
	for i, f := range findings {
		earlier[i] = i
		for _, c := range cluesOf(f) {
			c.thread, c.origin = f.Thread, f.Origin
			if other, seen := seenIn[c]; seen {
				a, b := first(other), first(i)
				earlier[max(a, b)] = min(a, b)
			}
			seenIn[c] = i
		}
	}
	causes := make([]Cause, len(findings))
	for i, f := range findings {
		causes[first(i)] = append(causes[first(i)], f)
	}
	causes = slices.DeleteFunc(causes, func(c Cause) bool { return c == nil })
	for _, c := range causes {
		slices.SortStableFunc(c, func(a, b verdict.Finding) int { return cmp.Or(Graver(a, b), unexplained(a)-unexplained(b)) })
	}
	return causes
}

func unexplained(f verdict.Finding) int {
	if Reason(f) == "" {
		return 1
	}
	return 0
}

// Graver orders findings from the gravest down.
func Graver(a, b verdict.Finding) int {
	order := []verdict.Severity{verdict.Error, verdict.Warning, verdict.Note}
	return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
}

// ByRule splits the findings by rule, and keeps their order.
func (c Cause) ByRule() []Cause {
	var parts []Cause
	for _, f := range c {
		i := slices.IndexFunc(parts, func(part Cause) bool { return part[0].Rule == f.Rule })
		if i < 0 {
			i, parts = len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], f)
	}
	return parts
}

// Conversation is a thread with findings.
type Conversation struct {
	Thread string
	verdict.Origin
	Causes []Cause
	// Worst is the first of its gravest leading findings.
	Worst verdict.Finding
}

// ByConversation returns the causes of each thread. The threads that fared worst come first.
func ByConversation(findings []verdict.Finding) []Conversation {
	var all []Conversation
	index := map[clue]int{}
	for _, c := range Of(findings) {
		lead := c[0]
		key := clue{thread: lead.Thread, origin: lead.Origin}
		i, seen := index[key]
		if !seen {
			i, all = len(all), append(all, Conversation{Thread: lead.Thread, Origin: lead.Origin, Worst: lead})
			index[key] = i
		}
		all[i].Causes = append(all[i].Causes, c)
		if Graver(lead, all[i].Worst) < 0 {
			all[i].Worst = lead
		}
	}
	slices.SortStableFunc(all, func(a, b Conversation) int { return Graver(a.Worst, b.Worst) })
	return all
}

// Name says which thread it is.
func (c Conversation) Name() string {
	if c.Thread == "" {
		return cmp.Or(phrase.Place(c.File, c.Line), "a thread with no name")
	}
	return "thread " + c.Thread
}
