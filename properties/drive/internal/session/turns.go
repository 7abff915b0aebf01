package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/ledger"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// holding says how long a step waits for what it started. With no hold, it waits for the end.
type holding struct {
	// ctx ends with errHeld once the model has called hold.
	ctx  context.Context
	hold func()
}

// errHeld ends a wait because the model is keeping the agent waiting.
var errHeld = errors.New("held by the model")

// hold starts something that the model keeps waiting.
func (s *Session) hold(start func(holding) error) error {
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	return start(holding{ctx, func() { cancel(errHeld) }})
}

// turn sends a new prompt, and waits until the turn ends.
func (s *Session) turn(plan turnPlan) error { return s.turnUntil(holding{ctx: s.ctx}, plan) }

func (s *Session) turnUntil(h holding, plan turnPlan) error {
	if err := plan.files.Write(s.Box.Project); err != nil {
		return err
	}
	id := s.nextPrompt()
	prompt := agent.Text(mock.PromptText(id))
	if plan.prompt != nil {
		prompt = plan.prompt(prompt.Parts[0])
	}
	mark := mock.PromptsIn(prompt.Parts[0])[0]
	if s.predicted != nil {
		s.predicted.next = mock.PromptText(mark)
	}
	s.Model.Play(mock.Script{Prompt: prompt.Parts[0], Moves: plan.moves, Hold: h.hold})
	turn, err := s.client.Prompt(s.ctx, prompt)
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		return s.client.Process().Errorf("refused a prompt: %q", refusal.Message)
	}
	if err != nil {
		return err
	}
	if mark == id {
		s.note("sends %s", id)
	} else {
		s.note("sends %s, with the text of %s", id, mark)
	}
	s.thread.Prompted(id, strings.Join(prompt.Parts, "\n"), turn)
	s.running, s.live = inTurn, true
	seen := s.observed
	ending, err := s.wait(h.ctx)
	switch {
	case errors.Is(err, errHeld):
		return nil
	case err != nil:
		return err
	case !ending.OK && !plan.fails:
		return s.client.Process().Errorf("failed a turn against the mock model: %q", ending.Problem)
	case !slices.ContainsFunc(s.Model.Requests()[seen:], func(r mock.Request) bool { return r.Kind == mock.Turn }):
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
	plan := turnPlan{moves: []mock.Move{{Overflow: true}}}
	if when == "mid-turn" {
		plan = s.reading(plan.moves[0], 0)
	}
	err := s.turn(plan)
	s.unseen = s.unseen || when == "next-turn"
	return err
}

func (s *Session) compact() error { return s.compactUntil(holding{ctx: s.ctx}) }

func (s *Session) compactUntil(h holding) error {
	s.Model.Play(mock.Script{Hold: h.hold})
	if err := s.client.Compact(s.ctx); err != nil {
		return err
	}
	s.running = inCompaction
	s.changed()
	seen := s.observed
	ending, err := s.wait(h.ctx)
	switch {
	case errors.Is(err, errHeld):
		return nil
	case err == nil && (!ending.OK || s.observed == seen):
		return &agent.Refusal{Message: cmp.Or(ending.Problem, "nothing to compact")}
	}
	return err
}

// begin starts a turn or a compaction that stays open until a later step ends it.
func (s *Session) begin(what string) error {
	if what == "compaction" {
		return s.hold(s.compactUntil)
	}
	return s.hold(func(h holding) error { return s.turnUntil(h, turnPlan{}) })
}

func (s *Session) steer() error {
	id := s.nextPrompt()
	if err := s.client.Steer(s.ctx, mock.PromptText(id)); err != nil {
		return err
	}
	s.note("sends %s", id)
	s.thread.Steered(id)
	s.changed()
	return nil
}

func (s *Session) finish() error {
	s.note("lets the model answer")
	s.Model.Release()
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
	s.Model.Play(mock.Script{})
	s.observe()
	s.running = idle
}

// observe gives the ledger the requests that it has not had.
func (s *Session) observe() {
	for _, r := range s.Model.Requests()[s.observed:] {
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
		s.Model.Play(mock.Script{})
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
	return s.client.(agent.Editor).Inject(s.ctx, role, mock.Note)
}
