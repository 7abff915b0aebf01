package mock

import (
	"fmt"
	"regexp"
)

// Instructions is the system prompt that adapters give their agent. A request
// without it is a side request, such as one for a title.
const Instructions = "You are the agent under test."

// PromptText is the text of the prompt with this id, such as "p3".
func PromptText(id string) string { return fmt.Sprintf("Carry out test task [%s].", id) }

// A summary quotes no prompt, so that its id alone says what it stands for.
func summaryText(id string) string { return fmt.Sprintf("Summary [%s] of the work so far.", id) }

var (
	promptMark  = regexp.MustCompile(`\[(p\d+)\]`)
	summaryMark = regexp.MustCompile(`\[(s\d+)\]`)
)

// PromptsIn returns the ids of the prompts in text, in order.
func PromptsIn(text string) []string { return marks(promptMark, text) }

func marks(mark *regexp.Regexp, text string) []string {
	var ids []string
	for _, match := range mark.FindAllStringSubmatch(text, -1) {
		ids = append(ids, match[1])
	}
	return ids
}
