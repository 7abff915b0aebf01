package designtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/spec"
)

// As in Draw, every variable is bounded, no expression can fail, and i is 0 or 1.
const dataPreamble = `names: [p, q]
records:
  Note: {kind: string, n: int}
state:
  n: 0
  notes: {type: set(Note), init: []}
  few: set([1])
  table: {type: "map(string, Note)", init: {}}
  counts: {p: 0}
  grid: [[0, 0], [0, 0]]
  last: Note{}
  lines: {type: list(list(Note)), init: [[], []]}
  known: {type: list(set(int)), init: [[], [0]]}
define:
  rows: table.map(k, table[k])
  low: rows.filter(r, r.n == 0)
  of(kind): notes.filter(x, x.kind == kind)
  holds(all, k): all.exists(x, x.n == k)
  plus(x): notes + [x]
`

var (
	dataConditions = []string{
		"n < 2", "size(notes) < 2", "Note{kind: p, n: n} in notes", "notes.exists(x, x.kind == p && x.n == n)", "notes.all(x, x.n < 1)",
		"notes.exists_one(x, x.kind == q)", "size(of(p)) > 0", "holds(notes, 1)", "!holds(rows, n)", "size(low) == 1", "low.exists(r, r.kind == q)",
		"notes.all(x, notes.exists(y, y.n == x.n && y != x))", "notes.map(x, x.n).exists(v, v == 1)", "notes.exists(x, x.n == 1 && size(notes) > 1)",
		"notes.exists(at, x, at == 1 && x.kind == q)", "notes.filter(x, x.n > 0).all(at, x, at == 0)", "[0, 1].exists(n, notes.exists(x, x.n == n))",
		"table.all(k, v, v.kind == k)", "table.exists(k, p in table && table[k].n == table[p].n)", "has(table.q)", "counts == {p: 1}", "{p: 1} != counts",
		"counts.exists(k, counts[k] > 0)", "few == set([0, 1])", "sets.intersects(few, [0, 2])", "few.all(f, grid[0][f % 2] == 0)", "grid[0] == grid[1]",
		"cel.bind(b, n, rows.exists(r, r.n == b))", "last in notes",
		"size(lines[0]) > 0 && lines[0][0].n == 1", "lines[0] + [last] == lines[1]", "last in lines[1]", "1 in known[n % 2]", "known[0] == few", "true",
	}
	dataGuards      = append([]string{"i in few", "grid[i][n % 2] == 0", "notes.exists(x, x.n == i)", "rows.all(r, r.n != i)"}, dataConditions...)
	dataAssignments = []string{
		"n = (n + 1) % 3", "n = size(of(q))", "notes = notes + [Note{kind: [p, q][i], n: n % 2}]", "notes = plus(Note{kind: q, n: i})",
		"notes = notes - [Note{kind: p, n: i}] + [Note{kind: p, n: 1 - i}]", "notes = notes.filter(x, x.n != i)", "notes = previous.notes - of(p)", "notes = []",
		"few = few + [n] - [i]", "few = few - few + notes.map(x, x.n)", "few = set(table.map(k, table[k].n))", "table[[p, q][i]] = Note{kind: p, n: n % 2}",
		"table.q = last", "table = table.transformMap(k, v, k != p, v)", "counts[p] = (counts[p] + 1) % 2", "counts[q] = i", "counts = {p: i}",
		"n = size(previous.counts.filter(k, k in counts && counts[k] == 1))", "grid[i][n % 2] = 1 - grid[i][n % 2]", "grid[i] = [i, n % 2]",
		"lines[i] = size(lines[i]) < 2 ? lines[i] + [Note{n: n % 2}] : lines[i].slice(1, 2)", "lines[i] = size(lines[1 - i]) < 2 ? lines[1 - i] + [last] : []",
		"lines[0] = lines[0].filter(x, x.n == i)", "known[i] = known[i] + [n % 2]", "known[i] = known[1 - i] - [0]", "few = known[i] + [1]",
		"last.n = i", "last = size(low) > 0 ? low[0] : last",
	}
	dataChoices = []string{"{i: [0]}", "{i: [1]}", "{i: [0, 1]}", "{c: notes, i: [c.n]}", "{c: of(p), i: [1]}", "{c: table, i: [0]}", `{i: "few.filter(f, f < 2)"}`}
)

// DrawData is Draw for designs with sets, records, helpers, initial choices and a constraint.
func DrawData(t *rapid.T) *spec.Design {
	one := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	some := func(from []string, least, most int) string {
		var items []string
		for range rapid.IntRange(least, most).Draw(t, "") {
			items = append(items, fmt.Sprintf("%q", one(from...)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var text strings.Builder
	text.WriteString(dataPreamble + "actions:\n")
	for action := range rapid.IntRange(3, 5).Draw(t, "") {
		fmt.Fprintf(&text, "  - {name: a%d, each: %s, when: %s, do: %s}\n", action, one(dataChoices...), some(dataGuards, 0, 1), some(dataAssignments, 1, 3))
	}
	if rapid.Bool().Draw(t, "queues") {
		text.WriteString(`  - {name: pop, each: {i: [0, 1]}, when: "size(lines[i]) > 0", do: ["lines[i] = lines[i].slice(1, size(lines[i]))"]}` + "\n")
	}
	if rapid.Bool().Draw(t, "init") {
		fmt.Fprintf(&text, "init: {each: {i: [0, 1]}, do: %s}\n", some(dataAssignments, 0, 2))
	}
	if rapid.IntRange(0, 3).Draw(t, "constraint") == 3 {
		fmt.Fprintf(&text, "constraint: %q\n", one(dataConditions...))
	}
	fmt.Fprintf(&text, "done: %q\nsometimes: {reached: %q}\n", one(dataConditions...), one(dataConditions...))
	fmt.Fprintf(&text, "rules: [{id: r, invariant: %q}]\n", one(dataConditions...)+one(" || ", " implies ", " before ", " implies eventually ")+one(dataConditions...))
	return parse(t, text.String(), answers)
}
