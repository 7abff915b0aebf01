package session

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Actions lists them all. A replay file names them, so none may change its name or its meaning.
var Actions = slices.Concat(turnActions, shapingActions, historyActions, processActions)

var turnActions = []Action{
	{Name: "prompt", weight: 6, trimWeight: 2, enabled: when((*Session).idle), take: plain((*Session).plainTurn)},
	{
		Name: "begin", Arg: "what", Choices: []string{"turn", "compaction"}, Needs: []string{"finish"},
		weight: 1.5, enabled: (*Session).canBegin, take: (*Session).begin, simpler: instead("prompt"),
		intent: byChoice(map[string][]string{"compaction": {"compact"}}),
	},
	{
		Name: "steer", Needs: []string{"begin", "finish"}, Ability: agent.Steer,
		weight: 4, enabled: when((*Session).inTurn), take: plain((*Session).steer), intent: means("steer"),
	},
	{Name: "finish", Needs: []string{"begin"}, weight: 4, enabled: when((*Session).busy), take: plain((*Session).finish)},
	{
		Name: "interrupt", Needs: []string{"begin"}, fault: true,
		weight: 2, enabled: when((*Session).busy), take: plain((*Session).interrupt), simpler: instead("finish"), intent: means("interrupt"),
	},
}

var shapingActions = []Action{
	shaping(Action{Name: "tool", take: plain((*Session).callTool)}),
	shaping(Action{
		Name: "long", Arg: "what", Choices: []string{"result", "reply", "prompt"},
		weight: 0.75, take: (*Session).long, simpler: instead("prompt", "tool"),
	}),
	shaping(Action{Name: "parallel-tools", take: plain((*Session).callInParallel), simpler: instead("prompt", "tool")}),
	shaping(Action{Name: "failed-tool", take: plain((*Session).callInVain), simpler: instead("prompt", "tool")}),
	shaping(Action{Name: "reasoning", take: plain((*Session).reason), simpler: instead("prompt", "tool")}),
	shaping(Action{Name: "api-error", Arg: "then", Choices: []string{"retried", "fatal"}, take: (*Session).failRequest}),
	shaping(Action{Name: "repeat", enabled: when((*Session).canRepeat), take: plain((*Session).repeat)}),
	shaping(Action{Name: "parts", take: plain((*Session).sendParts)}),
	shaping(Action{Name: "image", Arg: "in", Choices: []string{"prompt", "result"}, take: (*Session).sendImage}),
	shaping(Action{Name: "subagent", Ability: agent.Delegate, take: plain((*Session).delegate), simpler: instead("prompt", "tool")}),
	shaping(Action{
		Name: "queue", Arg: "for", Choices: []string{"next-turn", "this-turn"}, take: (*Session).queue,
		intent: byChoice(map[string][]string{"this-turn": {"steer"}}),
	}),
}

// counts are the numbers of turns that one action can take back.
var counts = []string{"1", "2", "3"}

var historyActions = []Action{
	{
		Name: "rollover", Ability: agent.RollOver, Given: Rollover,
		weight: 2.5, enabled: when((*Session).idle), take: plain((*Session).rollOver), simpler: instead("prompt"), intent: means("rollover"),
	},
	{Name: "compact", weight: 1.5, enabled: when((*Session).canCompact), take: plain((*Session).compact), intent: means("compact")},
	{
		Name: "auto-compact", Arg: "when", Choices: []string{"next-turn", "mid-turn"},
		weight: 1, enabled: when((*Session).canOverflow), take: (*Session).overflow, simpler: instead("prompt", "compact"), intent: means("compact"),
	},
	{
		Name: "undo", Arg: "turns", Choices: counts, Ability: agent.Undo,
		weight: 4, trimWeight: 3,
		enabled: counted((*Session).canUndo), take: counted((*Session).undo), simpler: oneLess("undo"), intent: means("undo"),
	},
	{
		Name: "resume-at", Arg: "back", Choices: counts, Ability: agent.Cursors,
		weight: 2, trimWeight: 6,
		enabled: counted((*Session).canResumeAt), take: counted((*Session).resumeAt), simpler: oneLess("resume-at"), intent: means("resume-at"),
	},
	{
		Name: "inject", Arg: "role", Choices: []string{"user", "developer"}, Ability: agent.Inject,
		weight: 0.5, enabled: when((*Session).resting), take: (*Session).inject, intent: means("inject"),
	},
}

