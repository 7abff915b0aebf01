package codex_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec"
)

const (
	early   = "0.128.0"
	current = "0.153.4"
	newest  = "0.177.3"
)

var builtin = sync.OnceValue(spec.Builtin)

type object = map[string]any

// home is a folder of logs in the making.
type home struct {
	testing.TB
	files []*file
	// ticks orders both ids and times.
	ticks int
}

type file struct {
	name string
	bytes.Buffer
}

func newHome(t testing.TB) *home { return &home{TB: t} }

func (h *home) create(name string) *file {
	f := &file{name: name}
	h.files = append(h.files, f)
	return f
}

func (h *home) remove(f *file) {
	h.files = slices.DeleteFunc(h.files, func(other *file) bool { return other == f })
}

func (h *home) newID() string {
	made := h.now().UnixMilli()
	return fmt.Sprintf("%08x-%04x-7000-8000-000000000000", made>>16, made&0xffff)
}

func (h *home) now() time.Time {
	h.ticks++
	return time.UnixMilli(1_800_000_000_000 + int64(h.ticks)).UTC()
}

func (f *file) put(line object) {
	if err := json.MarshalWrite(f, line, json.Deterministic(true)); err != nil {
		panic(err)
	}
	f.WriteByte('\n')
}

// save writes the logs as they stand to a new folder.
func (h *home) save() []string {
	dir := h.TempDir()
	for _, f := range h.files {
		if err := os.WriteFile(filepath.Join(dir, f.name), f.Bytes(), 0o600); err != nil {
			h.Fatal(err)
		}
	}
	return []string{dir}
}

func (h *home) check() *checker.Report {
	report, err := checker.CheckLogs(h.save(), checker.Options{Policies: builtin()})
	if err != nil {
		h.Fatal(err)
	}
	return report
}

// wantFindings takes the rules of all errors and warnings, in alphabetical order.
func (h *home) wantFindings(want ...string) *checker.Report {
	h.Helper()
	report := h.check()
	var got []string
	for _, finding := range report.Findings {
		if finding.Severity != checker.Note {
			got = append(got, finding.Rule)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) || len(report.Errors) > 0 {
		h.Errorf("findings %v, want %v\n%+v\n%v", got, want, report.Findings, report.Errors)
	}
	return report
}

func (h *home) restore(options checker.RestoreOptions) *checker.RestoreReport {
	report, err := checker.Restore(h.save(), options)
	if err != nil {
		h.Fatal(err)
	}
	return report
}

// wantRestore takes the verdict and the prompts, as in "durable: a b".
func (h *home) wantRestore(options checker.RestoreOptions, want string) {
	h.Helper()
	report := h.restore(options)
	if len(report.Threads) != 1 {
		h.Fatalf("restore gives %+v", report)
	}
	thread := report.Threads[0]
	if got := strings.TrimSpace(string(thread.Verdict) + ": " + strings.Join(thread.Prompts, " ")); got != want {
		h.Errorf("restore %+v gives %q, want %q: %v", options, got, want, thread.Reasons)
	}
}

// wantContext takes what a restart gives the model, as in "prompt:a reply:done".
// A call or a result is shown by its id, and what Codex makes up has a star.
func (h *home) wantContext(options checker.RestoreOptions, want string) {
	h.Helper()
	var got []string
	for _, item := range h.restore(options).Threads[0].Context {
		name := string(item.Kind) + ":" + cmp.Or(item.ID, item.Text)
		if item.MadeUp {
			name += "*"
		}
		got = append(got, strings.ReplaceAll(name, summary, "S"))
	}
	if strings.Join(got, " ") != want {
		h.Errorf("as %q the context is\n     %s\nwant %s", options.Version, strings.Join(got, " "), want)
	}
}

// events returns those of one kind in the trace.
func (h *home) events(kind events.Kind) (found []events.Event) {
	h.Helper()
	inputs := logs.Find(h.save())
	defer inputs.Close()
	var trace bytes.Buffer
	if _, err := inputs.WriteTrace(&trace, logs.TraceOptions{Warn: func(string, int, string) {}}); err != nil {
		h.Fatal(err)
	}
	for line := range bytes.Lines(trace.Bytes()) {
		var event events.Event
		if err := json.Unmarshal(line, &event); err != nil {
			h.Fatal(err)
		}
		if event.Kind == kind {
			found = append(found, event)
		}
	}
	return found
}

// wantCounts takes how many events there are of some kinds.
func (h *home) wantCounts(want map[events.Kind]int) {
	h.Helper()
	for kind, n := range want {
		if got := h.events(kind); len(got) != n {
			h.Errorf("%d %s events, want %d: %+v", len(got), kind, n, got)
		}
	}
}

// wantCause takes some words that the evidence of a rule's finding has.
func wantCause(t testing.TB, report *checker.Report, rule, words string) {
	t.Helper()
	for _, finding := range report.Findings {
		if finding.Rule == rule && strings.Contains(finding.Evidence[len(finding.Evidence)-1].Detail, words) {
			return
		}
	}
	t.Errorf("no finding of %s says %q: %+v", rule, words, report.Findings)
}

func wantProblem(t testing.TB, problems []checker.Problem, text string) {
	t.Helper()
	if len(problems) != 1 || !strings.Contains(problems[0].String(), text) {
		t.Errorf("got %v, want one that says %q", problems, text)
	}
}

func undecided(report *checker.Report, rule string) bool {
	return slices.ContainsFunc(report.Rules, func(r checker.RuleResult) bool { return r.ID == rule && r.Undecided > 0 })
}
