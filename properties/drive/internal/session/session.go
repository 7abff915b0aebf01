// Package session is one run of a real agent: a sandbox, a mock model and the
// actions that a user can take, whatever the host.
package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/drive/internal/stage"
	"github.com/reentry/reentry/properties/drive/internal/trim"
)

// Build is one release of a host.
type Build struct{ Bin, Version string }

// Setup is what all runs of a search share.
type Setup struct {
	Host    agent.Host
	Adapter agent.Adapter
	Build   Build
	// Upgrade is the build to switch to, if any.
	Upgrade Build
	// Trim is the user's trimmer, if any.
	Trim *trim.Tool
	// Actions names those that a run may take.
	Actions []string
	// Patience is how long the agent may take over one answer.
	Patience time.Duration
}

// Session is one run.
type Session struct {
	// Steps are all that were taken so far.
	Steps []Step

	ctx   context.Context
	setup *Setup
	build Build
	*stage.Stage

	// client is nil once the host has refused to open the thread again.
	client agent.Client
	thread *ledger.Thread
	// other is the thread that was left last, for a fork or a switch.
	other *ledger.Thread
	// running is what the model is keeping waiting, if anything.
	running            activity
	upgraded, migrated bool

	prompts, processes int
	// observed counts the requests that the ledger has been given.
	observed int
	// unseen says that the history may have changed since the model last got it,
	// and live that the process has changed it since reading it from storage.
	unseen, live bool
	// predicted is what the next request should hold, if nothing was done since the load.
	predicted *prediction
	// pending are the events of the step in progress.
	pending []events.Event
}

type activity int

const (
	idle activity = iota
	inTurn
	inCompaction
)

// Start opens a new thread in a new sandbox. Whatever the session waits for ends with ctx.
func Start(ctx context.Context, setup *Setup) (*Session, error) {
	s, err := prepare(ctx, setup)
	if err != nil {
		return nil, err
	}
	if err := s.create(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) create() error {
	err := s.open(agent.Target{})
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		return s.Box.Last().Errorf("will not start a thread: %q", refusal.Message)
	}
	return err
}

func prepare(ctx context.Context, setup *Setup) (*Session, error) {
	st, err := stage.New(setup.Adapter, stage.Options{Patience: setup.Patience})
	return &Session{ctx: ctx, setup: setup, build: setup.Build, Stage: st}, err
}

// Evidence is what a run leaves for a bug report.
type Evidence struct {
	// Logs are the host's own files, by their paths in its log folder.
	Logs            sandbox.Files
	Requests        []mock.Request
	Journal, Stderr []byte
}

// Evidence ends the processes and collects what they did.
func (s *Session) Evidence() (Evidence, error) {
	s.Box.KillAll()
	logs, err := s.Logs()
	return Evidence{Logs: logs, Requests: s.Model.Requests(), Journal: s.Box.Journal(), Stderr: s.Box.Stderr()}, err
}

func (s *Session) emit(e events.Event) { s.pending = append(s.pending, e) }

// note adds to what the current step says about itself.
func (s *Session) note(format string, args ...any) {
	step := s.step()
	step.Notes = append(step.Notes, fmt.Sprintf(format, args...))
}
