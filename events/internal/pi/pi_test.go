package pi

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/pi/format"
	"github.com/reentry/reentry/events/logfile"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

const sessionHeader = `{"type":"session","version":3,"id":"s","timestamp":"2026-01-01T00:00:00Z","cwd":"/p"}`

// row writes a row. The parent "-" is null.
func row(kind, id, parent, rest string) string {
	parent = strings.Replace(fmt.Sprintf("%q", parent), `"-"`, "null", 1)
	return fmt.Sprintf(`{"type":%q,"id":%q,"parentId":%s,"timestamp":"2026-01-01T00:00:01Z",%s}`, kind, id, parent, rest)
}

// The text of each of these rows is its id.
func prompt(id, parent string) string {
	return row("message", id, parent, `"message":{"role":"user","content":"`+id+`"}`)
}

func answer(id, parent, extra string) string {
	return row("message", id, parent, `"message":{"role":"assistant","content":[{"type":"text","text":"`+id+`"}]`+extra+`}`)
}

// call is the row c, which makes the call c.
func call(parent, extra string) string {
	return row("message", "c", parent, `"message":{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"write","arguments":{}}]`+extra+`}`)
}

// result is the row r, which answers the call c.
func result(parent string) string {
	return row("message", "r", parent, `"message":{"role":"toolResult","toolCallId":"c","content":[{"type":"text","text":"r"}]}`)
}

func compaction(id, parent, kept string) string {
	return row("compaction", id, parent, `"summary":"`+id+`","firstKeptEntryId":"`+kept+`"`)
}

func edit(id, parent, target, replacement string) string {
	return row("context_edit", id, parent, `"targetId":"`+target+`","replacement":`+replacement)
}

// outcome is what the events of a file come to.
type outcome struct {
	logfile.Discard
	follower conversation.Follower
	// faults has what a built-in rule would object to.
	faults []string
}

func (o *outcome) Emit(e *events.Event) {
	entry := o.follower.Apply(e)
	switch {
	case (e.Kind == events.HistoryLeft || e.Kind == events.ItemLeft) && entry.Fate() == conversation.FateLost:
		o.faults = append(o.faults, "lost "+e.ID)
	case entry != nil && entry.Fate() == conversation.FateReturned && e.Kind != events.PromptUndone && e.Kind != events.ItemUndone:
		o.faults = append(o.faults, "returned "+e.ID)
	case e.Kind == events.ToolUnpaired || e.Kind == events.ReferenceChecked:
		o.faults = append(o.faults, string(e.Kind)+" "+e.ID)
	case e.Kind == events.LoadFailed || e.Kind == events.CompactionLifted && e.Reason != reasonUndo:
		o.faults = append(o.faults, string(e.Kind)+" "+e.Reason)
	}
}

func (o *outcome) context() string {
	var texts []string
	for _, entry := range o.follower.Context() {
		texts = append(texts, entry.Text())
	}
	return strings.Join(texts, " ")
}

func fileOf(lines ...string) *logfile.File {
	text := strings.Join(lines, "\n")
	return &logfile.File{Path: "2026_s.jsonl", Size: int64(len(text)), Content: strings.NewReader(text)}
}

func readLines(t rapid.TB, options logfile.Options, lines ...string) *outcome {
	t.Helper()
	f, o := fileOf(lines...), &outcome{}
	if !Recognize(f) {
		t.Fatal("not recognised")
	}
	if err := Plan([]*logfile.File{f}, nil)[0].Read(options, o); err != nil {
		t.Fatal(err)
	}
	return o
}

