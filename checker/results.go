package checker

import "github.com/reentry/reentry/checker/verdict"

type (
	// Report is the result of a run.
	Report = verdict.Report
	// Verdict is its outcome.
	Verdict = verdict.Verdict
	// Severity says how grave a finding is.
	Severity = verdict.Severity
	// Finding is one violation of a rule.
	Finding = verdict.Finding
	// Evidence is an event that explains a finding.
	Evidence = verdict.Evidence
	// Step is one action of a counterexample.
	Step = verdict.Step
	// Change is a state variable that a step changed.
	Change = verdict.Change
	// RuleResult says how one rule fared.
	RuleResult = verdict.RuleResult
	// Problem is a remark on an input.
	Problem = verdict.Problem
	// LogSummary says how much was checked.
	LogSummary = verdict.LogSummary
	// DiffSummary says what a rewrite did to the sessions that were compared.
	DiffSummary = verdict.DiffSummary
	// Rewrite is one session before and after.
	Rewrite = verdict.Rewrite
	// Session is one side of a Rewrite.
	Session = verdict.Session
	// RewrittenItem says what a rewrite did to one item.
	RewrittenItem = verdict.RewrittenItem
	// Passage is an item in one log.
	Passage = verdict.Passage
	// SearchSummary says how much a search covered.
	SearchSummary = verdict.SearchSummary
	// Replayed says what became of a counterexample.
	Replayed = verdict.Replayed
	// ReplayOutcome is the outcome of a replay.
	ReplayOutcome = verdict.ReplayOutcome
	// Matrix says how one design fares under each of its faults.
	Matrix = verdict.Matrix
	// MatrixRow is a search in which only one fault is injected.
	MatrixRow = verdict.MatrixRow
	// MatrixCell is one rule under one fault.
	MatrixCell = verdict.MatrixCell
)

// The verdicts. Inconclusive is no pass: a bound was hit, an input could not be
// used, or there was nothing to check.
const (
	Pass         = verdict.Pass
	Fail         = verdict.Fail
	Inconclusive = verdict.Inconclusive
)

// The severities.
const (
	Error   = verdict.Error
	Warning = verdict.Warning
	Note    = verdict.Note
)

// The outcomes of a replay.
const (
	StillFails    = verdict.StillFails
	NoLongerFails = verdict.NoLongerFails
	NotEnabled    = verdict.NotEnabled
)
