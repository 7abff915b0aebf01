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

	// IdleActions lists the actions that never fired.
	IdleActions []string `json:"idle_actions,omitempty"`
	// Remarks are further sentences for the reader, such as where a counterexample was saved.
	Remarks []string `json:"remarks,omitempty"`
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
