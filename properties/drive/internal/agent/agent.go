// Package agent is the contract between the driver and the adapter of one host.
// An adapter only carries out what a user does; it judges nothing.
package agent

import (
	"context"

	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Host is one agent program.
type Host interface {
	// Prepare configures the host inside box to use the mock model at modelURL. It
	// returns the folder in which the host will keep its logs.
	Prepare(box *sandbox.Box, modelURL string) (logs string, err error)
	// Open starts a process of bin on a thread.
	Open(ctx context.Context, box *sandbox.Box, bin string, target Target) (Client, error)
}

// Migrator is a Host that can rewrite its logs in a newer format.
type Migrator interface {
	Migrate(ctx context.Context, box *sandbox.Box, bin string) error
}

// Target says which thread to open. The zero value starts a new one.
type Target struct {
	Thread string
	// Cursor, if set, drops what came after it.
	Cursor string
	// Fork opens a copy of the thread.
	Fork bool
}

// Client is one process with one thread open.
type Client interface {
	Thread() string
	// Prompt starts a turn, and returns its id.
	Prompt(ctx context.Context, text string) (turn string, err error)
	// Compact starts a manual compaction, which ends like a turn.
	Compact(ctx context.Context) error
	// Wait waits for the end of the running turn. It can be called again after ctx ends.
	Wait(ctx context.Context) (Ending, error)
	// Interrupt asks for the running turn to end.
	Interrupt(ctx context.Context) error
	// Undo removes the last turns that hold a prompt, which are given oldest first.
	Undo(ctx context.Context, turns []string) error
	Process() *sandbox.Process
}

// Editor is a Client that can do more to a thread than add turns at its end.
type Editor interface {
	// Steer adds a prompt to the running turn.
	Steer(ctx context.Context, text string) error
	// Inject adds a message to the history without a turn.
	Inject(ctx context.Context, role, text string) error
	// View returns the thread as a user interface would be given it.
	View(ctx context.Context) (string, error)
}

// Ending is how a turn ended.
type Ending struct {
	OK bool
	// Problem is what the host said went wrong, if anything.
	Problem string
	// Cursor, if the host gave one, resumes the thread after this turn.
	Cursor string
}

// Refusal is the host's orderly "no" to a request. Any other error ends the run.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }
