package codex

import (
	"cmp"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// goal follows the goal of a thread, which is stored outside the rollout. The traffic tells of it
// best. Without that, the rollout still has the calls of the goal tools, and newer ones say what started a turn.
type goal struct {
	out *output
	// followed is true if the goal is taken from the rollout.
	followed bool
	// call is the one that made the active goal.
	call string
}

// answer takes the output of a tool that made or changed the goal.
func (g *goal) answer(result *events.Event, creates bool, output string) {
	goal, found := format.GoalIn(output)
	switch {
	case !found || !g.followed || g.out.inheriting:
	case goal.Status != "active":
		g.call = ""
	case creates:
		g.call = result.ID
		g.out.emit(events.Event{Kind: events.WorkScheduled, ID: g.call, Turn: result.Turn, Text: goal.Objective, Reason: appserver.ReasonGoal})
	}
}

// update lets go of a goal that the user has set, since it belongs to no turn.
func (g *goal) update(p *format.Payload) {
	if p.GoalTurn.Text() == "" {
		g.call = ""
	}
}

// behind returns the goal that a TurnStarted record says it works on, or "".
func (g *goal) behind(p *format.Payload) string {
	if g.call == "" || p.Trigger() != "goal" {
		return ""
	}
	return g.call
}

// subagents follows the work that a thread hands to other agents. Each of those is a
// thread of its own, which no undo of this one reaches.
type subagents struct {
	out *output
	// work has, for each agent, the call that last gave it work.
	work map[string]string
}

// task takes the result of a call that gives work to the agent that its output names, or else its arguments.
func (s *subagents) task(result *events.Event, answered, asked string) {
	if agent := cmp.Or(answered, asked); agent != "" && result.OK && !s.out.inheriting {
		s.work[agent] = result.ID
		s.out.emit(events.Event{Kind: events.WorkDelegated, ID: result.ID, Turn: result.Turn, Name: agent})
	}
}

// hear takes a sign that an agent has been at work. The name may be empty, or that of this thread's parent.
func (s *subagents) hear(agent, sign string) {
	if call := s.work[agent]; call != "" {
		s.out.emit(events.Event{Kind: events.WorkReturned, ID: call, Name: agent, Detail: sign})
	}
}
