// Package stage sets up what an agent runs in: a sandbox that is configured for it, and a mock model.
package stage

import (
	"cmp"
	"errors"
	"time"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Stage is ready for an adapter to open threads in. It must be closed.
type Stage struct {
	Box   *sandbox.Box
	Model *mock.Model
	// LogFolder is where the host keeps its logs.
	LogFolder string
}

// Options are what differs between the stages of one adapter.
type Options struct {
	// Patience is how long the agent may take over one answer.
	Patience time.Duration
	// Project, if set, is the working folder of another stage, to be shared with it.
	Project string
	// KeepContext is that of agent.Config.
	KeepContext bool
}

// New starts the model and configures the host.
func New(adapter agent.Adapter, options Options) (s *Stage, err error) {
	s = &Stage{}
	if s.Model, err = mock.Start(adapter); err != nil {
		return nil, err
	}
	// As a proxy the mock refuses everything, which keeps a polite agent off the network.
	if s.Box, err = sandbox.New(s.Model.URL, options.Patience); err != nil {
		return nil, errors.Join(err, s.Model.Close())
	}
	s.Box.Project = cmp.Or(options.Project, s.Box.Project)
	if s.LogFolder, err = adapter.Prepare(s.Box, agent.Config{ModelURL: s.Model.URL, AccountURL: s.Model.AccountURL, KeepContext: options.KeepContext}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Logs reads the host's logs as they are now.
func (s *Stage) Logs() (sandbox.Files, error) { return sandbox.Logs(s.LogFolder) }

// Close ends the processes and removes the sandbox.
func (s *Stage) Close() error { return errors.Join(s.Box.Close(), s.Model.Close()) }
