package events

// ItemKind is the sort of one piece of a model's context.
type ItemKind string

// The sorts of item.
const (
	Prompt ItemKind = "prompt"
	// Reply is one block of text from the model.
	Reply     ItemKind = "reply"
	Reasoning ItemKind = "reasoning"
	Call      ItemKind = "call"
	Result    ItemKind = "result"
	Summary   ItemKind = "summary"
	// Instruction is project instructions, or any other text that the host injects.
	Instruction ItemKind = "instruction"
)
