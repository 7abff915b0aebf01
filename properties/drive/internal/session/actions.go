package session

import (
	"errors"
	"slices"
	"strconv"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/internal/explore"
)

// action is one thing that a user, or fate, can do to a thread.
type action struct {
	name string
	// arg names its choice, if it has one.
	arg   string
	fault bool
	// weight is how likely it is beside the others that are enabled.
	weight float64
	// choices lists the arguments with which it is enabled. "" stands for none.
	choices func(*Session) []string
	take    func(s *Session, choice string) error
}

var actions = []action{
	{name: "prompt", weight: 3, choices: when((*Session).idle), take: turn(mock.Script{})},
	{name: "tool", weight: 0.5, choices: when((*Session).idle), take: turn(mock.Script{Tool: true})},
	{name: "begin", arg: "what", weight: 1.5, choices: (*Session).beginnings, take: (*Session).begin},
	{name: "steer", weight: 4, choices: when((*Session).inTurn), take: plain((*Session).steer)},
	{name: "finish", weight: 4, choices: when((*Session).busy), take: plain((*Session).finish)},
	{name: "interrupt", weight: 2, fault: true, choices: when((*Session).busy), take: plain((*Session).interrupt)},
	{name: "compact", weight: 2, choices: when((*Session).resting), take: plain((*Session).compact)},
	{name: "auto-compact", arg: "when", weight: 1, choices: when((*Session).idle, "next-turn", "mid-turn"), take: (*Session).overflow},
	{name: "undo", arg: "turns", weight: 3, choices: (*Session).undoCounts, take: counted((*Session).undo)},
	{name: "resume-at", arg: "back", weight: 2, choices: (*Session).cursorCounts, take: counted((*Session).resumeAt)},
	{name: "inject", arg: "role", weight: 0.5, choices: when((*Session).resting, "user", "developer"), take: (*Session).inject},
	{name: "fork", weight: 0.5, choices: when((*Session).resting), take: plain((*Session).fork)},
	{name: "switch", weight: 0.5, choices: when((*Session).forked), take: plain((*Session).switchThread)},
	{name: "restart", weight: 0.7, choices: when((*Session).resting), take: plain((*Session).restart)},
	{name: "kill", weight: 0.7, fault: true, choices: when((*Session).stored), take: plain((*Session).kill)},
	{name: "second-process", arg: "does", weight: 0.5, fault: true, choices: (*Session).intrusions, take: (*Session).intrude},
	// Every run closes with these two, when it has the most to lose.
	{name: "upgrade", weight: 0.3, choices: when((*Session).upgradable), take: plain((*Session).upgrade)},
	{name: "migrate", weight: 4, choices: when((*Session).migratable), take: plain((*Session).migrate)},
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
		for _, choice := range a.choices(s) {
			step := explore.Action{Name: a.name, Fault: a.fault}
			if choice != "" {
				step.Args = []string{choice}
			}
			enabled = append(enabled, step)
		}
	}
	return enabled
}

// Take carries out an enabled action.
func (s *Session) Take(step explore.Action) error {
	a := actions[slices.IndexFunc(actions, func(a action) bool { return a.name == step.Name })]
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
		last.Refused, err = true, nil
		s.note("refused: %s", brief(refusal.Message))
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

func (s *Session) upgraded() bool   { return s.build == s.setup.Upgrade }
func (s *Session) upgradable() bool { return s.resting() && !s.upgraded() }
func (s *Session) migratable() bool { return s.resting() && s.upgraded() && !s.migrated }

func (s *Session) beginnings() []string {
	switch {
	case s.busy():
		return nil
	case s.stored() && s.allows("compact"):
		return []string{"turn", "compaction"}
	}
	return []string{"turn"}
}

func (s *Session) intrusions() []string {
	switch {
	case !s.resting():
		return nil
	case len(s.thread.Turns) > 0 && s.allows("undo"):
		return []string{"prompt", "undo"}
	}
	return []string{"prompt"}
}

// deepest is the most turns that one action takes back.
const deepest = 3

func (s *Session) undoCounts() (counts []string) {
	for n := 1; n <= min(len(s.thread.Turns), deepest); n++ {
		counts = append(counts, strconv.Itoa(n))
	}
	return counts
}

func (s *Session) cursorCounts() (counts []string) {
	for n := 1; s.idle() && n <= min(len(s.thread.Turns)-1, deepest); n++ {
		if s.cursorBefore(n) != "" {
			counts = append(counts, strconv.Itoa(n))
		}
	}
	return counts
}

// cursorBefore returns the cursor that takes back the last count turns.
func (s *Session) cursorBefore(count int) string {
	return s.thread.Turns[len(s.thread.Turns)-count-1].Cursor
}

func when(enabled func(*Session) bool, choices ...string) func(*Session) []string {
	if choices == nil {
		choices = []string{""}
	}
	return func(s *Session) []string {
		if enabled(s) {
			return choices
		}
		return nil
	}
}

func plain(take func(*Session) error) func(*Session, string) error {
	return func(s *Session, _ string) error { return take(s) }
}

func counted(take func(*Session, int) error) func(*Session, string) error {
	return func(s *Session, choice string) error {
		count, err := strconv.Atoi(choice)
		if err != nil {
			return err
		}
		return take(s, count)
	}
}

func turn(script mock.Script) func(*Session, string) error {
	return func(s *Session, _ string) error { return s.turn(script) }
}
