package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// turn sends a new prompt, and waits until the turn ends or the model holds it.
func (s *Session) turn(script mock.Script) error { return s.turnUntil(s.ctx, script) }

func (s *Session) turnUntil(held context.Context, script mock.Script) error {
	script.Prompt = s.nextPrompt()
	s.model.Play(script)
	id, err := s.client.Prompt(s.ctx, mock.PromptText(script.Prompt))
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		return s.client.Process().Errorf("refused a prompt: %q", refusal.Message)
	}
	if err != nil {
		return err
	}
	s.note("sends %s", script.Prompt)
	s.thread.Prompted(script.Prompt, id)
	s.running, s.live = inTurn, true
	seen := s.observed
	ending, err := s.wait(held)
	switch {
	case errors.Is(err, errHeld):
		return nil
	case err != nil:
		return err
	case !ending.OK:
		return s.client.Process().Errorf("failed a turn against the mock model: %q", ending.Problem)
	case !slices.ContainsFunc(s.model.Requests()[seen:], func(r mock.Request) bool { return r.Kind == mock.Turn }):
		return s.client.Process().Errorf("ended a turn without sending its prompt to the mock model")
	}
	return nil
}

func (s *Session) nextPrompt() string {
	s.prompts++
	return promptID(s.prompts)
}

func promptID(n int) string { return fmt.Sprint("p", n) }

// overflow reports a full context, so that the host compacts when it next calls the model.
func (s *Session) overflow(when string) error {
	err := s.turn(mock.Script{Overflow: true, Tool: when == "mid-turn"})
	s.unseen = s.unseen || when == "next-turn"
	return err
}

func (s *Session) compact() error { return s.compactUntil(s.ctx, mock.Script{}) }

func (s *Session) compactUntil(held context.Context, script mock.Script) error {
	s.model.Play(script)
	if err := s.client.Compact(s.ctx); err != nil {
		return err
	}
	s.running = inCompaction
	s.changed()
	seen := s.observed
	ending, err := s.wait(held)
	switch {
	case errors.Is(err, errHeld):
		return nil
	case err == nil && (!ending.OK || s.observed == seen):
		return &agent.Refusal{Message: cmp.Or(ending.Problem, "nothing to compact")}
	}
	return err
}

// errHeld ends a wait because the model is keeping the agent waiting.
var errHeld = errors.New("held by the model")

// begin starts a turn or a compaction that stays open until a later step ends it.
func (s *Session) begin(what string) error {
	held, hold := context.WithCancelCause(s.ctx)
	defer hold(nil)
	script := mock.Script{Hold: func() { hold(errHeld) }}
	if what == "compaction" {
		return s.compactUntil(held, script)
	}
	return s.turnUntil(held, script)
}

func (s *Session) steer() error {
	id := s.nextPrompt()
	if err := s.client.(agent.Editor).Steer(s.ctx, mock.PromptText(id)); err != nil {
		return err
	}
	s.note("sends %s", id)
	s.thread.Steered(id)
	s.changed()
	return nil
}

func (s *Session) finish() error {
	s.note("lets the model answer")
	s.model.Release()
	_, err := s.wait(s.ctx)
	return err
}

func (s *Session) interrupt() error {
	if err := s.client.Interrupt(s.ctx); err != nil {
		return err
	}
	s.note("stops it before the model answers")
	s.thread.Interrupted()
	_, err := s.wait(s.ctx)
	s.changed()
	return err
}

func (s *Session) wait(ctx context.Context) (agent.Ending, error) {
	ending, err := s.client.Wait(ctx)
	if err == nil {
		s.settle()
		s.thread.Ended(ending.OK, ending.Cursor)
	}
	return ending, err
}

// settle closes the account of what was running. A request that was still on its
// way comes from before whatever follows, so the model takes it for an aside.
func (s *Session) settle() {
	s.model.Play(mock.Script{})
	s.observe()
	s.running = idle
}

// observe gives the ledger the requests that it has not had.
func (s *Session) observe() {
	for _, r := range s.model.Requests()[s.observed:] {
		s.observed++
		switch r.Kind {
		case mock.Turn:
			s.unseen = false
			s.note("request %d holds %s", r.N, ledger.Describe(&r))
		case mock.Compaction:
			s.unseen = true
			s.note("request %d summarises %s", r.N, ledger.Describe(&r))
		}
		s.thread.Observe(&r)
		s.compareRequest(&r)
	}
}

// changed records that the live process changed the history outside a request.
func (s *Session) changed() { s.unseen, s.live, s.predicted = true, true, nil }

func (s *Session) undo(count int) error {
	var turns []string
	for _, turn := range s.thread.Turns[len(s.thread.Turns)-count:] {
		turns = append(turns, turn.ID)
	}
	err := s.client.Undo(s.ctx, turns)
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		s.thread.UndoRefused(brief(refusal.Message))
	}
	if err != nil {
		return err
	}
	if s.busy() {
		// The host has dropped what was running, so nothing that it still sends counts.
		s.model.Play(mock.Script{})
		if err := s.finish(); err != nil {
			return err
		}
	}
	s.note("takes back %s", ledger.List(s.thread.Undone(count)))
	s.changed()
	return s.view()
}

// view tells the ledger what the user now sees, if the host can say.
func (s *Session) view() error {
	editor, ok := s.client.(agent.Editor)
	if !ok {
		return nil
	}
	turns, err := editor.View(s.ctx)
	if err == nil {
		s.thread.Viewed(mock.PromptsIn(turns))
	}
	return err
}

// inject adds a message that is no prompt, so no rule follows it.
func (s *Session) inject(role string) error {
	s.note("adds a %s message outside any turn", role)
	s.changed()
	return s.client.(agent.Editor).Inject(s.ctx, role, "A note from a tool.")
}
