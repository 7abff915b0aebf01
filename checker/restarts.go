package checker

import "github.com/reentry/reentry/checker/internal/restore"

// What Restore takes and gives.
type (
	RestoreOptions = restore.Options
	RestoreReport  = restore.Report
	Restoration    = restore.Restoration
	RestoreVerdict = restore.Verdict
	PromptFate     = restore.PromptFate
	ItemFate       = restore.ItemFate
	ContextItem    = restore.ContextItem
	CursorResult   = restore.CursorResult
)

// An Agent is a real host, which Restore and Diff can ask in place of a loader.
type (
	Agent   = restore.Agent
	Stored  = restore.Stored
	Resumed = restore.Resumed
)

// The verdicts of Restore.
const (
	Durable    = restore.Durable
	NotDurable = restore.NotDurable
	Unresolved = restore.Unresolved
	AtRisk     = restore.AtRisk
)

// Restore says what a restart would give the model, for the logs at the paths.
// The error is for wrong options.
func Restore(paths []string, options RestoreOptions) (*RestoreReport, error) {
	return restore.Logs(paths, options)
}
