package session

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/drive/internal/stage"
	"github.com/reentry/reentry/properties/drive/internal/trim"
)

// Trim is what one run of the trim command did.
type Trim struct {
	// Before and After are the logs.
	Before, After sandbox.Files
	Output        trim.Output
	// Rewrote says that it changed a log, and Altered that the model then gets something else.
	Rewrote, Altered bool
}

func (s *Session) trimmable() bool {
	return s.resting() && len(s.thread.Turns) > s.setup.Trim.Undoes
}

// owesTrim says that the run has yet to close with a trim of all that its steps built.
func (s *Session) owesTrim() bool {
	for _, step := range slices.Backward(s.Steps) {
		if step.Trim != nil {
			return false
		}
		if !step.Closing {
			break
		}
	}
	return s.allows("trim") && s.trimmable()
}

// owesSwitch says that the run has yet to close with the other thread, which may be built on the log that was trimmed.
func (s *Session) owesSwitch() bool {
	closedWithIt := slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Closing && step.Action == "switch" })
	return s.allows("trim") && s.allows("switch") && s.forked() && !closedWithIt
}

// errRuined says that a trim left no thread to go on in. That is a finding, and ends the run.
var errRuined = errors.New("the trim ruined the thread")

func (s *Session) trim() (err error) {
	if s.setup.Trim.Live {
		err = s.trimLive()
	} else {
		err = s.between(s.rewrite)
	}
	if errors.Is(err, errRuined) {
		s.client, err = nil, nil
	}
	return err
}

func (s *Session) trimLive() error {
	if err := s.awaitWrites(); err != nil {
		return err
	}
	open := s.thread
	if err := s.rewrite(); err != nil || s.thread == open {
		s.changed()
		return err
	}
	// A running process cannot go over to a new id.
	successor := s.thread
	s.thread = open
	return s.between(func() error {
		s.thread = successor
		return nil
	})
}

// rewrite runs the trim command, and has the ledger compare what a restart gives the model before and after.
func (s *Session) rewrite() (err error) {
	done := &Trim{}
	s.step().Trim = done
	if done.Before, err = s.agedLogs(); err != nil {
		return err
	}
	unpaired := s.unpairedCalls(s.thread.ID)
	file := done.Before.Threads()[s.thread.ID]
	if file == "" {
		return &agent.Refusal{Message: "the host has stored no log of the thread"}
	}
	done.Output, err = s.setup.Trim.Run(s.ctx, trim.Job{
		Box: s.Box, File: filepath.Join(s.LogFolder, file), Thread: s.thread.ID,
		Agent: s.build.Bin, Host: s.setup.Host.Name, Patience: s.setup.Patience,
	})
	var unread error
	done.After, unread = s.Logs()
	if err := errors.Join(err, unread); err != nil {
		return err
	}
	done.Rewrote = !done.Before.Equal(done.After)
	if !done.Rewrote && s.setup.Trim.Undoes == 0 {
		s.note("changes no log")
		return nil
	}
	successor, err := trim.Successor(s.thread.ID, done.Before, done.After, done.Output)
	if err != nil {
		return err
	}
	if done.After.Threads()[successor] == "" {
		s.note("leaves no log of the thread")
		s.thread.Vanished()
		return errRuined
	}
	if err := s.compare(done, successor, unpaired); err != nil {
		return err
	}
	if successor != s.thread.ID {
		s.note("writes it under a new id")
		parent := s.thread
		s.thread = ledger.Start(successor, s.setup.Host.Name, s.build.Version, s.emit)
		s.thread.Inherit(parent)
	}
	return nil
}

// compare resumes copies of the logs, since a prompt in the thread itself would change what is trimmed.
func (s *Session) compare(done *Trim, successor string, unpairedBefore []string) error {
	loader := stage.Loader{Adapter: s.setup.Adapter, Bin: s.build.Bin, Options: stage.Options{Patience: s.setup.Patience, Project: s.Box.Project}}
	var before stage.Loaded
	var failure error
	var loading sync.WaitGroup
	loading.Go(func() { before, failure = loader.Load(s.ctx, done.Before.Thread(s.thread.ID), "") })
	after, err := loader.Load(s.ctx, done.After.Thread(successor), "")
	loading.Wait()
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	if before.Refusal != "" {
		return &agent.Refusal{Message: "the thread did not load even before the trim: " + before.Refusal}
	}
	before.Unpaired, after.Unpaired = unpairedBefore, s.unpairedCalls(successor)
	changes := s.thread.Rewritten(before, after, s.setup.Trim.Undoes)
	done.Altered = len(changes) > 0
	s.note("%s", cmp.Or(strings.Join(changes, "; "), "changes the logs, but not what the model gets"))
	if after.Refusal != "" {
		return errRuined
	}
	return nil
}

// unpairedCalls returns those of which the logs hold one half. No request shows that if the host drops the other.
func (s *Session) unpairedCalls(thread string) (calls []string) {
	logs, err := s.Logs()
	if err != nil {
		return nil
	}
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(logs)) {
		paths = append(paths, filepath.Join(s.LogFolder, name))
	}
	for event, err := range checker.ReadLogs(paths, checker.ReadOptions{Thread: thread}) {
		// What cannot be read is left to the real agent to judge.
		if err == nil && event.Kind == events.ToolUnpaired {
			calls = append(calls, event.Call)
		}
	}
	return calls
}

// idleFor is how long ago a stopped agent is made to have written. Tools leave a session alone that looks active.
const idleFor = time.Hour

// agedLogs returns the logs, after making the thread's own look as old as a real one.
func (s *Session) agedLogs() (sandbox.Files, error) {
	logs, err := s.Logs()
	name := logs.Threads()[s.thread.ID]
	if err != nil || name == "" {
		return logs, err
	}
	path := filepath.Join(s.LogFolder, name)
	if ager, cares := s.setup.Adapter.(agent.Ager); cares {
		logs[name] = ager.Age(logs[name])
		err = overwrite(path, logs[name])
	}
	if err == nil && !s.setup.Trim.Live {
		err = os.Chtimes(path, time.Time{}, time.Now().Add(-idleFor))
	}
	return logs, err
}

// overwrite never shortens the file, since a live process may be about to append to it.
func overwrite(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
