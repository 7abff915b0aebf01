package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Step is an action that was taken, and what came of it.
type Step struct {
	checker.Step
	Taken explore.Action
	// Closing marks a step that the session added, to see what the others left behind.
	Closing bool
	// Refusal is why the host would not take it, if it would not.
	Refusal string
	// Trim is set once a trim command has run.
	Trim *Trim
}

// Enabled lists the actions that can be taken now.
func (s *Session) Enabled() (enabled []explore.Action) {
	for _, a := range Actions {
		if s.client == nil || !s.allows(a.Name) {
			continue
		}
		choices := a.Choices
		if choices == nil {
			choices = []string{""}
		}
		for _, choice := range choices {
			if a.enabled(s, choice) {
				enabled = append(enabled, a.step(choice))
			}
		}
	}
	return enabled
}

// Take carries out an enabled action.
func (s *Session) Take(step explore.Action) error {
	a, choice := Named(step.Name), choiceOf(step)
	taken := Step{Step: checker.Step{Action: a.Name, Fault: a.fault}, Taken: step}
	if choice != "" {
		taken.Args = map[string]string{a.Arg: choice}
	}
	s.Steps = append(s.Steps, taken)
	err := a.take(s, choice)
	s.observe()
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		s.step().Refusal, err = cmp.Or(brief(refusal.Message), "no reason given"), nil
		s.note("refused: %s", s.step().Refusal)
	}
	s.step().Events, s.pending = s.pending, nil
	return err
}

// step returns the one in progress, or else the last.
func (s *Session) step() *Step { return &s.Steps[len(s.Steps)-1] }

// TakeClosing takes the next closing step, and reports false when none is left. Only a
// request shows what the model has, so a run ends with a prompt in the live
// process and another after each of trim, upgrade, migration and restart, unless the
// steps did that already.
func (s *Session) TakeClosing() (more bool, err error) {
	name := "prompt"
	switch {
	case s.client == nil || !s.stored():
		return false, nil
	case s.busy():
		name = "finish"
	case s.owesTrim():
		name = "trim"
	case s.unseen:
	case s.allows("upgrade") && s.upgradable():
		name = "upgrade"
	case s.allows("migrate") && s.migratable():
		name = "migrate"
	case s.live && !slices.ContainsFunc(s.Steps, s.closesWithLoad):
		name = "restart"
	case s.owesSwitch():
		name = "switch"
	default:
		return false, nil
	}
	err = s.Take(explore.Action{Name: name})
	s.step().Closing = true
	return true, err
}

func (s *Session) closesWithLoad(step Step) bool {
	loads := step.Action != "prompt" && step.Action != "finish" && (step.Trim == nil || !s.setup.Trim.Live)
	return step.Closing && loads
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

// A host that rolls over does so in place of compacting.
func (s *Session) canOverflow() bool { return s.idle() && !s.allows("rollover") }
func (s *Session) canCompact() bool  { return s.canOverflow() && s.stored() }

func (s *Session) canBegin(what string) bool {
	return s.idle() && (what == "turn" || s.canCompact() && s.allows("compact"))
}

func (s *Session) canIntrude(does string) bool {
	return s.resting() && (does == "prompt" || s.canUndo(1) && s.allows("undo"))
}

func (s *Session) canUndo(count int) bool { return count <= len(s.thread.Turns) }

func (s *Session) canRepeat() bool { return s.idle() && len(s.thread.Turns) > 0 }

func (s *Session) canResumeAt(count int) bool {
	return s.idle() && count < len(s.thread.Turns) && s.cursorBefore(count) != ""
}

// cursorBefore returns the cursor that takes back the last count turns.
func (s *Session) cursorBefore(count int) string {
	return s.thread.Turns[len(s.thread.Turns)-count-1].Cursor
}
