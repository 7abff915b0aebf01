package design_test

import (
	"strings"
	"testing"

	"github.com/reentry/reentry/spec/design"
)

const data = `names: [a, b]
records:
  Worker: {epoch: int, phase: string, seen: set(int), last: Note}
  Note: {text: string, n: int}
state:
  w: {type: Worker, init: {epoch: 1, phase: a, seen: [2, 1, 2]}}
  notes: {type: set(Note), init: [{text: b}, "Note{text: a, n: n}"]}
  s: set([3, 1, 2])
  m: {c: 3, a: 1, b: 2}
  n: 5
  out: {type: dyn, init: 0}
define:
  twice(x): x + x
  above(xs, least): xs.filter(x, x > least)
  plus(k): k + n
  epochOf(worker): worker.epoch
  newest(): w.last
actions:
  - name: go
    do:
      - |
        `

// after runs an assignment, and shows the variable that it assigns.
func after(assignment string) (string, error) {
	d, err := design.Parse("d.yaml", []byte(data+assignment), nil)
	if err != nil {
		return "", err
	}
	state := d.Initial()
	if _, err := d.Run(d.Actions[0], nil, d.Initial(), state); err != nil {
		return "", err
	}
	for i, variable := range d.Variables {
		if strings.IndexAny(assignment, " .") == len(variable.Name) && strings.HasPrefix(assignment, variable.Name) {
			return d.Show(state[i]), nil
		}
	}
	return "", nil
}

func TestSetsRecordsAndHelpers(t *testing.T) {
	for assignment, want := range map[string]string{
		`s = s + [0, 2] - [3]`:    `set([0, 1, 2])`,
		`s = s.filter(x, x != 2)`: `set([1, 3])`,
		`s = s - s`:               `set([])`,
		`out = [s == set([1, 2, 3, 3]), 2 in s, 4 in s, size(s) == 3]`:                           `[true, true, false, true]`,
		`out = [sets.contains(s, [1, 2]), sets.intersects([7], s), sets.equivalent(s, s + [1])]`: `[true, false, true]`,
		`out = set([set([2, 1]), set([1, 2])])`:                                                  `set([set([1, 2])])`,
		`out = set([dyn("[1]"), dyn([1])])`:                                                      `set(["[1]", [1]])`,
		`out = notes.map(x, x.text)`:                                                             `[a, b]`,
		`out = Note{n: 5, text: a} in notes`:                                                     `true`,
		`w.last.n = 7`:                                                                           `Worker{epoch: 1, phase: a, seen: set([1, 2]), last: Note{text: "", n: 7}}`,
		`w = Worker{seen: [2, 1]}`:                                                               `Worker{epoch: 0, phase: "", seen: set([1, 2]), last: Note{text: "", n: 0}}`,
		`w.seen = []`:                                                                            `Worker{epoch: 1, phase: a, seen: set([]), last: Note{text: "", n: 0}}`,
		`out = [twice(2), twice("x"), twice(twice([1]))]`:                                        `[4, "xx", [1, 1, 1, 1]]`,
		`out = above(s, 1)`:                                                                      `[2, 3]`,
		`out = [1].map(n, plus(n))`:                                                              `[6]`,
		`n = epochOf(w) + newest().n`:                                                            `1`,
		`out = cel.bind(x, [], [x + [1], x + [2], x])`:                                           `[[1], [2], []]`,
		`out = m.transformMap(k, v, k != "z", v).map(k, k)`:                                      `[a, b, "c"]`,
		`out = {3: 0, 10: 0, 1: 0, 2: 0}.transformList(k, v, k)`:                                 `[1, 2, 3, 10]`,
	} {
		if got, err := after(assignment); got != want || err != nil {
			t.Errorf("%s\ngives %s, %v\nwant  %s", assignment, got, err, want)
		}
	}
}

func TestMistakesWithData(t *testing.T) {
	for assignment, want := range map[string]string{
		`w.epohc = 1`:          `22:11: Worker has no field "epohc"`,
		`n = w.epohc`:          `did you mean "epoch"?`,
		`w = Worker{epohc: 1}`: `Worker has no field "epohc"`,
		`w = Wroker{}`:         `did you mean "Worker"?`,
		`w = Note{}`:           `this is Note, where Worker is needed`,
		`w.epoch = a`:          `this is string, where int is needed`,
		`w = {"epoch": 1}`:     `write Worker{field: value}`,
		`n = w.last.epoch`:     `Note has no field "epoch"`,
		`n = w.last.zzzzz`:     `choose from n, text`,
		`s = {}`:               `[] for the empty set`,
		`n = s[0]`:             `[...] cannot be applied to (set(int), int)`,
		`s = true ? [] : s`:    `? : cannot be applied`,
		`n = math.greatest(s)`: `math.greatest cannot be applied`,
		`out = s.sortBy(x, x)`: `: sortBy cannot be applied`,
		`n = twice(a)`:         `this is string, where int is needed`,
		`n = twice(1, 2)`:      `this does not fit twice(x)`,
		`n = twise(1)`:         `did you mean "twice"?`,
		`n = twice`:            `twice is a helper`,
		`s = s + [a]`:          `+ cannot be applied`,
		`out = s == []`:        `set(l) makes one of a list`,
		`out = cel.bind(big, set(lists.range(9000)), lists.range(9000).all(i, big - [i] != big))`: `costs more than the limit`,
		`s[0] = 1`:                  `s = s + [x] adds an element`,
		`out = n.map(x, x)`:         `a loop cannot go through int`,
		`s = dyn([a])`:              `the value is string, where int is needed`,
		`n = above(s, 1 / 0)[0]`:    `division by zero`,
		`out = twice(dyn(true))`:    `13:15: no such overload`,
		`w = Worker{epoch: dyn(a)}`: `Worker.epoch: the value is string`,
		`out = lists.range(999).map(i, above(lists.range(999), i))`: `costs more than the limit`,
	} {
		if got, err := after(assignment); err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), "^") != 1 {
			t.Errorf("%s\ngives %s, %v\nwant  %s", assignment, got, err, want)
		}
	}
}

func TestAMistakeInAHelperNamesTheCallThatCausedIt(t *testing.T) {
	_, err := after(`n = epochOf(w) + epochOf(w.last)`)
	for _, want := range []string{`16:26: Note has no field "epoch"`, `22:33: epochOf cannot take (Note)`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
