package expr_test

import "testing"

func TestALoopTakesTheKeysOfAnyMapInOrder(t *testing.T) {
	for _, condition := range []string{
		`{"d": 0, "b": 0, "e": 0, "a": 0, "c": 0}.map(k, k).join("") == "abcde"`,
		`{10: 0, 9: 0, -1: 0, 2: 0}.transformList(k, v, k) == [-1, 2, 9, 10]`,
		`event.text.split("").transformMapEntry(i, c, {c: i}).filter(k, k != "c").join("") == "abde"`,
		`cel.bind(m, args.transformMapEntry(k, v, {k: 0, "z": 0, v: 0, "a": 0}), dyn(m).map(k, k)) == ["a", "cmd", "dbeac", "z"]`,
	} {
		// cel-go's own order is random, so one try could pass by chance.
		for range 10 {
			if holds, err := holdsOn(t, condition, "dbeac"); !holds || err != nil {
				t.Fatalf("%s: got %t, %v", condition, holds, err)
			}
		}
	}
}
