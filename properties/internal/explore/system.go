// Package explore draws interleavings of named actions with rapid, and shrinks
// those that break a rule. It knows neither what the actions do nor what the
// rules say, so designs, users' own code and real agents all share it.
package explore

import (
	"context"
	"slices"
	"strings"
)

// Action is one thing that a system can do next. Name and Args identify it from
// one run to another.
type Action struct {
	Name string
	Args []string
	// Fault marks an injected failure.
	Fault bool
}

// String gives the action as "name" or "name(arg, arg)".
func (a Action) String() string {
	if len(a.Args) == 0 {
		return a.Name
	}
	return a.Name + "(" + strings.Join(a.Args, ", ") + ")"
}

// GoString is how rapid logs a drawn action.
func (a Action) GoString() string { return a.String() }

// Is reports whether two actions have the same name and arguments.
func (a Action) Is(b Action) bool { return a.Name == b.Name && slices.Equal(a.Args, b.Args) }

// System is one run of what is under test. A failure is named by an id, which is
// all that the search compares: two failures with one id are the same failure.
type System interface {
	// Enabled lists what can happen next, in an order that depends only on the
	// steps so far. The search keeps the slice, so it must not be reused.
	Enabled() []Action
	// Apply takes an enabled action and returns the ids of the rules that it broke.
	// A rule broken from the start is returned by the first Apply or Finish.
	Apply(Action) (failed []string, err error)
	// Finish judges what shows only when no more steps follow. It is not called
	// on a run that ends at a failure.
	Finish() (failed []string, err error)
	// Close ends every run, however it went.
	Close() error
}

// Counter is a System that keeps coverage of its own. Count is called after a
// random run, and never after one that shrinking made.
type Counter interface{ Count() }

// Start begins a new run from the initial state.
type Start[S System] func(context.Context) (S, error)

// StepError is an error of the system itself, as opposed to a broken rule.
type StepError struct {
	// Steps led to the error. If an action returned it, that action is the last.
	Steps []Action
	Err   error
}

func (e *StepError) Error() string { return e.Err.Error() }

func (e *StepError) Unwrap() error { return e.Err }

// Broken is the id under which a system can return an error of its own as a failure,
// to have its steps shrunk. No rule has this id.
const Broken = "an error"
