package codex

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
)

// record is one line of a rollout.
type record struct {
	Timestamp jsonl.Raw `json:"timestamp"`
	Ordinal   jsonl.Raw `json:"ordinal"`
	Type      string    `json:"type"`
	Payload   payload   `json:"payload"`
	Metadata  jsonl.Raw `json:"metadata"`
	// Rest holds the fields of a line with no envelope, or else those that are unknown.
	Rest jsontext.Value `json:",embed"`
}

// payload has the fields of all record types. Most stay raw, since types that are not
// known here may use the same names for other things.
type payload struct {
	Type   string    `json:"type"`
	ID     jsonl.Raw `json:"id"`
	TurnID jsonl.Raw `json:"turn_id"`

	Role      jsonl.Raw `json:"role"`
	Content   jsonl.Raw `json:"content"`
	Name      jsonl.Raw `json:"name"`
	Namespace jsonl.Raw `json:"namespace"`
	CallID    jsonl.Raw `json:"call_id"`
	Arguments jsonl.Raw `json:"arguments"`
	Input     jsonl.Raw `json:"input"`
	Output    jsonl.Raw `json:"output"`
	Origin    jsonl.Raw `json:"internal_chat_message_metadata_passthrough"`

	Message     jsonl.Raw  `json:"message"`
	Item        turnItem   `json:"item"`
	Attribution jsonl.Raw  `json:"turn_attribution"`
	GoalTurn    jsonl.Raw  `json:"turnId"`
	Error       jsonl.Raw  `json:"error"`
	NumTurns    jsonl.Raw  `json:"num_turns"`
	Replacement *[]payload `json:"replacement_history"`
	Version     jsonl.Raw  `json:"cli_version"`

	present bool
	user    *userMessage
	effect  bool
}

// Target implements jsonl.Varying: a payload that is no object is of no known type.
func (p *payload) Target(kind jsontext.Kind) any {
	type fields payload
	if p.present = true; kind != '{' {
		return nil
	}
	return (*fields)(p)
}

// turnItem is what the client sees of a turn, in a paginated file.
type turnItem struct {
	Type    string    `json:"type"`
	Content jsonl.Raw `json:"content"`
}

// Target implements jsonl.Varying, as that of payload does.
func (i *turnItem) Target(kind jsontext.Kind) any {
	type fields turnItem
	if kind != '{' {
		return nil
	}
	return (*fields)(i)
}

// Prepare does the work on text while the record is still on the core that decoded it.
func (r *record) Prepare() error {
	if !r.Payload.present && (r.Rest != nil || r.Timestamp == nil) {
		if err := r.wrap(); err != nil {
			return err
		}
	}
	switch r.Type {
	case "response_item":
		r.Payload.prepareItem()
	case "event_msg":
		if r.Payload.Type == "thread_rolled_back" && count(r.Payload.NumTurns) < 0 {
			return errors.New(`field "num_turns" does not hold a count`)
		}
	case "compacted":
		for i := range r.Payload.replacement() {
			r.Payload.replacement()[i].prepareItem()
		}
	}
	return nil
}

// count returns a whole number, or -1 for any other value.
func count(value jsonl.Raw) int {
	if len(value) > 0 {
		if n, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			return int(n)
		}
	}
	return -1
}

// wrap gives a line of the oldest format the envelope that it would have today.
func (r *record) wrap() error {
	rest := jsonl.Raw(r.Rest)
	r.Rest = nil
	if rest != nil {
		if err := rest.Decode(&r.Payload); err != nil {
			return err
		}
	}
	r.Payload.Type, r.Type = r.Type, "response_item"
	if r.Payload.Type == "" {
		r.Type = "world_state" // The header and the state lines are bookkeeping too.
	}
	return nil
}

func (p *payload) prepareItem() {
	switch {
	case p.Type == "message" && p.hasRole("user"):
		p.user = newUserMessage(wire.Text(p.Content), p.Origin)
	case p.isCall():
		p.effect = hasEffect(p.Namespace.Text(), p.Name.Text(), p.Arguments)
	}
}

func (p *payload) hasRole(role string) bool { return p.Role.Text() == role }

func (p *payload) isCall() bool {
	return p.Type == "function_call" || p.Type == "custom_tool_call" || p.Type == "local_shell_call"
}

func (p *payload) isResult() bool { return strings.HasSuffix(p.Type, "_call_output") }

func (p *payload) replacement() []payload {
	if p.Replacement == nil {
		return nil
	}
	return *p.Replacement
}

// passedOver lists the known types that say nothing about continuity.
var passedOver = map[string]map[string]bool{
	"": setOf("world_state", "inter_agent_communication", "inter_agent_communication_metadata", "session_state"),
	"response_item": setOf("reasoning", "additional_tools", "compaction", "compaction_summary", "context_compaction",
		"ghost_snapshot", "web_search_call", "tool_search_call", "tool_search_output", "image_generation_call", "agent_message"),
	"event_msg": setOf("token_count", "agent_reasoning", "agent_reasoning_raw_content",
		"context_compacted", "thread_settings_applied", "thread_name_updated",
		"entered_review_mode", "exited_review_mode", "exec_command_end", "patch_apply_end", "mcp_tool_call_end",
		"web_search_end", "image_generation_end", "view_image_tool_call", "error", "undo_completed",
		"collab_agent_spawn_end", "collab_agent_interaction_end", "collab_waiting_end", "collab_close_end",
		"collab_resume_end", "dynamic_tool_call_request", "dynamic_tool_call_response", "guardian_assessment"),
}

func setOf(members ...string) map[string]bool {
	set := make(map[string]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
