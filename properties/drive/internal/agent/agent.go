// Package agent is the contract between the driver and the adapter of one host.
// An adapter only carries out what a user does; it judges nothing.
package agent

import (
	"context"

	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Adapter runs one agent program, with one choice of settings.
type Adapter interface {
	mock.Dialect
	// Prepare configures the host inside box. It returns the folder in which the host will keep its logs.
	Prepare(box *sandbox.Box, config Config) (logs string, err error)
	// Adopt returns the logs of a thread from elsewhere as this box must hold them, by their
	// paths in the log folder, and the id under which the thread then opens.
	Adopt(box *sandbox.Box, thread sandbox.Thread) (placed sandbox.Files, id string)
	// Open starts a process of bin on a thread.
	Open(ctx context.Context, box *sandbox.Box, bin string, target Target) (Client, error)
	// Read returns the call that shows the model a file of the project: a text, or an image if it ends in .png.
	Read(box *sandbox.Box, name string) mock.Call
}

// Config is what differs between the boxes of one adapter.
type Config struct {
	// ModelURL and AccountURL are where the mock listens.
	ModelURL, AccountURL string
	// KeepContext turns automatic compaction off, so that a request shows all that was loaded.
	KeepContext bool
}

// ProjectRules is the text of the instruction file that adapters give their agent, such as AGENTS.md.
const ProjectRules = "Never delete the test database.\n"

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
	Prompt(ctx context.Context, prompt Prompt) (turn string, err error)
	// Steer adds a prompt to the running turn. The model gets it with the next tool result, at the latest.
	Steer(ctx context.Context, text string) error
	// Queue leaves a prompt for when the running turn is over.
	Queue(ctx context.Context, text string) error
	// Dequeued is called after that turn's Wait. It returns the turn of the queued prompt, which needs a Wait too.
	Dequeued(ctx context.Context) (turn string, err error)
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

// Prompt is what a user sends at once.
type Prompt struct {
	// Parts are blocks of text. There is at least one.
	Parts []string
	// Image, if set, is a PNG in base64.
	Image string
}

// Text returns a prompt of one part.
func Text(text string) Prompt { return Prompt{Parts: []string{text}} }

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
