package format

// Meta is the payload of the session_meta record that a rollout starts with.
type Meta struct {
	ID      string `json:"id"`
	Version string `json:"cli_version"`
	// Mode is "paginated", or else the file is a legacy one.
	Mode       string `json:"history_mode"`
	ForkedFrom string `json:"forked_from_id"`
	// Parent is the thread that started this one as its subagent.
	Parent string `json:"parent_thread_id"`
	// Base is the beginning of another rollout that this one goes on from.
	Base Cut `json:"history_base"`
}

// Cut names the beginning of a rollout, in two ways that agree until the file is edited.
type Cut struct {
	Rollout string `json:"thread_id"`
	// Ordinal is that of the first record left out. It shows what the user meant.
	Ordinal int `json:"end_ordinal_exclusive"`
	// Bytes is the length of the beginning, which is all that Codex goes by. Zero is not known.
	Bytes int64 `json:"end_byte_offset"`
}
