package jsonl_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/reentry/reentry/events/jsonl"
)

type record struct {
	N int `json:"n"`
}

func scan(r io.Reader) ([]string, error) {
	var seen []string
	err := jsonl.Scan(r, func(line int, r *record) bool {
		seen = append(seen, fmt.Sprintf("%d: %d", line, r.N))
		return true
	}, func(line int, cause error) { seen = append(seen, fmt.Sprintf("%d: %v", line, cause)) })
	return seen, err
}

func TestDamagedLines(t *testing.T) {
	got, err := scan(iotest.OneByteReader(strings.NewReader(
		"{\"n\":1}\r\n\n{\"n\":2} {\"n\":3}\n{\"n\":4}{\"n\n[1]\n{\"n\":\"five\"}\n{\"n\":6,}\n{\"n\":7}")))
	want := []string{
		"1: 1", "3: 2", "3: 3", "4: 4", "4: the line is cut short", "5: not a JSON object",
		`6: field "n" does not hold a valid int`, "7: not valid JSON at byte 8", "8: 7",
	}
	if err != nil || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestRecordsComeInFileOrderWhateverTheirSize(t *testing.T) {
	var text strings.Builder
	var want []string
	for n := range 20_000 {
		padding := n % 50
		if n%4000 == 0 {
			padding = n * 300
		}
		fmt.Fprintf(&text, "{\"pad\":\"%s\",\"n\":%d}\n", strings.Repeat("x", padding), n)
		want = append(want, fmt.Sprintf("%d: %d", n+1, n))
	}
	if got, err := scan(strings.NewReader(text.String())); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d records and %v, want %d in order", len(got), err, len(want))
	}
}

// The race detector shows a read that goes on after the scan, when the caller may use the reader again.
func TestAScanStopsWhereItIsTold(t *testing.T) {
	short, long := strings.Repeat("{\"n\":1}\n", 50_000), `{"pad":"`+strings.Repeat("x", 5<<20)+"\"}\n"
	for _, last := range []int{1, 49_999, 50_001, 50_002, 60_000} {
		text, visited := strings.NewReader(short+long+long+short), 0
		err := jsonl.Scan(text, func(line int, _ *record) bool { visited++; return line < last }, nil)
		text.Reset("")
		if err != nil || visited != last {
			t.Errorf("told to stop at line %d, it visits %d, with the error %v", last, visited, err)
		}
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAnEndlessLineIsRefusedAtItsNumber(t *testing.T) {
	got, err := scan(io.MultiReader(strings.NewReader("{\"n\":1}\n"), zeros{}))
	if failure, ok := errors.AsType[*jsonl.LineError](err); !ok || failure.Line != 2 || !errors.Is(err, jsonl.ErrLongLine) || len(got) != 1 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNestingPastTheLimitSkipsOnlyThatLine(t *testing.T) {
	got, err := scan(strings.NewReader(`{"x":` + strings.Repeat("[", 1_000_000) + "\n{\"n\":2}"))
	if err != nil || len(got) != 2 || !strings.Contains(got[0], "depth") || got[1] != "2: 2" {
		t.Errorf("got %.200q, %v", got, err)
	}
}
