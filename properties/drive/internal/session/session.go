// Package session is one run of a real agent: a sandbox, a mock model and the
// actions that a user can take, whatever the host.
package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Build is one release of a host.
type Build struct{ Bin, Version string }

// Setup is what all runs of a search share.
type Setup struct {
	// Name is that of the host.
	Name  string
	Host  agent.Host
	Build Build
	// Foreign has the words by which the other hosts name themselves beside their version.
	Foreign []string
	// Upgrade is the build to switch to, if any.
	Upgrade Build
	// Actions names those that a run may take.
	Actions []string
	// LazyForks says that the host stores a fork only with its first prompt.
	LazyForks bool
	// Patience is how long the agent may take over one answer.
	Patience time.Duration
}

// Step is an action that was taken, and what came of it.
type Step struct {
	checker.Step
	Taken explore.Action
	// Closing marks a step that the session added, to see what the others left behind.
	Closing bool
	// Refusal is why the host would not take it, if it would not.
	Refusal string
}

// Session is one run.
type Session struct {
	// Steps are all that were taken so far.
	Steps []Step

	ctx   context.Context
	setup *Setup
	build Build
	box   *sandbox.Box
	model *mock.Model
	logs  string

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
		return s.box.Last().Errorf("will not start a thread: %q", refusal.Message)
	}
	return err
}

func prepare(ctx context.Context, setup *Setup) (s *Session, err error) {
	s = &Session{ctx: ctx, setup: setup, build: setup.Build}
	if s.model, err = mock.Start(); err != nil {
		return nil, err
	}
	// As a proxy the mock refuses everything, which keeps a polite agent off the network.
	if s.box, err = sandbox.New(s.model.URL, setup.Patience); err != nil {
		return nil, errors.Join(err, s.model.Close())
	}
	if s.logs, err = setup.Host.Prepare(s.box, s.model.URL); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Evidence is what a run leaves for a bug report.
type Evidence struct {
	// Logs are the host's own files, by their paths in its log folder.
	Logs            map[string][]byte
	Requests        []mock.Request
	Journal, Stderr []byte
}

// Evidence ends the processes and collects what they did.
func (s *Session) Evidence() (Evidence, error) {
	s.box.KillAll()
	logs, err := sandbox.Logs(s.logs)
	return Evidence{Logs: logs, Requests: s.model.Requests(), Journal: s.box.Journal(), Stderr: s.box.Stderr()}, err
}

// Close ends the processes and removes the sandbox.
func (s *Session) Close() error { return errors.Join(s.box.Close(), s.model.Close()) }

func (s *Session) emit(e events.Event) { s.pending = append(s.pending, e) }

// note adds to what the current step says about itself.
func (s *Session) note(format string, args ...any) {
	step := &s.Steps[len(s.Steps)-1]
	step.Notes = append(step.Notes, fmt.Sprintf(format, args...))
}