// The recordings in corpus/pi cover what pi was seen to write. These cases follow its documented format.
func TestRows(t *testing.T) {
	start := []string{sessionHeader, prompt("u1", "-"), answer("a1", "u1", "")}
	after := func(lines ...string) []string { return slices.Concat(start, lines) }
	for name, c := range map[string]struct {
		lines           []string
		options         logfile.Options
		context, faults string
	}{
		"a gateway's message beside a turn": {
			lines:   after(prompt("u2", "a1"), call("u2", ""), answer("m", "c", `,"model":"delivery-mirror"`), result("c"), answer("a2", "r", "")),
			context: "u1 a1 u2 {} r a2",
		},
		"a move to the root":  {lines: after(prompt("u2", "-")), context: "u2"},
		"a title first":       {lines: append([]string{`{"type":"title","v":1}`}, start...), context: "u1 a1"},
		"another row first":   {lines: append([]string{`{"trimmed":true}`}, start...), context: "u1 a1", faults: "load.failed no-header"},
		"a byte order mark":   {lines: append([]string{"\ufeff" + sessionHeader}, start[1:]...), context: "u1 a1", faults: "load.failed encoding"},
		"which 0.73.1 skips":  {lines: append([]string{"\ufeff" + sessionHeader}, start[1:]...), options: logfile.Options{Version: "0.73.1"}, context: "u1 a1"},
		"no header":           {lines: start[1:], context: "u1 a1", faults: "load.failed no-header"},
		"a circle of parents": {lines: []string{sessionHeader, prompt("u1", "a1"), answer("a1", "u1", "")}, context: "u1 a1", faults: "load.failed cycle"},
		"a row with no link": {
			lines: after(`{"type":"message","message":{"role":"user","content":"u2"}}`), context: "u2", faults: "lost u1, lost a1",
		},
		"an earlier row repeated":  {lines: after(prompt("u1", "-")), context: "u1", faults: "lost a1"},
		"a compaction of all":      {lines: after(compaction("s1", "a1", "s1"), prompt("u2", "s1")), context: "s1 u2"},
		"a move behind it":         {lines: after(compaction("s1", "a1", "s1"), prompt("u2", "a1")), context: "u1 a1 u2"},
		"a result taken out":       {lines: after(call("a1", ""), answer("a2", "c", "")), context: "u1 a1 {} No result provided a2", faults: "tool.unpaired c"},
		"a call taken out":         {lines: after(result("a1")), context: "u1 a1 r", faults: "tool.unpaired c"},
		"a cut inside a pair":      {lines: after(call("a1", ""), result("c"), compaction("s1", "r", "r")), context: "s1 r", faults: "tool.unpaired c"},
		"an aborted call's result": {lines: after(call("a1", `,"stopReason":"aborted"`), result("c")), context: "u1 a1 r"},
		"an edit that omits":       {lines: after(edit("e", "a1", "u1", "null")), context: "a1"},
		"an edit that rewords":     {lines: after(edit("e", "a1", "u1", `{"content":"other"}`)), context: "other a1"},
		"a release before edits": {
			lines: after(edit("e", "a1", "u1", "null")), options: logfile.Options{Version: "0.73.1"}, context: "u1 a1", faults: "returned u1",
		},
		"a cursor on another branch": {
			lines: after(prompt("u2", "a1"), prompt("u3", "a1")), options: logfile.Options{Thread: "s", Cursor: "u2"}, context: "u1 a1 u2",
		},
		"format 1": {
			lines: []string{
				`{"type":"session","id":"s","timestamp":"2026-01-01T00:00:00Z"}`,
				`{"type":"message","message":{"role":"user","content":"u1"}}`,
				`{"type":"session","id":"s","timestamp":"2026-01-01T00:00:00Z"}`,
				`{"type":"message","message":{"role":"hookMessage","content":"note"}}`,
				`{"type":"compaction","summary":"s1","firstKeptEntryIndex":3}`,
			},
			context: "s1 note",
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := readLines(t, c.options, c.lines...)
			if got := o.context(); got != c.context {
				t.Errorf("the context is %q, want %q", got, c.context)
			}
			if got := strings.Join(o.faults, ", "); got != c.faults {
				t.Errorf("the faults are %q, want %q", got, c.faults)
			}
		})
	}
}

// healthySession draws what a user can do with one pi process, and the context that it ends with.
func healthySession(t *rapid.T) (lines, context []string) {
	lines = []string{sessionHeader}
	contexts, leaf := map[string][]string{"-": nil}, "-"
	ends := []string{leaf}
	for step := range rapid.IntRange(1, 25).Draw(t, "steps") {
		if rapid.IntRange(0, 2).Draw(t, "move") == 0 {
			leaf = rapid.SampledFrom(ends).Draw(t, "to")
		}
		now, id := contexts[leaf], fmt.Sprint(step)
		prompts := slices.DeleteFunc(slices.Clone(now), func(text string) bool { return text[0] != 'u' })
		switch action := rapid.IntRange(0, 4).Draw(t, "action"); {
		case action == 0 && len(prompts) > 0:
			kept := rapid.SampledFrom(prompts).Draw(t, "kept")
			lines, leaf = append(lines, compaction("s"+id, leaf, kept)), "s"+id
			older := slices.DeleteFunc(slices.Clone(now[slices.Index(now, kept):]), func(text string) bool { return text[0] == 's' })
			contexts[leaf] = append([]string{leaf}, older...)
		case action == 1:
			lines, leaf = append(lines, row("branch_summary", "b"+id, leaf, `"summary":"b`+id+`"`)), "b"+id
			contexts[leaf] = append(slices.Clone(now), leaf)
		default:
			lines, leaf = append(lines, prompt("u"+id, leaf), answer("a"+id, "u"+id, "")), "a"+id
			contexts[leaf] = append(slices.Clone(now), "u"+id, leaf)
		}
		ends = append(ends, leaf)
	}
	return lines, contexts[leaf]
}

func TestMovesAndCompactionsInAnyOrderAreNoFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, want := healthySession(t)
		o := readLines(t, logfile.Options{}, lines...)
		if got := o.context(); got != strings.Join(want, " ") || len(o.faults) > 0 {
			t.Fatalf("the context is %q with the faults %v, want %q", got, o.faults, want)
		}
	})
}

type recorder struct {
	logfile.Discard
	events []string
}

func (r *recorder) Emit(e *events.Event) {
	r.events = append(r.events, fmt.Sprint(e.Kind, e.ID, e.Reason))
}

func TestAForecastChangesNothingThatFollows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, _ := healthySession(t)
		f := fileOf(append(lines, call("missing", ""), prompt("u", "c"))...)
		run := func(forecasts bool) []string {
			sink := &recorder{}
			r := newReader(f, "s", logfile.Options{}, sink)
			_ = logfile.Scan(f, sink, func(line int, row *format.Row) bool {
				r.feed(line, row)
				if fed := len(sink.events); forecasts {
					r.restart.forecast(logfile.Options{})
					sink.events = sink.events[:fed]
				}
				return true
			})
			r.restart.forecast(logfile.Options{})
			return sink.events
		}
		if with, without := run(true), run(false); !slices.Equal(with, without) {
			t.Fatalf("with forecasts:\n%v\nwithout:\n%v", with, without)
		}
	})
}
