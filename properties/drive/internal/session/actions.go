package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/internal/explore"
)

// action is one thing that a user, or fate, can do to a thread.
type action struct {
	name string
	// arg names its argument, if it has one, and choices lists the values of that.
	arg     string
	choices []string
	fault   bool
	// weight is how likely it is beside the others that are enabled.
	weight float64
	// enabled and take get "" as the choice of an action that has no argument.
	enabled func(s *Session, choice string) bool
	take    func(s *Session, choice string) error
}

// counts are the numbers of turns that one action can take back.
var counts = []string{"1", "2", "3"}

var actions = []action{
	{name: "prompt", weight: 6, enabled: when((*Session).idle), take: turn(mock.Script{})},
	{name: "tool", weight: 0.5, enabled: when((*Session).idle), take: turn(mock.Script{Tool: true})},
	{
		name: "begin", arg: "what", choices: []string{"turn", "compaction"},
		weight: 1.5, enabled: (*Session).canBegin, take: (*Session).begin,
	},
	{name: "steer", weight: 4, enabled: when((*Session).inTurn), take: plain((*Session).steer)},
	{name: "finish", weight: 4, enabled: when((*Session).busy), take: plain((*Session).finish)},
	{name: "interrupt", weight: 2, fault: true, enabled: when((*Session).busy), take: plain((*Session).interrupt)},
	{name: "compact", weight: 1.5, enabled: when((*Session).resting), take: plain((*Session).compact)},
	{
		name: "auto-compact", arg: "when", choices: []string{"next-turn", "mid-turn"},
		weight: 1, enabled: when((*Session).idle), take: (*Session).overflow,
	},
	{
		name: "undo", arg: "turns", choices: counts,
		weight: 4, enabled: counted((*Session).canUndo), take: counted((*Session).undo),
	},
	{
		name: "resume-at", arg: "back", choices: counts,
		weight: 2, enabled: counted((*Session).canResumeAt), take: counted((*Session).resumeAt),
	},
	{
		name: "inject", arg: "role", choices: []string{"user", "developer"},
		weight: 0.5, enabled: when((*Session).resting), take: (*Session).inject,
	},
	{name: "fork", weight: 0.5, enabled: when((*Session).resting), take: plain((*Session).fork)},
	{name: "switch", weight: 0.5, enabled: when((*Session).forked), take: plain((*Session).switchThread)},
	{name: "restart", weight: 0.7, enabled: when((*Session).resting), take: plain((*Session).restart)},
	{name: "kill", weight: 0.7, fault: true, enabled: when((*Session).stored), take: plain((*Session).kill)},
	{
		name: "second-process", arg: "does", choices: []string{"prompt", "undo"},
		weight: 0.3, fault: true, enabled: (*Session).canIntrude, take: (*Session).intrude,
	},
	// Every run closes with these two, when it has the most to lose.
	{name: "upgrade", weight: 0.3, enabled: when((*Session).upgradable), take: plain((*Session).upgrade)},
	{name: "migrate", weight: 4, enabled: when((*Session).migratable), take: plain((*Session).migrate)},
}

// Weights says how likely each action is.
func Weights() map[string]float64 {
	weights := map[string]float64{}
	for _, a := range actions {
		weights[a.name] = a.weight
	}
	return weights
}

// Enabled lists the actions that can be taken now.
func (s *Session) Enabled() (enabled []explore.Action) {
	for _, a := range actions {
		if s.client == nil || !s.allows(a.name) {
			continue
		}
		if a.choices == nil && a.enabled(s, "") {
			enabled = append(enabled, explore.Action{Name: a.name, Fault: a.fault})
		}
		for _, choice := range a.choices {
			if a.enabled(s, choice) {
				enabled = append(enabled, explore.Action{Name: a.name, Args: []string{choice}, Fault: a.fault})
			}
		}
	}
	return enabled
}

// Argument returns the name and the values of an action's argument, if it has one.
func Argument(action string) (name string, choices []string) {
	a := named(action)
	return a.arg, a.choices
}

func named(name string) action {
	return actions[slices.IndexFunc(actions, func(a action) bool { return a.name == name })]
}

// Take carries out an enabled action.
func (s *Session) Take(step explore.Action) error {
	a := named(step.Name)
	choice, taken := "", Step{Step: checker.Step{Action: a.name, Fault: a.fault}, Taken: step}
	if len(step.Args) > 0 {
		choice = step.Args[0]
		taken.Args = map[string]string{a.arg: choice}
	}
	return s.record(taken, func() error { return a.take(s, choice) })
}

// Probe takes the next closing step, and reports false when none is left. Only a
// request shows what the model has, so a run ends with a prompt in the live
// process and another after each of upgrade, migration and restart, unless the
// steps did that already.
func (s *Session) Probe() (more bool, err error) {
	name := "prompt"
	switch {
	case s.client == nil || !s.stored():
		return false, nil
	case s.busy():
		name = "finish"
	case s.unseen:
	case s.allows("upgrade") && s.upgradable():
		name = "upgrade"
	case s.allows("migrate") && s.migratable():
		name = "migrate"
	case s.live && !slices.ContainsFunc(s.Steps, Step.closesWithLoad):
		name = "restart"
	default:
		return false, nil
	}
	err = s.Take(explore.Action{Name: name})
	s.Steps[len(s.Steps)-1].Closing = true
	return true, err
}

func (step Step) closesWithLoad() bool {
	return step.Closing && step.Action != "prompt" && step.Action != "finish"
}

func (s *Session) record(step Step, take func() error) error {
	s.Steps = append(s.Steps, step)
	err := take()
	s.observe()
	last := &s.Steps[len(s.Steps)-1]
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		last.Refusal, err = cmp.Or(brief(refusal.Message), "no reason given"), nil
		s.note("refused: %s", last.Refusal)
	}
	last.Events, s.pending = s.pending, nil
	return err
}

// brief cuts a host's message short: one of them lists every method it knows.
func brief(message string) string {
	const most = 100
	if text := []rune(message); len(text) > most {
		return string(text[:most]) + "..."
	}
	return message
}

func (s *Session) allows(name string) bool { return slices.Contains(s.setup.Actions, name) }

func (s *Session) idle() bool   { return s.running == idle }
func (s *Session) busy() bool   { return s.running != idle }
func (s *Session) inTurn() bool { return s.running == inTurn }

// stored says that there is something to resume: hosts write no file before the first prompt.
func (s *Session) stored() bool  { return s.prompts > 0 }
func (s *Session) resting() bool { return s.idle() && s.stored() }
func (s *Session) forked() bool  { return s.idle() && s.other != nil }

func (s *Session) upgradable() bool { return s.resting() && !s.upgraded }
func (s *Session) migratable() bool { return s.resting() && s.upgraded && !s.migrated }

func (s *Session) canBegin(what string) bool {
	return s.idle() && (what == "turn" || s.stored() && s.allows("compact"))
}

func (s *Session) canIntrude(does string) bool {
	return s.resting() && (does == "prompt" || s.canUndo(1) && s.allows("undo"))
}

func (s *Session) canUndo(count int) bool { return count <= len(s.thread.Turns) }

func (s *Session) canResumeAt(count int) bool {
	return s.idle() && count < len(s.thread.Turns) && s.cursorBefore(count) != ""
}

// cursorBefore returns the cursor that takes back the last count turns.
func (s *Session) cursorBefore(count int) string {
	return s.thread.Turns[len(s.thread.Turns)-count-1].Cursor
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

func turn(script mock.Script) func(*Session, string) error {
	return func(s *Session, _ string) error { return s.turn(script) }
}
