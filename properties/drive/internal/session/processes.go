package session

import (
	"errors"
	"strconv"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
)

// open starts a process on the target, and makes it the one that actions use.
func (s *Session) open(target agent.Target) error {
	predicted := s.predict(target)
	client, err := s.setup.Adapter.Open(s.ctx, s.Box, s.build.Bin, target)
	// Beside another process, a refusal is about the lock and not about the logs.
	if _, ok := errors.AsType[*agent.Refusal](err); ok && s.client == nil {
		s.compareRefusal(predicted)
	}
	if err != nil {
		return err
	}
	if target.Thread == "" || target.Fork {
		s.thread, s.other = ledger.Start(client.Thread(), s.setup.Host.Name, s.build.Version, s.emit), s.thread
	}
	if target.Fork {
		s.thread.Inherit(s.other)
	}
	s.processes++
	if target.Fork {
		s.note("process %d opens a copy of the thread", s.processes)
	} else if target.Thread != "" {
		s.note("process %d opens the thread", s.processes)
	}
	s.thread.Loaded(strconv.Itoa(s.processes))
	s.client, s.unseen, s.live, s.predicted = client, true, target.Fork, predicted
	return nil
}

// stop lets the process exit in its own time.
func (s *Session) stop() error {
	err := s.client.Process().Stop(s.ctx)
	s.thread.Exited(true, "")
	s.client = nil
	return err
}

// resume opens the thread again. A host that will not has lost it, which ends the run.
func (s *Session) resume() error {
	err := s.open(agent.Target{Thread: s.thread.ID})
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		s.thread.NotLoaded(refusal.Message)
	}
	return err
}

// between does something while no process has the thread, and then resumes it,
// even if the host refused that something.
func (s *Session) between(meanwhile func() error) error {
	if err := s.stop(); err != nil {
		return err
	}
	err := meanwhile()
	if _, refused := errors.AsType[*agent.Refusal](err); s.client != nil || err != nil && !refused {
		return err
	}
	if err := s.resume(); err != nil {
		return err
	}
	return err
}

func (s *Session) restart() error { return s.between(func() error { return nil }) }

func (s *Session) kill() error {
	if err := s.awaitWrites(); err != nil {
		return err
	}
	s.client.Process().Kill()
	s.settle()
	s.thread.Exited(false, "")
	s.client = nil
	return s.resume()
}

func (s *Session) fork() error {
	return s.between(func() error {
		if err := s.open(agent.Target{Thread: s.thread.ID, Fork: true}); err != nil || !s.setup.Host.LazyForks {
			return err
		}
		return s.plainTurn()
	})
}

func (s *Session) switchThread() error {
	return s.between(func() error {
		s.thread, s.other = s.other, s.thread
		return nil
	})
}

func (s *Session) upgrade() error {
	return s.between(func() error {
		s.build, s.upgraded = s.setup.Upgrade, true
		s.note("installs %s", s.build.Version)
		return nil
	})
}

func (s *Session) migrate() error {
	s.migrated = true
	return s.between(func() error { return s.setup.Adapter.(agent.Migrator).Migrate(s.ctx, s.Box, s.build.Bin) })
}

// resumeAt takes back turns by resuming at a cursor. That is only ever done with
// a new prompt, which is also what stores it.
func (s *Session) resumeAt(count int) error {
	cursor := s.cursorBefore(count)
	return s.between(func() error {
		err := s.open(agent.Target{Thread: s.thread.ID, Cursor: cursor})
		if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
			s.thread.Resumed(cursor, refusal.Message)
		}
		if err != nil {
			return err
		}
		s.thread.Resumed(cursor, "")
		s.note("takes back %s", ledger.List(s.thread.Undone(count)))
		return s.plainTurn()
	})
}

// intrude has a second process act on the thread while the first keeps it open.
func (s *Session) intrude(what string) error {
	if err := s.awaitWrites(); err != nil {
		return err
	}
	owner, process := s.client, s.thread.Process()
	err := s.open(agent.Target{Thread: s.thread.ID})
	if err != nil {
		return err
	}
	if what == "undo" {
		err = s.undo(1)
	} else {
		err = s.plainTurn()
	}
	if err := s.client.Process().Stop(s.ctx); err != nil {
		return err
	}
	s.thread.Exited(true, process)
	s.client = owner
	s.changed()
	return err
}
