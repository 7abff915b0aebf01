package codex

import (
	"cmp"

	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
)

// Codex writes user input twice: as a history item, and then as an event. Context and
// injected messages are items with no event.

// confirm takes the event that marks user input.
func (r *rollout) confirm(content jsonl.Raw) {
	held := r.held
	if held != nil && (held.author == byUser || held.author == byAnyone || held.print == wire.PrintOf(wire.Text(content))) {
		r.takePrompt()
		return
	}
	r.settle()
	r.store.CountTurn()
	if r.open.index != 0 && !r.turnHasPrompt() {
		r.prompts.At(r.addPrompt(prompt{turn: r.open.index})).unsent = true
	}
}

// settle decides about the message in front of the current record, if no event has.
func (r *rollout) settle() {
	r.settleReply()
	held := r.held
	if held == nil {
		return
	}
	inTurn := r.open.index != 0
	switch {
	// The event may be torn off, or not written yet.
	case held.author == byUser && inTurn, held.author == byAnyone && (!r.hasEvents || inTurn && !r.turnHasPrompt()):
		r.takePrompt()
	case held.author == byHost, held.author == byAnyoneTagged && (inTurn || !r.hasEvents):
	default:
		r.compactions.injected[held.print] = true
		r.live = r.store.Append(r.live, loader.Message)
		r.store.Add(loader.Message)
	}
	r.held = nil
}

func (r *rollout) takePrompt() {
	held := r.held
	r.held = nil
	r.from(r.heldAt, func() {
		// Older files have no task_started, and a torn line can swallow one.
		name := cmp.Or(held.turn, r.contextTurn)
		if !r.store.HasTurns() || r.open.index == 0 || name != "" && name != r.open.name && name == r.contextTurn {
			r.beginTurn(name, "")
		}
		r.catchUpToInput(held.print)
		r.store.Add(r.recordPrompt(held.text, held.print))
	})
}

func (t *thread) turnHasPrompt() bool { return t.turns.At(t.open.index).lastPrompt != 0 }
