package session

import (
	"slices"
	"strconv"

	"github.com/reentry/reentry/properties/internal/explore"
)

// Simpler returns the plainer actions that may show the same fault as step.
func Simpler(step explore.Action) []explore.Action {
	prompt, compact := explore.Action{Name: "prompt"}, explore.Action{Name: "compact"}
	switch step.Name {
	case "tool", "begin":
		return []explore.Action{prompt}
	case "auto-compact", "second-process":
		return []explore.Action{prompt, compact}
	case "interrupt":
		return []explore.Action{{Name: "finish"}}
	case "fork":
		return []explore.Action{{Name: "restart"}, prompt}
	case "kill", "switch", "upgrade", "migrate":
		return []explore.Action{{Name: "restart"}}
	case "undo", "resume-at":
		if count, _ := strconv.Atoi(step.Args[0]); count > 1 {
			return []explore.Action{{Name: step.Name, Args: []string{strconv.Itoa(count - 1)}}}
		}
	}
	return nil
}

// Explains says whether steps do, in order, all the unusual things that a known
// fault needs. If they break the same rule, they are taken to show the same fault.
func Explains(known, steps []explore.Action) bool {
	needed := unusual(known)
	for _, kind := range unusual(steps) {
		if len(needed) > 0 && needed[0] == kind {
			needed = needed[1:]
		}
	}
	return len(needed) == 0
}

// unusual names the steps that do more than add a turn or read the thread again.
func unusual(steps []explore.Action) (kinds []string) {
	for _, step := range steps {
		switch {
		case step.Name == "auto-compact" || slices.Contains(step.Args, "compaction"):
			kinds = append(kinds, "compact")
		case step.Name == "second-process" && step.Args[0] == "undo":
			kinds = append(kinds, step.Name, "undo")
		case !slices.Contains([]string{"prompt", "tool", "begin", "finish", "restart"}, step.Name):
			kinds = append(kinds, step.Name)
		}
	}
	return kinds
}
