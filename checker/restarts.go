package checker

import "github.com/reentry/reentry/checker/internal/restore"

type (
	// RestoreOptions say which restart to predict.
	RestoreOptions = restore.Options
	// RestoreReport is the result of Restore.
	RestoreReport = restore.Report
	// Restoration is what a restart would give the model in one thread.
	Restoration = restore.Restoration
	// RestoreVerdict says whether that is what it should get.
	RestoreVerdict = restore.Verdict
	// PromptFate says what became of one prompt.
	PromptFate = restore.PromptFate
	// ItemFate says what became of one other item.
	ItemFate = restore.ItemFate
	// ContextItem is one piece of what a model gets.
	ContextItem = restore.ContextItem
	// CursorResult says whether a cursor resolves.
	CursorResult = restore.CursorResult
)

type (
	// Agent is a real host, which Restore and Diff can ask in place of a loader.
	Agent = restore.Agent
	// Stored is the thread that an Agent is asked to resume.
	Stored = restore.Stored
	// Resumed is what the Agent made of it.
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
