// Package checker judges logs, traces and designs against policies, and says what a
// restart would restore. It knows no host.
//
// [Check] and [CheckLogs] judge what has happened, and a [Judge] does so as it happens.
// [Restore] predicts a restart, and [Diff] judges a rewrite of logs. [Verify], [FaultMatrix]
// and [Replay] search what could happen in a design. All but Restore end in a [Report].
//
// [ReadLogs] gives the events of logs to a program, and [Render] writes a report.
//
// Most types here are aliases, and their fields are described where they are defined.
// Those are part of this package's promise of compatibility. Nothing else in its
// sub-packages is.
package checker

import (
	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/suite"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

// Options say how logs and traces are judged.
type Options = check.Options

// Watcher follows one group of threads through a check.
type Watcher = check.Watcher

// Shard is part Index, from 1, of Count. The zero Shard is the whole.
type Shard = check.Shard

// DefaultMaxFindings is the number of findings of each rule that a report keeps by default.
const DefaultMaxFindings = check.DefaultMaxFindings

// DefaultMaxDesignStates is how many states of a design are tried, by default, to explain one event.
const DefaultMaxDesignStates = check.DefaultMaxDesignStates

// Check judges a trace. The error is for wrong options; what is wrong with the
// trace is in the report.
func Check(trace []events.Event, options Options) (*Report, error) {
	return check.Trace(trace, options)
}

// CheckLogs judges the logs and traces at the paths: files, folders, or "-" for
// standard input. An input that cannot be used is in the report's Errors, and
// the others are still checked.
func CheckLogs(paths []string, options Options) (*Report, error) { return check.Logs(paths, options) }

// Judge checks a trace as it grows. Step takes an event and returns its findings, Try
// asks about events without taking them, and Report says what Check would say so far.
type Judge = check.Judge

// NewJudge returns a Judge at the start of a trace. The error is for wrong options.
func NewJudge(options Options) (*Judge, error) { return check.NewJudge(options) }

// TestResult is the outcome of one test inside a policy or design file.
type TestResult = suite.TestResult

// TestPolicy runs the tests inside a policy file, against that file's rules alone.
func TestPolicy(p *spec.Policy) []TestResult { return suite.TestPolicy(p) }
