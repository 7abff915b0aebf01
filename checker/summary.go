package checker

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

	// IdleActions lists the actions that never fired.
	IdleActions []string `json:"idle_actions,omitempty"`
	// Remarks are further sentences for the reader, such as where a counterexample was saved.
	Remarks []string `json:"remarks,omitempty"`
}
