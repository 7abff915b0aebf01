package verdict

// SearchSummary says how much a search covered.
type SearchSummary struct {
	// Subject is the design, or the agent and its version.
	Subject string `json:"subject"`
	// Sampled is set for a random search, whose pass proves nothing about the rest.
	Sampled bool `json:"sampled,omitzero"`

	// States and Depth belong to an exhaustive search.
	States int `json:"states,omitzero"`
	Depth  int `json:"depth,omitzero"`

	// Seed reproduces a random search.
	Seed  *uint64 `json:"seed,omitzero"`
	Runs  int     `json:"runs,omitzero"`
	Steps int     `json:"steps_taken,omitzero"`

	// Replay is set if a counterexample was replayed, and that had a clear outcome.
	Replay *Replayed `json:"replay,omitzero"`

	// Actions says how often each action of a design was taken, if it was: in a random search
	// its steps, and in an exhaustive one its transitions.
	Actions []ActionCount `json:"actions,omitempty"`
	// IdleActions lists the actions that never fired.
	IdleActions []string `json:"idle_actions,omitempty"`
	// Remarks are further sentences for the reader, such as where a counterexample was saved.
	Remarks []string `json:"remarks,omitempty"`
}

// ActionCount is how often an action was taken.
type ActionCount struct {
	Name  string `json:"name"`
	Taken int    `json:"taken"`
}

// CountAction adds an action to Actions, or to IdleActions if it was never taken.
func (s *SearchSummary) CountAction(name string, taken int) {
	if taken == 0 {
		s.IdleActions = append(s.IdleActions, name)
	} else {
		s.Actions = append(s.Actions, ActionCount{name, taken})
	}
}

// Replayed says what became of a counterexample.
type Replayed struct {
	Outcome ReplayOutcome `json:"outcome"`
	// Step is the number, from 1, of the step that is not enabled.
	Step int `json:"step,omitzero"`
}

// ReplayOutcome is what became of a counterexample.
type ReplayOutcome string

// The outcomes of a replay.
const (
	StillFails    ReplayOutcome = "still-fails"
	NoLongerFails ReplayOutcome = "passes"
	NotEnabled    ReplayOutcome = "not-enabled"
)
