package agent

import (
	"context"
	"errors"

	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Host is all that the driver knows about one agent program.
type Host struct {
	// Name is the one on the command line, and in the events of its logs.
	Name string
	// Brand, if set, is how the program names itself beside its version.
	Brand string
	// Traffic names the saved file of what was sent to and from its processes.
	Traffic string
	// Can is what it offers beyond the actions that every host has.
	Can []Ability
	// Unpromised is what it can be made to do, but makes no promise about. A search does that only when asked.
	Unpromised []Ability
	// LazyForks says that it stores a fork only with its first prompt.
	LazyForks bool
	// Adapter refuses settings that the host does not have.
	Adapter func(Settings) (Adapter, error)
}

// Ability is something that only some hosts can do.
type Ability int

// The abilities. The zero value is what every host can do.
const (
	_ Ability = iota
	// Undo is Client.Undo.
	Undo
	// Steer is Client.Steer at any moment of a turn, even with no tool call to come.
	Steer
	// Cursors are those of Ending and Target.
	Cursors
	// Share is a second process on a thread that is open.
	Share
	// Inject needs a Client that is an Editor.
	Inject
	// Migrate needs an Adapter that is a Migrator, and so on.
	Migrate
	Delegate
	RollOver
)

// Settings are the choices that a user has about how a host runs.
type Settings struct {
	// Storage is the history mode of new threads. Empty leaves it to the build.
	Storage string
	// RemoteCompaction has the model's API compact, as OpenAI's does.
	RemoteCompaction bool
	// Rollover gives the model notes and new context windows, in place of compaction.
	Rollover bool
}

// WithoutSettings is Host.Adapter for a host that has none.
func WithoutSettings(adapter Adapter) func(Settings) (Adapter, error) {
	return func(s Settings) (Adapter, error) {
		if s != (Settings{}) {
			return nil, errors.New("only codex has a choice of storage, of remote compaction and of rollover")
		}
		return adapter, nil
	}
}

// Editor is a Client that can do more to a thread than add turns at its end.
type Editor interface {
	// Inject adds a message to the history without a turn.
	Inject(ctx context.Context, role, text string) error
	// View returns the thread as a user interface would be given it.
	View(ctx context.Context) (string, error)
}

// Migrator is an Adapter whose host can rewrite its logs in a newer format.
type Migrator interface {
	Migrate(ctx context.Context, box *sandbox.Box, bin string) error
}

// Delegator is an Adapter whose host has subagents.
type Delegator interface {
	// Delegate returns the answers with which the model has a subagent do mock.Errand, and waits for it.
	Delegate() []mock.Move
}

// Roller is an Adapter whose host can start a new context window.
type Roller interface {
	// RollOver returns the answers with which the model writes a note, switches, and reads the note.
	RollOver() []mock.Move
}

// Ager is an Adapter whose host loads a log differently if it was written at the speed of a mock.
type Ager interface {
	// Age returns the log, at the same length, as if people and a real model had taken their time over it.
	Age(log []byte) []byte
}
