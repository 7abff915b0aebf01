package mock

import (
	"fmt"
	"regexp"
	"strings"
)

// Instructions is the system prompt that adapters give their agent. A request
// without it is a side request, such as one for a title.
const Instructions = "You are the agent under test."

// Errand is the prompt that the model gives a subagent. A request that has it as a prompt is the subagent's.
const Errand = "Look around the project and report back."

// Note is the text of a message that a client adds outside any turn.
const Note = "A note from a tool."

// Every text that is followed from request to request carries its id in brackets, as a
// mark: p for a prompt, r for a reply, t for reasoning, s for a summary and w for a new context window.
var mark = regexp.MustCompile(`\[([prtsw]\d+)\]`)

// PromptText is the text of the prompt with this id, such as "p3".
func PromptText(id string) string { return fmt.Sprintf("Carry out test task [%s].", id) }

// A summary quotes no prompt, so that its id alone says what it stands for.
func summaryText(id string) string { return fmt.Sprintf("Summary [%s] of the work so far.", id) }

// PromptsIn returns the ids of the prompts in text, in order.
func PromptsIn(text string) []string { return marks('p', text) }

func marks(letter byte, text string) []string {
	var ids []string
	for _, match := range mark.FindAllStringSubmatch(text, -1) {
		if id := match[1]; id[0] == letter {
			ids = append(ids, id)
		}
	}
	return ids
}

// Filler returns lines that make a text long, each different and none plain ASCII.
func Filler(topic string, lines int) string {
	var text strings.Builder
	for line := range lines {
		fmt.Fprintf(&text, "\nLine %d of %s: the café's \"quoted\" <order> is ready ✓ 🙂", line+1, topic)
	}
	return text.String()
}
