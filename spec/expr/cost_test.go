package expr_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

func holdsOn(t *testing.T, condition, text string) (bool, error) {
	t.Helper()
	file, err := source.Parse("e.yaml", []byte("|\n  "+condition))
	if err != nil {
		t.Fatal(err)
	}
	compiled := expr.Scope{"event.text": cel.StringType, "args": cel.MapType(cel.StringType, cel.DynType)}.Compile(file.Root.Text(), cel.BoolType)
	if err := file.Err(); err != nil {
		t.Fatal(err)
	}
	variables, err := cel.NewActivation(map[string]any{"event.text": text, "args": map[string]any{"cmd": text}})
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Holds(variables)
}

func TestWorkThatIsLinearInTheTextIsNeverTooCostly(t *testing.T) {
	text := strings.Repeat("A line.\n", 40_000) + "DROP TABLE"
	for _, condition := range []string{
		`["truncate", "drop table"].exists(w, event.text.lowerAscii().contains(w))`,
		`lists.range(500).all(n, !event.text.contains("x" + string(n)))`,
		`event.text.split("\n").exists(line, ["ALTER", "DROP"].exists(w, line.trim().startsWith(w)))`,
		`args.cmd.split("\n").filter(line, line.matches("^DROP")).size() == 1`,
		`event.text.replace("\n", " ").split(" ").map(w, w.lowerAscii()).join("").endsWith("droptable")`,
	} {
		if holds, err := holdsOn(t, condition, text); !holds || err != nil {
			t.Errorf("%s: got %t, %v", condition, holds, err)
		}
	}
}

func TestOtherWorkHasALimit(t *testing.T) {
	text := strings.Repeat("line\n", 2_000)
	for _, condition := range []string{
		`lists.range(1000).all(a, lists.range(1000).all(b, a + b >= 0))`,
		`lists.range(90000).distinct().size() > 0`,
		`sets.contains(lists.range(40000), lists.range(40000))`,
		`event.text.split("\n").all(a, event.text.split("\n").all(b, a + b != "x"))`,
		`event.text.split("\n").map(line, event.text + event.text + event.text + line).size() > 0`,
	} {
		if _, err := holdsOn(t, condition, text); !errors.Is(err, expr.ErrCostly) {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}

func TestAChargedValueCanBeIndexed(t *testing.T) {
	for _, condition := range []string{`[1].all(x, ([x] + [0])[0] == 1)`, `lists.range(size(event.text))[1] == 1`} {
		if holds, err := holdsOn(t, condition, "ab"); !holds {
			t.Errorf("%s does not hold: %v", condition, err)
		}
	}
}

func TestWhatIsCountedCanBeIndexed(t *testing.T) {
	for _, condition := range []string{
		`args.all(k, "b" in [["a"], ["b"]][size(k) % 2])`,
		`args.all(k, args["c" + k.substring(1)].contains("b"))`,
		`args.all(k, ([k] + [event.text])[1] == "a b")`,
		`args.all(k, event.text.split(" ")[size(k) - 2].lowerAscii() == "b")`,
		`lists.range(3)[1] == 1 && (size(args) > 0 ? args : {}).cmd.contains("b")`,
	} {
		if holds, err := holdsOn(t, condition, "a b"); !holds || err != nil {
			t.Errorf("%s: got %t, %v", condition, holds, err)
		}
	}
}
