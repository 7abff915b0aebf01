package drive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
)

func allRules(t *testing.T) checker.Options {
	t.Helper()
	prediction, err := Policy()
	if err != nil {
		t.Fatal(err)
	}
	return checker.Options{Policies: append(spec.Builtin(), prediction)}
}

func TestChosenActionsBringThoseTheyNeed(t *testing.T) {
	for _, c := range []struct {
		agent        Agent
		chosen, want string
	}{
		{Agent{Host: "codex"}, "steer", "[prompt begin steer finish] <nil>"},
		{Agent{Host: "codex"}, "switch undo", "[prompt undo fork switch] <nil>"},
		{Agent{Host: "codex", UpgradeTo: "new"}, "undo", "[prompt undo upgrade] <nil>"},
		{Agent{Host: "codex"}, "migrate", "[] the action migrate needs a second build: give --upgrade-to"},
		{Agent{Host: "pi"}, "trim", "[] the action trim needs a trim command: give --trim"},
		{Agent{Host: "pi", Trim: "cut"}, "tool", "[prompt tool trim] <nil>"},
		{
			Agent{Host: "claude"}, "",
			"[prompt begin finish interrupt tool long parallel-tools failed-tool reasoning api-error repeat parts image subagent queue " +
				"compact auto-compact resume-at fork switch restart kill] <nil>",
		},
		{Agent{Host: "claude"}, "compct", `[] unknown claude action "compct"; did you mean "compact"?`},
	} {
		if got := fmt.Sprint(c.agent.actions(strings.Fields(c.chosen))); got != c.want {
			t.Errorf("%s %s: got %s", c.agent.Host, c.chosen, got)
		}
	}
}
