package machine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/spec/design"
)

// Move is an action with its choices made.
type Move struct {
	Action   *design.Action
	Bindings []design.Binding
	// Args holds the values of the bindings as text. A string has no quotes, unless
	// it could be taken for another value or for several.
	Args []string

	redact bool
}

var misleading = regexp.MustCompile(`^(|true|false|-?\d+)$|^(["\[{]|set\(|\w+\{)|,`)

// NewMove returns the move that takes an action with these choices.
func (m *Machine) NewMove(action *design.Action, bindings []design.Binding) Move {
	move := Move{Action: action, Bindings: bindings, redact: m.Redact}
	for _, binding := range bindings {
		text := m.Design.Plain(binding.Value)
		if binding.Value.Type() == types.StringType && misleading.MatchString(text) {
			text = m.Design.Show(binding.Value)
		}
		move.Args = append(move.Args, text)
	}
	return move
}

// Unquoted returns the move with no quotes around any string, as a test or a saved counterexample may name it.
func (m Move) Unquoted() Move {
	m.Args = slices.Clone(m.Args)
	for i, binding := range m.Bindings {
		if text, ok := binding.Value.(types.String); ok {
			m.Args[i] = string(text)
		}
	}
	return m
}

// String gives the move as "name" or "name(arg, arg)".
func (m Move) String() string {
	if len(m.Args) == 0 {
		return m.Action.Name
	}
	args := slices.Clone(m.Args)
	for i := range args {
		if m.redact && !m.Action.Each[i].Fixed {
			args[i] = design.Redacted
		}
	}
	return m.Action.Name + "(" + strings.Join(args, ", ") + ")"
}

// NamedArgs returns the arguments by the names of their choices.
func (m Move) NamedArgs() map[string]string {
	if len(m.Args) == 0 {
		return nil
	}
	named := map[string]string{}
	for i, binding := range m.Bindings {
		named[binding.Name] = m.Args[i]
	}
	return named
}

// FromState returns the names of the choices whose values come from the state.
func (m Move) FromState() (names []string) {
	for _, choice := range m.Action.Each {
		if !choice.Fixed {
			names = append(names, choice.Name)
		}
	}
	return names
}
