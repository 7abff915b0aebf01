package machine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reentry/reentry/spec/source"
)

// Counterexample is a run that ends in a violation.
type Counterexample struct {
	Violation
	// Run starts with the step of Start.
	Run []Step
	// Loop counts the last steps of Run that repeat for ever, which only those of a `leads to` rule do.
	Loop int
}

// Extend takes an enabled move at the end of a run. An error is an *Error.
func (m *Machine) Extend(run []Step, move Move) ([]Step, error) {
	step, err := m.Apply(run[len(run)-1].State, move)
	if err != nil {
		return run, &Error{Moves: append(Moves(run), move), Err: err}
	}
	return append(run, step), nil
}

// Moves returns the moves of a run.
func Moves(run []Step) []Move {
	var moves []Move
	for _, step := range run[1:] {
		moves = append(moves, step.Move)
	}
	return moves
}

// Error is an expression that failed, with the moves that led there.
type Error struct {
	// Moves ends with the move that failed, if one did.
	Moves []Move
	Err   error
}

func (e *Error) Error() string {
	if len(e.Moves) == 0 {
		return e.Err.Error() + "\nin the initial state"
	}
	var text strings.Builder
	text.WriteString(e.Err.Error() + "\nreached by these steps:")
	for i, move := range e.Moves {
		fmt.Fprintf(&text, "\n%5d. %s", i+1, move)
	}
	return text.String()
}

func (e *Error) Unwrap() error { return e.Err }

// Shown returns an error from the machine as a report may show it. With Redact it leaves out the cause, which may quote a variable.
func (m *Machine) Shown(err error) error {
	failed, ran := errors.AsType[*Error](err)
	cause, placed := errors.AsType[*source.Error](err)
	if m.Redact && ran && placed {
		return &Error{Moves: failed.Moves, Err: cause.Errorf("the cause may quote a variable, so --redact leaves it out")}
	}
	return err
}
