package claude_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
	"github.com/reentry/reentry/events/logfile"
)

type fields = map[string]any

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// log builds a transcript. Rows are one second apart, and each follows the one
// before unless from says otherwise. A prompt's text is "say " and its id.
type log struct {
	session, version string
	tip              any
	clock            time.Time
	// A call that follows lastCall is part of the same message.
	lastCall, message string
	// extra goes into every row.
	extra func(id string) fields
	text  strings.Builder
}

func newLog(session string) *log { return &log{session: session, version: "2.1.358", clock: epoch} }

func (l *log) release(version string) *log { l.version = version; return l }
func (l *log) from(parent any) *log        { l.tip = parent; return l }
func (l *log) wait(d time.Duration) *log   { l.clock = l.clock.Add(d); return l }

func (l *log) line(record fields) *log {
	if record["sessionId"] == nil {
		record["sessionId"] = l.session
	}
	text, err := json.Marshal(record, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	l.text.Write(append(text, '\n'))
	return l
}

func (l *log) row(kind, id string, more ...fields) *log {
	l.wait(time.Second)
	record := fields{"type": kind, "uuid": id, "parentUuid": l.tip, "timestamp": l.clock, "version": l.version}
	if l.extra != nil {
		more = append(more, l.extra(id))
	}
	for _, m := range more {
		maps.Copy(record, m)
	}
	return l.line(record).from(id)
}

func says(content any) fields { return fields{"message": fields{"content": content}} }

func (l *log) prompt(id string, more ...fields) *log {
	return l.row("user", id, append([]fields{says("say " + id)}, more...)...)
}

func (l *log) reply(id string, more ...fields) *log {
	return l.row("assistant", id, append([]fields{{"message": fields{"id": "for-" + id, "content": "fine"}}}, more...)...)
}

// turns adds the prompt p<n> and the reply r<n> for each n.
func (l *log) turns(numbers ...int) *log {
	for _, n := range numbers {
		l.prompt(fmt.Sprint("p", n)).reply(fmt.Sprint("r", n))
	}
	return l
}

func (l *log) call(id string) *log {
	if l.tip != l.lastCall {
		l.message = "for-" + id
	}
	l.lastCall = id
	return l.row("assistant", id, fields{"message": fields{"id": l.message, "content": []fields{{"type": "tool_use", "id": id, "name": "Bash"}}}})
}

func (l *log) result(call string) *log {
	return l.from(call).row("user", call+"-result", says([]fields{{"type": "tool_result", "tool_use_id": call}}))
}

// compact adds the boundary id and the summary id-summary.
func (l *log) compact(id string, preserved ...string) *log {
	meta := fields{"trigger": "auto"}
	if len(preserved) > 0 {
		meta["preservedMessages"] = fields{"anchorUuid": id + "-summary", "uuids": preserved}
	}
	return l.boundary(id, meta)
}

func (l *log) boundary(id string, meta fields) *log {
	l.row("system", id, fields{"subtype": "compact_boundary", "parentUuid": nil, "logicalParentUuid": l.tip, "compactMetadata": meta})
	return l.row("user", id+"-summary", says("so far"), fields{"isCompactSummary": true})
}

func (l *log) hint(leaf string) *log { return l.line(fields{"type": "last-prompt", "leafUuid": leaf}) }

func (l *log) storedRewind(leaf any, cut string) *log {
	return l.line(fields{"type": "last-prompt", "leafUuid": leaf, "explicit": true, "rewound": true, "cutUuid": cut}).from(leaf)
}

// exit adds the row that a process writes as it ends.
func (l *log) exit() *log {
	return l.line(fields{"type": "cost-state", "startTime": epoch.UnixMilli(), "totalDuration": l.clock.Sub(epoch).Milliseconds()})
}

func (l *log) queue(operation string, content ...string) *log {
	record := fields{"type": "queue-operation", "operation": operation, "timestamp": l.wait(time.Second).clock}
	if len(content) > 0 {
		record["content"] = content[0]
	}
	return l.line(record)
}

func (l *log) blob(prompt string) *log {
	return l.line(fields{"type": "api-request-blob", "hash": prompt, "message": fields{"role": "user", "content": "say " + prompt}})
}

// request logs a request that holds these prompts, and its reply.
func (l *log) request(reply string, prompts ...string) *log {
	var tail []string
	for _, p := range prompts {
		l.blob(p)
		tail = append(tail, p, "a reply")
	}
	l.line(fields{"type": "api-request", "id": "for-" + reply, "querySource": "sdk", "keep": 0, "tail": tail[:len(tail)-1]})
	return l.reply(reply, fields{"requestRef": "for-" + reply})
}

// forkOf makes the rows that follow copies of the source's. A row keeps its id
// there, less one trailing apostrophe.
func (l *log) forkOf(source string) *log {
	l.extra = func(id string) fields {
		return fields{"forkedFrom": fields{"sessionId": source, "messageUuid": strings.TrimSuffix(id, "'")}}
	}
	return l
}

func (l *log) own() *log { l.extra = nil; return l }

func (l *log) file() *logfile.File { return file(l.session+".jsonl", l.text.String()) }

func file(path, text string) *logfile.File {
	return &logfile.File{Path: path, Size: int64(len(text)), Content: strings.NewReader(text)}
}

// trace is a logfile.Sink that keeps everything.
type trace struct {
	events            []events.Event
	warnings, ignored []string
}

func (t *trace) Emit(e *events.Event) {
	t.events = append(t.events, *e)
	t.events[len(t.events)-1].Measure()
}

func (t *trace) Ignore(what string) { t.ignored = append(t.ignored, what) }
func (t *trace) Warn(file string, line int, message string) {
	t.warnings = append(t.warnings, fmt.Sprintf("%s:%d: %s", file, line, message))
}

func read(t testing.TB, options logfile.Options, cursors []events.Event, files ...*logfile.File) *trace {
	t.Helper()
	var got trace
	for _, unit := range claude.Plan(files, cursors) {
		if err := unit.Read(options, &got); err != nil {
			t.Fatal(err)
		}
	}
	return &got
}

func readLogs(t testing.TB, logs ...*log) *trace {
	t.Helper()
	var files []*logfile.File
	for _, l := range logs {
		files = append(files, l.file())
	}
	return read(t, logfile.Options{}, nil, files...)
}

func (t *trace) of(thread string) *trace {
	return &trace{events: slices.DeleteFunc(slices.Clone(t.events), func(e events.Event) bool { return e.Thread != thread })}
}

func (t *trace) all(kinds ...events.Kind) []events.Event {
	return slices.DeleteFunc(slices.Clone(t.events), func(e events.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// list gives the events of some kinds as "kind id".
func (t *trace) list(kinds ...events.Kind) string {
	var items []string
	for _, e := range t.all(kinds...) {
		items = append(items, strings.TrimSpace(fmt.Sprint(e.Kind, " ", e.ID)))
	}
	return strings.Join(items, ", ")
}

// outcome is what became of the prompts of a thread. Each field lists ids.
type outcome struct{ restored, undone, back, lost string }

func (t *trace) outcome() outcome {
	var history, undone, back, lost []string
	remove := func(ids []string, id string) []string {
		return slices.DeleteFunc(ids, func(other string) bool { return other == id })
	}
	for _, e := range t.events {
		switch e.Kind {
		case events.PromptRecorded:
			history = append(history, e.ID)
		case events.PromptUndone:
			undone = append(undone, e.ID)
		case events.PromptRedone:
			undone = remove(undone, e.ID)
		case events.HistoryLeft:
			history = remove(history, e.ID)
			if e.Reason != events.ReasonSummarised && !slices.Contains(undone, e.ID) {
				lost = append(lost, e.ID)
			}
		case events.HistoryEntered:
			history = remove(history, e.ID)
			at := slices.Index(history, e.Ref)
			if at < 0 {
				at = len(history)
			}
			history = slices.Insert(history, at, e.ID)
		}
		if (e.Kind == events.HistoryEntered || e.Kind == events.HistoryStayed) && slices.Contains(undone, e.ID) {
			back = append(back, e.ID)
		}
	}
	join := func(ids []string) string { return strings.Join(ids, " ") }
	return outcome{join(history), join(undone), join(back), join(lost)}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
