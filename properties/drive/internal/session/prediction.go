package session

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// prediction is what `reentry restore` said just before a process opened the thread.
type prediction struct {
	// outcome is the list of prompts, or why there is none.
	outcome string
	// next is the first prompt that the logs could not know of.
	next string
}

const refused = "a refusal"

// predict returns nil for a new thread or a fork, which have no log yet.
func (s *Session) predict(target agent.Target) *prediction {
	if target.Thread == "" || target.Fork {
		return nil
	}
	p := &prediction{next: promptID(s.prompts + 1)}
	report, err := checker.Restore([]string{s.LogFolder}, checker.RestoreOptions{Thread: target.Thread, Version: s.build.Version, Cursor: target.Cursor})
	switch {
	case err != nil:
		p.outcome = "an error (" + err.Error() + ")"
	case len(report.Errors) > 0:
		p.outcome = "an error (" + report.Errors[0].String() + ")"
	case report.Threads[0].Verdict == checker.Unresolved:
		p.outcome = refused
	default:
		p.outcome = ledger.List(mock.PromptsIn(strings.Join(report.Threads[0].Prompts, "\n")))
	}
	return p
}

// compareRequest sets the prediction beside the first request after a load. A
// compaction shows nothing, since a host may send only part of the history for it.
func (s *Session) compareRequest(r *mock.Request) {
	p := s.predicted
	if p == nil || r.Kind == mock.Aside {
		return
	}
	if s.predicted = nil; r.Kind == mock.Turn {
		restored := slices.DeleteFunc(slices.Clone(r.Prompts), func(id string) bool { return id == p.next })
		s.thread.Compared(p.outcome, ledger.List(restored))
	}
}

func (s *Session) compareRefusal(p *prediction) {
	if p != nil {
		s.thread.Compared(p.outcome, refused)
	}
}
