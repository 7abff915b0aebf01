// Package designtest draws small random designs, for tests that compare one
// search with another.
package designtest

import (
	"fmt"
	"strings"
	"sync"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/spec"
)

// Every variable is bounded, and no expression can fail. Within an action, i is 0 or 1.
const preamble = `names: [p, q]
kinds: [asked, answered]
state:
  n: 0
  flag: false
  row: [0, 0]
  queue: {type: list(string), init: []}
  seen: {type: "map(string, bool)", init: {}}
define:
  full: size(queue) == 2
  sum: row[0] + row[1]
`

var (
	conditions = []string{
		"flag", "!flag", "n == 0", "n < 2", "n == 2", "row[0] == 0", "row[1] > row[0]", "row[n % 2] == 1", "2 in row", "row == [1, 1]",
		"row.all(x, x < 2)", "sum > 1", "full", "!full", "p in queue", "q in seen", "seen.exists(k, !seen[k])", "flag || n > 0", "true",
	}
	guards      = append([]string{"row[i] == 0", "row[i] < 2", "n != i"}, conditions...)
	assignments = []string{
		"flag = !flag", "flag = true", "flag = sum > n", "n = (n + 1) % 3", "n = row[i]", "n = i", "row[i] = (row[i] + 1) % 3", "row[i] = 1",
		"row[n % 2] = previous.row[1 - i]", "row[0] = n", "queue = full ? queue : queue + [[p, q][i]]", "queue = queue.filter(x, x != p)",
		"seen[[p, q][i]] = flag", "seen.q = true",
	}
	choices   = []string{"{i: [0]}", "{i: [1]}", "{i: lists.range(2)}", `{i: "[0, 1].filter(j, row[j] < 2)"}`, "{i: [n % 2], x: queue}", `{x: seen, i: [0]}`}
	emissions = []string{
		"{kind: checkpoint.saved, ok: flag}", "{kind: checkpoint.saved, ok: true}", "{kind: context.switched}", "{kind: checkpoint.restored, ok: n > 0}",
		"{kind: tool.call, effect: true, when: flag}", "{kind: asked, id: string(i)}", "{kind: answered, id: string(i)}",
		"{kind: answered, each: {j: lists.range(n)}, id: string(j)}",
	}
	forms = []string{"A", "A implies A", "A before A", "A implies A before A", "A implies eventually A"}
)

var answers = sync.OnceValues(func() (*spec.Policy, error) {
	return spec.ParsePolicy("answers.policy.yaml", []byte(`kinds: [asked, answered]
rules: [{id: answered, per: event.id, invariant: event.kind == "asked" implies eventually event.kind == "answered"}]`))
})

// Draw returns a design of at most a few thousand states, as a rule far fewer.
// Its text is in the test's log.
func Draw(t *rapid.T) *spec.Design {
	one := func(from []string) string { return rapid.SampledFrom(from).Draw(t, "") }
	upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "") }
	var text strings.Builder
	list := func(key, format string, from []string, count int) {
		if count > 0 {
			fmt.Fprintf(&text, "    %s:\n", key)
		}
		for range count {
			fmt.Fprintf(&text, "      - "+format+"\n", one(from))
		}
	}
	text.WriteString(preamble + "use: " + one([]string{"[]", "[checkpoint-before-switch]", "[reenter-before-resume]"}) + "\nactions:\n")
	for action := range 2 + upTo(3) {
		fmt.Fprintf(&text, "  - name: a%d\n    fault: %t\n    each: %s\n", action, upTo(3) == 3, one(choices))
		list("when", "%q", guards, upTo(2))
		list("do", "%q", assignments, 1+upTo(1))
		list("emit", "%s", emissions, upTo(2))
	}
	fmt.Fprintf(&text, "done: %q\nsometimes: {reached: %q}\nrules:\n", one(conditions), one(conditions))
	for rule := range upTo(2) {
		words := strings.Fields(one(forms))
		for i, word := range words {
			if word == "A" {
				words[i] = one(conditions)
			}
		}
		fmt.Fprintf(&text, "  - {id: r%d, invariant: %q}\n", rule, strings.Join(words, " "))
	}
	return parse(t, text.String(), answers)
}

func parse(t *rapid.T, text string, judge func() (*spec.Policy, error)) *spec.Design {
	t.Log(text)
	design, err := spec.ParseDesign("random.design.yaml", []byte(text), nil)
	policy, policyErr := judge()
	if err == nil && policyErr == nil {
		design, err = design.Select([]*spec.Policy{policy}, spec.Selection{})
	}
	if err != nil || policyErr != nil {
		t.Fatal(err, policyErr)
	}
	return design
}
