package session

import (
	"slices"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Action is one thing that a user, or fate, can do to a thread. It holds all that a search,
// a replay file and the shrinker need to know of it.
type Action struct {
	Name string
	// Arg names its argument, if it has one, and Choices lists the values of that.
	Arg     string
	Choices []string
	// Needs names the actions without which it could never be taken or ended.
	Needs []string
	// Ability is what a host must offer for it, and Given what the user must.
	Ability agent.Ability
	Given   Given

	fault bool
	// weight is how likely it is beside the others that are enabled. If set, trimWeight takes
	// its place in the test of a trimmer, for which it matters most what an action leaves in the log.
	weight, trimWeight float64

	// The functions get "" as the choice of an action that has no argument.
	enabled func(s *Session, choice string) bool
	take    func(s *Session, choice string) error
	// simpler, if set, gives the plainer steps that may show the same fault.
	simpler func(choice string) []explore.Action
	// intent, if set, names the unusual things that it does. Adding a turn or reading the thread again is none.
	intent func(choice string) []string
}

// Given is something that an action can be taken only with.
type Given struct {
	// What says it in words, Flag is how to give it, and Value what follows the flag.
	What, Flag, Value string
}

// What a user can give.
var (
	SecondBuild = Given{"a second build", "--upgrade-to", "PATH"}
	Rollover    = Given{"a host that rolls over", "--rollover", ""}
	Trimmer     = Given{"a trim command", "--trim", "COMMAND"}
)

// Named returns the action with a name, which must be that of one of Actions.
func Named(name string) Action {
	return Actions[slices.IndexFunc(Actions, func(a Action) bool { return a.Name == name })]
}

func (a Action) step(choice string) explore.Action {
	step := explore.Action{Name: a.Name, Fault: a.fault}
	if choice != "" {
		step.Args = []string{choice}
	}
	return step
}

func choiceOf(step explore.Action) string {
	if len(step.Args) == 0 {
		return ""
	}
	return step.Args[0]
}

// Weights says how likely each action is.
func Weights(trimming bool) map[string]float64 {
	weights := map[string]float64{}
	for _, a := range Actions {
		weights[a.Name] = a.weight
		if trimming && a.trimWeight != 0 {
			weights[a.Name] = a.trimWeight
		}
	}
	return weights
}

// Simpler returns the plainer steps that may show the same fault as step.
func Simpler(step explore.Action) []explore.Action {
	if simpler := Named(step.Name).simpler; simpler != nil {
		return simpler(choiceOf(step))
	}
	return nil
}

// Explains says whether steps do, in order, all the unusual things that a known
// fault needs. If they break the same rule, they are taken to show the same fault.
func Explains(known, steps []explore.Action) bool {
	needed := intents(known)
	for _, intent := range intents(steps) {
		if len(needed) > 0 && needed[0] == intent {
			needed = needed[1:]
		}
	}
	return len(needed) == 0
}

func intents(steps []explore.Action) (all []string) {
	for _, step := range steps {
		if intent := Named(step.Name).intent; intent != nil {
			all = append(all, intent(choiceOf(step))...)
		}
	}
	return all
}