var processActions = []Action{
	{
		Name:   "fork",
		weight: 0.5, trimWeight: 1.5, enabled: when((*Session).resting), take: plain((*Session).fork), simpler: instead("restart", "prompt"), intent: means("fork"),
	},
	{
		Name: "switch", Needs: []string{"fork"},
		weight: 0.5, trimWeight: 3, enabled: when((*Session).forked), take: plain((*Session).switchThread), simpler: instead("restart"), intent: means("switch"),
	},
	{Name: "restart", weight: 0.7, enabled: when((*Session).resting), take: plain((*Session).restart)},
	{Name: "kill", fault: true, weight: 0.7, enabled: when((*Session).stored), take: plain((*Session).kill), simpler: instead("restart"), intent: means("kill")},
	{
		Name: "second-process", Arg: "does", Choices: []string{"prompt", "undo"}, Ability: agent.Share, fault: true,
		weight: 0.3, enabled: (*Session).canIntrude, take: (*Session).intrude, simpler: instead("prompt", "compact"),
		intent: byChoice(map[string][]string{"prompt": {"second-process"}, "undo": {"second-process", "undo"}}),
	},
	// Every run closes with those below, when it has the most to lose.
	{
		Name: "upgrade", Given: SecondBuild,
		weight: 0.3, enabled: when((*Session).upgradable), take: plain((*Session).upgrade), simpler: instead("restart"), intent: means("upgrade"),
	},
	{
		Name: "migrate", Needs: []string{"upgrade"}, Ability: agent.Migrate, Given: SecondBuild,
		weight: 4, enabled: when((*Session).migratable), take: plain((*Session).migrate), simpler: instead("restart"), intent: means("migrate"),
	},
	{Name: "trim", Given: Trimmer, weight: 1.5, enabled: when((*Session).trimmable), take: plain((*Session).trim), intent: means("trim")},
}

// shaping fills in what the actions share that add one turn of a certain shape.
func shaping(a Action) Action {
	a.weight = cmp.Or(a.weight, 0.25)
	a.trimWeight = 5 * a.weight
	if a.enabled == nil {
		a.enabled = when((*Session).idle)
	}
	if a.simpler == nil {
		a.simpler = instead("prompt")
	}
	return a
}

func when(enabled func(*Session) bool) func(*Session, string) bool {
	return func(s *Session, _ string) bool { return enabled(s) }
}

func plain(take func(*Session) error) func(*Session, string) error {
	return func(s *Session, _ string) error { return take(s) }
}

func counted[T any](use func(*Session, int) T) func(*Session, string) T {
	return func(s *Session, choice string) T { return use(s, slices.Index(counts, choice)+1) }
}

func instead(names ...string) func(string) []explore.Action {
	return func(string) (steps []explore.Action) {
		for _, name := range names {
			steps = append(steps, explore.Action{Name: name})
		}
		return steps
	}
}

func oneLess(name string) func(string) []explore.Action {
	return func(choice string) []explore.Action {
		if at := slices.Index(counts, choice); at > 0 {
			return []explore.Action{{Name: name, Args: []string{counts[at-1]}}}
		}
		return nil
	}
}

func means(intent string) func(string) []string {
	return func(string) []string { return []string{intent} }
}

func byChoice(intents map[string][]string) func(string) []string {
	return func(choice string) []string { return intents[choice] }
}
