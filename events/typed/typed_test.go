package typed_test

import (
	"testing"

	"github.com/reentry/reentry/events/typed"
)

func TestWordsFollowTheLastHeadingOfAWrappedPrompt(t *testing.T) {
	const setup, heading = "# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n", "## My request for Codex:\n"
	for text, want := range map[string]string{
		setup + heading + "fix it\n":                              "fix it",
		"\n# Files mentioned by the user:\n" + heading + "fix it": "fix it",
		setup + heading + "selected\n" + heading + "fix it":       "fix it",
		setup + heading:            setup + heading,
		"# Plan\nfix it":           "# Plan\nfix it",
		"explain " + heading + "x": "explain " + heading + "x",
	} {
		if got := typed.Words(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
