package checker

import "github.com/reentry/reentry/checker/verdict"

// The result of a run, and its parts.
type (
	Report        = verdict.Report
	Verdict       = verdict.Verdict
	Severity      = verdict.Severity
	Finding       = verdict.Finding
	Evidence      = verdict.Evidence
	Step          = verdict.Step
	Change        = verdict.Change
	RuleResult    = verdict.RuleResult
	Problem       = verdict.Problem
	LogSummary    = verdict.LogSummary
	DiffSummary   = verdict.DiffSummary
	Rewrite       = verdict.Rewrite
	Session       = verdict.Session
	RewrittenItem = verdict.RewrittenItem
	Passage       = verdict.Passage
	SearchSummary = verdict.SearchSummary
	Replayed      = verdict.Replayed
	ReplayOutcome = verdict.ReplayOutcome
	Matrix        = verdict.Matrix
	MatrixRow     = verdict.MatrixRow
	MatrixCell    = verdict.MatrixCell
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
