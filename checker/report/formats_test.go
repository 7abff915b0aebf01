package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/events"
)

// liveTexts would each do something in a terminal, a page, XML or a CI log.
var liveTexts = []string{
	`</script><img src=x onerror="document.title='ran'">`, "<!--<script>", `]]></failure>&amp;"'`, "x\n::error::made up", "::error::made up", "\r::stop-commands::x",
	"##[error]made up", "###[error]x ##vso[task.complete]", "##teamcity[message]", "[[ATTACHMENT|notes.txt]]",
	"\x1b[2J\x07\x00\x7f\u009b", "a\u202eb\u2028c\u200f\ufffe", "\xff\xc3(", "__proto__",
}

// withText returns a check and a search that have the text wherever a log or a design could put it.
func withText(t *testing.T, text string) []report.Document {
	trace := revival(text, text, text)
	trace[6].Detail = text
	trace = append(trace, events.Event{Kind: events.Kind(text), Thread: text, ID: text, Name: text, Process: text, File: text})
	check := checked(trace, checker.Options{})
	check.Errors, check.Warnings = []checker.Problem{{Message: text}}, []checker.Problem{{File: text, Line: 1, Message: text}}

	search := faultMatrix(t, trimDesign(), trimDesign())
	search.Search.Subject, search.Search.Remarks, search.Doubts = text, []string{text}, []string{text}
	search.Matrix[0].Design, search.Matrix[0].Rows[1].Fault = text, text
	search.Findings[0].Steps[0] = checker.Step{
		Action: text, Args: map[string]string{"a": text}, Changes: []checker.Change{{Name: text, From: text, To: text}}, Notes: []string{text}, Events: trace,
	}
	return []report.Document{check, search}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	obeyed := regexp.MustCompile(`(?m)##\w*\[|^\s*::(error::made|stop-commands)`)
	for _, live := range liveTexts {
		for _, d := range withText(t, live) {
			for _, format := range report.Formats() {
				text := render(t, d, format)
				control := strings.IndexFunc(text, func(r rune) bool {
					return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
				})
				if !utf8.ValidString(text) || control >= 0 || obeyed.MatchString(text) {
					t.Errorf("%q is live in the %s of %s: control character at %d, command %q", live, format, d.Command, control, obeyed.FindString(text))
				}
			}
			wantSoundStructure(t, d)
		}
	}
}

func wantSoundStructure(t *testing.T, d report.Document) {
	t.Helper()
	validSARIF(t, d)
	if junitOutcomes(t, d)["undone-stays-undone"] != "failure" || strings.Contains(render(t, d, "junit"), "[[ATTACHMENT|") {
		t.Errorf("the XML is changed:\n%s", render(t, d, "junit"))
	}
	if got, want := strings.Count(render(t, d, "github"), "\n"), 1+len(d.Findings)+len(d.Errors)+len(d.Warnings); got != want {
		t.Errorf("%d annotations, want %d", got, want)
	}
	page := render(t, d, "html")
	if strings.Count(page, "<script") != 2 || strings.Count(page, "</script") != 2 || strings.Contains(page, "<img") || strings.Contains(page, "<!--") {
		t.Errorf("the page's markup is changed for %q", d.Findings[0].Message)
	}
}

func TestJSONKeepsTheTextThatItEscapes(t *testing.T) {
	for _, live := range slices.DeleteFunc(slices.Clone(liveTexts), func(text string) bool { return !utf8.ValidString(text) }) {
		var got struct {
			Findings []checker.Finding `json:"findings"`
		}
		if err := json.Unmarshal([]byte(render(t, withText(t, live)[0], "json")), &got); err != nil || got.Findings[0].Thread != live {
			t.Errorf("%q comes back as %+v, %v", live, got.Findings, err)
		}
	}
}

func TestRedactKeepsTextOutOfEveryFormat(t *testing.T) {
	trace := append(revival("a.jsonl", "t", "rotate the hunter2 key"),
		events.Event{Kind: events.InputAccepted, Thread: "t", ID: "i1", Text: "hunter2"},
		events.Event{Kind: "own.kind", Thread: "t", Text: "hunter2", Attrs: map[string]any{"note": "hunter2"}},
	)
	for _, redact := range []bool{false, true} {
		search := verified(t, checker.SearchOptions{})
		search.Findings[0].Steps[0].Events[0].Attrs = map[string]any{"note": "hunter2"}
		digest := search.Findings[0].Steps[0].Events[0].Digest
		for _, d := range []report.Document{checked(trace, checker.Options{Redact: redact}), search, faultMatrix(t, trimDesign())} {
			d.Redact = redact
			for _, format := range report.Formats() {
				text := render(t, d, format)
				if strings.Contains(text, "hunter2") == redact || redact && strings.Contains(text, digest) {
					t.Errorf("with redact %v, the %s of %s is:\n%.2000s", redact, format, d.Command, text)
				}
			}
		}
	}
}

func TestSuppressedAndCappedFindingsAreCounted(t *testing.T) {
	var trace []events.Event
	for _, thread := range []string{"a", "b", "c", "d"} {
		trace = append(trace, revival("a.jsonl", thread, "deploy")...)
	}
	accepted := checked(trace, checker.Options{}).Findings[0].Fingerprint
	d := checked(trace, checker.Options{Baseline: []string{accepted}, MaxFindings: 1})
	for _, format := range report.Formats() {
		if format == "json" {
			wantParts(t, render(t, d, format), `"suppressed": 1`, `"omitted": 2`)
		} else {
			wantParts(t, render(t, d, format), "1 finding in the baseline", "2 more findings left out")
		}
	}
}

func TestEveryFormatQuotesWhatTheUserTyped(t *testing.T) {
	setup := "# Context from my IDE setup:\n\n## Open tabs:\n" + strings.Repeat("- main.go: cmd/main.go\n", 20) + "\n## My request for Codex:\n"
	trace := append(revival("a.jsonl", "one", setup+"deploy it"), revival("b.jsonl", "two", setup+"drop the table")...)
	trace[0].Text, trace[7].Text = setup+"fix the parser", setup+"tidy the tests"
	d := checked(trace, checker.Options{})
	for _, format := range report.Formats() {
		text := render(t, d, format)
		wantParts(t, text, "deploy it", "drop the table")
		if format == "text" || format == "html" {
			wantParts(t, text, "fix the parser", "tidy the tests")
		}
		if strings.Contains(text, "IDE setup") {
			t.Errorf("%s quotes what the IDE added", format)
		}
	}
}
