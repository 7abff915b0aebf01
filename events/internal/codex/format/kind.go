package format

// Kind is what a record means, whichever release and storage mode wrote it.
type Kind uint8

// The kinds of record. Only HistoryItem and Compacted put anything in front of the model.
const (
	Unknown Kind = iota
	// Bookkeeping is a known record that says nothing about continuity.
	Bookkeeping
	SessionMeta
	HistoryItem
	Compacted
	RolledBack
	TurnStarted
	TurnEnded
	// TurnContext and WorldState record which settings and instructions the model has been told.
	TurnContext
	WorldState
	// InputShown, ReplyShown and CompactionShown are the client's copies of those three.
	InputShown
	ReplyShown
	CompactionShown
	GoalUpdated
	// AgentActivity tells the client what a subagent does.
	AgentActivity
	// ResponseUsage is written once for each response. TokenCount is older, and repeats.
	ResponseUsage
	TokenCount
)

// mailRecord is how some releases store mail between agents. Codex loads it as an item.
const mailRecord = "inter_agent_communication"

var (
	recordKinds = withBookkeeping(map[string]Kind{
		"session_meta": SessionMeta, "compacted": Compacted, "turn_context": TurnContext, "world_state": WorldState,
		"token_usage_record": ResponseUsage, mailRecord: HistoryItem,
	}, "inter_agent_communication_metadata", "session_state")

	eventKinds = withBookkeeping(map[string]Kind{
		"task_started": TurnStarted, "turn_started": TurnStarted,
		"task_complete": TurnEnded, "turn_complete": TurnEnded, "turn_aborted": TurnEnded,
		"user_message": InputShown, "agent_message": ReplyShown, "context_compacted": CompactionShown,
		"thread_goal_updated": GoalUpdated, "thread_rolled_back": RolledBack, "token_count": TokenCount,
		"sub_agent_activity": AgentActivity,
	}, "item_completed", "agent_reasoning", "agent_reasoning_raw_content", "thread_settings_applied", "thread_name_updated",
		"entered_review_mode", "exited_review_mode", "exec_command_end", "patch_apply_end", "mcp_tool_call_end",
		"web_search_end", "image_generation_end", "view_image_tool_call", "error", "undo_completed",
		"collab_agent_spawn_end", "collab_agent_interaction_end", "collab_waiting_end", "collab_close_end",
		"collab_resume_end", "dynamic_tool_call_request", "dynamic_tool_call_response", "guardian_assessment")

	shownKinds = map[string]Kind{
		"UserMessage": InputShown, "AgentMessage": ReplyShown, "ContextCompaction": CompactionShown, "SubAgentActivity": AgentActivity,
	}
)

func withBookkeeping(kinds map[string]Kind, types ...string) map[string]Kind {
	for _, name := range types {
		kinds[name] = Bookkeeping
	}
	return kinds
}

func (r *Record) kind() Kind {
	p := &r.Payload
	switch {
	case r.Type == "response_item":
		if _, known := itemKinds[p.Type]; known {
			return HistoryItem
		}
		return Unknown
	case !r.IsEvent():
		return recordKinds[r.Type]
	case p.Type == "item_completed":
		return max(shownKinds[p.Shown.Type], Bookkeeping)
	}
	return eventKinds[p.Type]
}
