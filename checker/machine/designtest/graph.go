package designtest

import (
	"fmt"
	"strings"
	"sync"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/spec"
)

var answersInTheEnd = sync.OnceValues(func() (*spec.Policy, error) {
	return spec.ParsePolicy("answers.policy.yaml", []byte(`kinds: [asked, answered]
rules: [{id: answered, per: event.id, invariant: event.kind == "asked" leads to event.kind == "answered"}]`))
})

// DrawGraph returns a design that is any small graph: each choice of an action is a
// table of where it leads from each node. It has `leads to` rules, and actions of
// every fairness. Its text is in the test's log.
func DrawGraph(t *rapid.T) *spec.Design {
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "") }
	one := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	nodes := between(2, 6)
	table := func() string {
		var targets []string
		for node := range nodes {
			targets = append(targets, one("-1", fmt.Sprint((node+1)%nodes), fmt.Sprint(between(0, nodes-1))))
		}
		return "[" + strings.Join(targets, ", ") + "]"
	}
	emits := between(0, 2) == 0
	var text strings.Builder
	text.WriteString("kinds: [asked, answered]\nstate: {at: 0}\ndone: true\nactions:\n")
	for action := range between(2, 4) {
		target := fmt.Sprintf("[%s, %s][i][at]", table(), table())
		fmt.Fprintf(&text, "  - {name: a%d, %s, each: {i: %s}, when: %q, do: [%q]", action,
			one("fair: weak", "fair: strong", "fair: true", "fair: false", "fault: true"), one("[0]", "[0, 1]", `"[at % 2]"`), target+" >= 0", "at = "+target)
		if emits {
			fmt.Fprintf(&text, ", emit: [%s]", one("", "{kind: asked, id: string(i)}", "{kind: answered, id: string(i)}", "{kind: answered, id: \"'0'\"}, {kind: asked, id: \"'0'\"}"))
		}
		text.WriteString("}\n")
	}
	fmt.Fprintf(&text, "rules: [{id: arrives, invariant: %s leads to at == %d}]\n", one("true", "at == 0", "at == 1"), between(1, nodes-1))
	return parse(t, text.String(), answersInTheEnd)
}
