// Package verdict holds the report that every command ends in, and the one place
// where findings and doubts become a pass, a fail or neither. The root package
// exports these types under the same names.
package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// Verdict is the outcome of a run.
type Verdict string

// The verdicts. Inconclusive is no pass: a bound was hit, an input could not be
// used, or there was nothing to check.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// Severity says how grave a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Reaches reports whether s is at least as grave as threshold, which is Error if empty.
func (s Severity) Reaches(threshold Severity) bool {
	order := []Severity{Note, Warning, Error}
	return slices.Index(order, s) >= slices.Index(order, cmp.Or(threshold, Error))
}

// Report is the result of checking logs, searching a design or driving an agent.
type Report struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	// Rules has an entry for every rule in force, found or not.
	Rules []RuleResult `json:"rules"`
	// Doubts are the reasons for which the run could not have passed.
	Doubts []string `json:"doubts,omitempty"`
	// Errors are inputs that could not be used, and expressions that failed.
	Errors   []Problem `json:"errors,omitempty"`
	Warnings []Problem `json:"warnings,omitempty"`
	// Suppressed counts the findings that a baseline accepted, and Omitted those
	// left out of a capped report.
	Suppressed int `json:"suppressed,omitzero"`
	Omitted    int `json:"omitted,omitzero"`
	// Unmatched counts the baseline's entries that suppressed nothing. A shard cannot tell.
	Unmatched int `json:"unmatched,omitzero"`

	// Logs is set when logs or traces were checked.
	Logs *LogSummary `json:"summary,omitzero"`
	// Diff is set, besides Logs, when logs were compared before and after a rewrite.
	Diff *DiffSummary `json:"diff,omitzero"`
	// Search is set when interleavings were searched.
	Search *SearchSummary `json:",embed"`
	// Matrix has an entry for each design of a fault matrix.
	Matrix []Matrix `json:"matrix,omitempty"`
}

// Finding is one violation of a rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Thread   string   `json:"thread"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	// Evidence is in trace order, and ends with the offending event.
	Evidence []Evidence `json:"evidence"`
	// Fingerprint stays the same when the log moves or grows.
	Fingerprint string `json:"fingerprint,omitzero"`
	// Steps is the counterexample, if a search made the finding.
	Steps []Step `json:"steps,omitzero"`
	// AtStart is set if the counterexample is the initial state. Other findings with no steps have no counterexample.
	AtStart bool `json:"-"`
	// Loop, if set, is the index in Steps of the one that follows the last: Steps[*Loop:] repeats for ever.
	Loop *int `json:"loop,omitzero"`
	// Instead is for an event that a design does not explain. Steps then lead up to the event,
	// and each of these could have emitted another in its place.
	Instead []Step `json:"instead,omitempty"`
	// Origin helps a person to find the conversation, in a check of logs.
	Origin Origin `json:"-"`
}

// Origin tells a thread from others.
type Origin struct {
	// Opening is the start of the thread's first prompt.
	Opening string
	// File and Line say where its trace starts. Two traces may use one name for their threads.
	File string
	Line int
}

// LoopRemark says what a step is to the loop of a counterexample, for a format that has only steps to show.
func (f Finding) LoopRemark(step int) string {
	switch last := len(f.Steps) - 1; {
	case f.Loop == nil || step < *f.Loop:
		return ""
	case step == last:
		return fmt.Sprintf(" [loop: back to step %d, for ever]", *f.Loop+1)
	}
	return " [loop]"
}

// Evidence is an event that explains a finding.
type Evidence struct {
	Kind events.Kind `json:"kind"`
	// Label says what the event did, such as "asked" or "undone".
	Label string `json:"label"`
	// Text is a short excerpt, and Detail the reader's account of the cause.
	Text   string `json:"text,omitzero"`
	Detail string `json:"detail,omitzero"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Number is the event's place in its trace, from 1. One line can give many events.
	Number int `json:"-"`
}

// Step is one action of a counterexample.
type Step struct {
	Action string `json:"action"`
	// Args holds the action's choices, by name.
	Args map[string]string `json:"args,omitempty"`
	// FromState names the Args whose values come from a design's variables.
	FromState []string       `json:"-"`
	Fault     bool           `json:"fault,omitzero"`
	Changes   []Change       `json:"changes,omitempty"`
	Events    []events.Event `json:"events,omitempty"`
	// Notes say in words what the step did. Text reports show them in place of Events.
	Notes []string `json:"notes,omitempty"`
}

// Change is a state variable that a step changed.
type Change struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

// RuleResult says how one rule fared.
type RuleResult struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Description is for reports that explain their rules.
	Description string `json:"-"`
	// Triggered counts the times that the rule had something to check.
	Triggered int `json:"triggered"`
	// Findings counts its findings, omitted ones too, but not suppressed ones.
	Findings int `json:"findings"`
	// Undecided counts the threads whose logs cannot show all that the rule
	// needs, and Needs lists what they lack.
	Undecided int           `json:"undecided,omitzero"`
	Needs     []events.Kind `json:"needs,omitempty"`
	// Unfilled names the fields that the rule read and those logs never gave, such as "event.name of tool.result".
	Unfilled []string `json:"unfilled,omitempty"`
	// Why says what left the rule undecided, where that is no lack in the logs.
	Why string `json:"why,omitzero"`
}

// Problem is a remark on an input. File and Line are zero where the message
// names its own place, or has none.
type Problem struct {
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	switch {
	case p.File == "":
		return p.Message
	case p.Line == 0:
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems words the errors that are not nil.
func Problems(errs ...error) []Problem {
	var problems []Problem
	for _, err := range errs {
		if err != nil {
			problems = append(problems, Problem{Message: err.Error()})
		}
	}
	return problems
}

// LogSummary says how much was checked.
type LogSummary struct {
	Files   int `json:"files"`
	Threads int `json:"threads"`
	Events  int `json:"events"`
	// PassedOver counts the files in folders that are not logs.
	PassedOver int `json:"passed_over"`
	// Ignored counts unknown record types, fields and kinds, by name.
	Ignored map[string]int `json:"ignored,omitempty"`
}

// WarnedWhileStrict is among a report's Doubts if a strict check met a warning.
const WarnedWhileStrict = "there were warnings, and the check is strict"
