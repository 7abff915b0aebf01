package codex

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/jsonl"
)

// A goal is stored outside the rollout. The app-server log tells of it best. Without one,
// the rollout still has the calls of the goal tools, and newer ones say what started a turn.

// rolloutShowsGoals reports whether goals are taken from the rollout.
func (t *thread) rolloutShowsGoals() bool {
	return t.hasRollout && len(t.traffic.steps) == 0 && !t.version.before(firstAttributed)
}

// takeGoalResult takes the answer of a tool that made or changed the goal.
func (r *rollout) takeGoalResult(id, tool, output string) {
	var answer struct {
		Goal struct {
			Objective string `json:"objective"`
			Status    string `json:"status"`
		} `json:"goal"`
	}
	// A call that failed answers in prose.
	if r.inheriting || !r.rolloutShowsGoals() || jsonl.Raw(output).Decode(&answer) != nil {
		return
	}
	switch {
	case answer.Goal.Status != "active":
		r.tools.goal = ""
	case tool == "create_goal":
		r.tools.goal = id
		r.emit(events.Event{Kind: events.WorkScheduled, ID: id, Turn: r.open.name, Text: answer.Goal.Objective, Reason: appserver.ReasonGoal})
	}
}

// takeGoalUpdate lets go of a goal that the user has set, since it belongs to no turn.
func (r *rollout) takeGoalUpdate(p *payload) {
	if p.GoalTurn.Text() == "" {
		r.tools.goal = ""
	}
}

// goalBehind returns the goal that a task_started record says it works on, or "".
func (r *rollout) goalBehind(p *payload) string {
	var attribution struct {
		Trigger string `json:"turn_trigger"`
	}
	if r.tools.goal == "" || p.Attribution.Decode(&attribution) != nil || attribution.Trigger != "goal" {
		return ""
	}
	return r.tools.goal
}
