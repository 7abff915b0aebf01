package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Item is one entry of the model's history.
type Item struct {
	Type      string    `json:"type"`
	ID        jsonl.Raw `json:"id"`
	Role      jsonl.Raw `json:"role"`
	Content   jsonl.Raw `json:"content"`
	Name      jsonl.Raw `json:"name"`
	Namespace jsonl.Raw `json:"namespace"`
	RawCallID jsonl.Raw `json:"call_id"`
	Arguments jsonl.Raw `json:"arguments"`
	RawInput  jsonl.Raw `json:"input"`
	Action    jsonl.Raw `json:"action"`
	Output    jsonl.Raw `json:"output"`
	Summary   jsonl.Raw `json:"summary"`
	Encrypted jsonl.Raw `json:"encrypted_content"`
	Sender    jsonl.Raw `json:"author"`
	Label     jsonl.Raw `json:"internal_chat_message_metadata_passthrough"`

	// The remaining fields are worked out as the record is prepared.

	// Kind is empty for an item that the model does not get. A user message is an
	// instruction here, since only the records around it can show that it is a prompt.
	Kind   events.ItemKind
	Author Author
	// User is set for a message with the role "user".
	User *UserMessage
	// Parts is the content of a message.
	Parts []Part
	// CallID and Tool are set for a call, and Effect if it may change something.
	// CallID and Outcome are set for a result.
	CallID, Tool string
	Effect       bool
	Outcome      Outcome
}

// itemKinds has every known type of item. The kind of a message depends on its role.
// Calls that the model's own service runs are not followed: nothing pairs them with a result.
var itemKinds = map[string]events.ItemKind{
	"message": events.Instruction, "agent_message": events.Instruction, "reasoning": events.Reasoning,
	"function_call": events.Call, "custom_tool_call": events.Call, "local_shell_call": events.Call,
	"function_call_output": events.Result, "custom_tool_call_output": events.Result, "local_shell_call_output": events.Result,
	"compaction": events.Summary, "compaction_summary": events.Summary, "context_compaction": events.Summary,
	"additional_tools": "", "ghost_snapshot": "", "web_search_call": "", "image_generation_call": "",
	"tool_search_call": "", "tool_search_output": "",
}

// prepare works out what the item is, and returns why Codex cannot parse it, or "".
func (i *Item) prepare() (flaw string) {
	i.Kind = itemKinds[i.Type]
	switch i.Kind {
	case events.Instruction:
		flaw = i.prepareMessage()
	case events.Call:
		flaw = i.prepareCall()
	case events.Result:
		flaw = i.prepareResult()
	case events.Summary:
		i.Author = BySummary
	case events.Reasoning:
		if i.Summary.Kind() != '[' {
			flaw = "its summary is not a list"
		}
	}
	if i.Kind != "" && i.ID.Kind() != '"' && !isNull(i.ID) {
		return "its id is not a string"
	}
	return flaw
}

func (i *Item) prepareMessage() (flaw string) {
	i.Parts, flaw = partsOf("content", i.Content, "input_text", "output_text", "input_image", "input_audio", "encrypted_content")
	switch role := i.Role.Text(); {
	case i.Type == "agent_message", role == "assistant" && i.mailer() != "":
		i.Author = ByAgent
	case role == "assistant":
		i.Kind = events.Reply
	case role == "user":
		i.prepareUserMessage()
	case role == "system":
		i.Kind = ""
	case role == "":
		return "it has no role"
	default:
		i.Author = ByHost
	}
	return flaw
}

func (i *Item) prepareCall() (flaw string) {
	i.CallID, i.Tool = i.RawCallID.Text(), cmp.Or(i.Name.Text(), i.Type)
	if namespace := i.Namespace.Text(); namespace != "" {
		i.Tool = namespace + "." + i.Tool
	}
	i.Effect = hasEffect(i.Tool, i.body())
	if i.Type != "local_shell_call" && (i.Name.Kind() != '"' || i.RawCallID.Kind() != '"' || i.body().Kind() != '"') {
		return "its name, call_id and arguments are not all strings"
	}
	return ""
}

func (i *Item) prepareResult() (flaw string) {
	i.CallID = i.RawCallID.Text()
	start := i.Output
	if i.Output.Kind() != '"' {
		var parts []Part
		parts, flaw = partsOf("output", i.Output, "input_text", "input_image", "input_audio", "input_file", "encrypted_content")
		if len(parts) > 0 {
			start = parts[0].Text
		}
	}
	i.Outcome = outcomeOf(start)
	if i.RawCallID == nil {
		i.Kind = events.Instruction // Codex hands a goal to the model as a result with a name and no call.
	} else if i.RawCallID.Kind() != '"' {
		return "its call_id is not a string"
	}
	return flaw
}

// body returns the value that holds the item's text.
func (i *Item) body() jsonl.Raw {
	for _, value := range []jsonl.Raw{i.Output, i.Arguments, i.RawInput, i.Action, i.Encrypted} {
		if !isNull(value) {
			return value
		}
	}
	return i.Content
}

// Part is one piece of a message's content or of a call's output.
type Part struct {
	Type string    `json:"type"`
	Text jsonl.Raw `json:"text"`
}

const unknownPart = " has a part of a type that Codex does not accept there, or with no text"

// partsOf decodes the list in a field, and says why Codex cannot if it holds other types than those given.
func partsOf(field string, list jsonl.Raw, types ...string) (parts []Part, flaw string) {
	if list.Kind() != '[' || list.Decode(&parts) != nil {
		return nil, "its " + field + " has a form that Codex does not accept"
	}
	for _, part := range parts {
		if !slices.Contains(types, part.Type) || strings.HasSuffix(part.Type, "_text") && part.Text.Kind() != '"' {
			return parts, "its " + field + unknownPart
		}
	}
	return parts, ""
}
