package events_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/native"
	"github.com/reentry/reentry/events/logfile"
)

// version1 has every field, as the first release wrote it.
const version1 = `{"kind":"trace","version":1}
{"kind":"tool.call","thread":"t","id":"i","turn":"n","ref":"r","process":"p","time":"2026-01-02T03:04:05Z","ok":true,"effect":true,` +
	`"name":"shell","reason":"why","detail":"cause","text":"a\nb","digest":"d","length":3,"task":"k","lineage":"l","generation":2,"ordinal":7,` +
	`"unseen":["view.kept"],"attrs":{"a":[1,"x"]},"file":"log.jsonl","line":9}
`

func written(t *testing.T, trace []events.Event) string {
	t.Helper()
	var text strings.Builder
	writer := events.NewWriter(&text)
	for i := range trace {
		if err := writer.Write(&trace[i]); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// reading is what the reader of traces makes of a text.
type reading struct {
	logfile.Discard
	events []events.Event
	// problems holds the warnings and then the error, one a line.
	problems string
}

func (r *reading) Emit(event *events.Event) { r.events = append(r.events, *event) }

func (r *reading) Warn(file string, line int, message string) {
	r.problems += fmt.Sprintf("%s:%d: %s\n", file, line, message)
}

func read(text string) *reading {
	r := &reading{}
	file := &logfile.File{Path: "t.jsonl", Size: int64(len(text)), Content: strings.NewReader(text)}
	if err := native.Unit(file).Read(logfile.Options{}, r); err != nil {
		r.problems += err.Error() + "\n"
	}
	return r
}

func TestVersion1OpensWhole(t *testing.T) {
	want := []events.Event{{
		Kind: events.ToolCall, Thread: "t", ID: "i", Turn: "n", Ref: "r", Process: "p", Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		OK: true, Effect: true, Name: "shell", Reason: "why", Detail: "cause", Text: "a\nb", Digest: "d", Length: 3,
		Task: "k", Lineage: "l", Generation: 2, Ordinal: 7, Unseen: []events.Kind{events.ViewKept},
		Attrs: map[string]any{"a": []any{1.0, "x"}}, File: "log.jsonl", Line: 9,
	}}
	if got := read(version1); got.problems != "" || !reflect.DeepEqual(got.events, want) {
		t.Errorf("got %+v", got)
	}
	if got := written(t, want); got != version1 {
		t.Errorf("wrote %s", got)
	}
}

func TestProblemsAreSaidAtTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n{\"id\":\"p1\"}":                   `t.jsonl:2: line skipped: the event has no "kind"`,
		`{"kind":"tool.call","ok":"yes"}`:     `t.jsonl:1: the event cannot be checked: field "ok" does not hold a valid bool`,
		`{"kind":"tool.call","time":"today"}`: `t.jsonl:1: the event cannot be checked: field "time" does not hold a valid RFC 3339 time`,
		`{"kind":"trace","version":2}`:        `t.jsonl:1: this release reads trace version 1, not 2`,
	} {
		if got := read(text).problems; got != want+"\n" {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestMeasureIgnoresSpaceAroundTheText(t *testing.T) {
	a, b := events.Event{Text: "déploy"}, events.Event{Text: " déploy\n"}
	a.Measure()
	b.Measure()
	if a.Digest == "" || a.Digest != b.Digest || a.Length != 6 || b.Length != 6 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func FuzzATraceSurvivesWritingAndReading(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte("\ufeff{\"kind\":\"a\"}\r\n\r\n{\"kind\":\"trace\"}{\"kind\":\"b\",\"attrs\":{}}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		first := written(t, read(string(text)).events)
		if second := written(t, read(first).events); second != first {
			t.Fatalf("%s\nbecame\n%s", first, second)
		}
	})
}
