package program_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/properties/program"
	"github.com/reentry/reentry/spec"
)

// The test binary is the program too, when this variable says what it does at its third count.
const thirdCount = "REENTRY_TEST_THIRD_COUNT"

func TestMain(m *testing.M) {
	if third, set := os.LookupEnv(thirdCount); set {
		serve(third)
		return
	}
	m.Run()
}

// serve writes as a program on Windows may: with a byte order mark, CRLF and blank lines.
func serve(third string) {
	fmt.Print("\ufeff")
	counts := 0
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		answer := `{"events":[]}`
		switch request := requests.Text(); request {
		case `{"op":"reset"}`:
			counts, answer = 0, "{}"
		case `{"op":"actions"}`:
			answer = `{"actions":[{"name":"idle"},{"name":"count","args":{"by":1.0,"of":"sheep"}}]}`
		case `{"op":"take","action":"idle","args":{}}`:
		case `{"op":"take","action":"count","args":{"by":1.0,"of":"sheep"}}`:
			counts++
			if counts == 3 {
				answer = misbehave(third)
			}
		default:
			panic(request)
		}
		fmt.Print(answer, "\r\n\r\n")
	}
}

func misbehave(how string) (answer string) {
	fmt.Fprintln(os.Stderr, "last words")
	switch how {
	case "crash":
		os.Exit(7)
	case "hang":
		time.Sleep(time.Hour)
	case "flood":
		return strings.Repeat("x", 17<<20)
	}
	return how
}

func subjectOf(ctx context.Context, t *testing.T, command string, patience time.Duration) properties.Subject {
	t.Helper()
	p, err := program.New(command, patience)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return properties.Implementation("program", func() (properties.System, error) { return p.Reset(ctx) }, spec.Builtin())
}

func fuzzSelf(ctx context.Context, t *testing.T, third string, patience time.Duration) *checker.Report {
	t.Helper()
	t.Setenv(thirdCount, third)
	report, err := properties.Fuzz(ctx, subjectOf(ctx, t, strconv.Quote(os.Args[0]), patience), properties.Options{Runs: 20, Steps: 8})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAFaultOfTheProgramIsAnErrorWithShrunkSteps(t *testing.T) {
	const count = "count(by=1.0, of=sheep)"
	const end = "its stderr ends:\n  last words\nreached by these steps:\n   1. " + count + "\n   2. " + count + "\n   3. " + count
	for third, want := range map[string]string{
		"crash":                               `no answer to "take" of count: the program ended (exit status 7)`,
		"flood":                               "more than 16 MiB",
		"counting...":                         "print anything else on standard error\nthe program wrote `counting...`",
		`{"events":[`:                         "not one JSON object",
		`{}`:                                  `it must be {"events": [...]}`,
		`{"event":[]}`:                        "/event is no field of the protocol",
		`{"events":[{"id":"p1"}]}`:            `/events/0 has no "kind"`,
		`{"events":[{"kind":"a","id":1}]}`:    "/events/0/id has the wrong type",
		`{"events":[{"kind":"a","okay":1}]}`:  "/events/0/okay is no field of an event",
		`{"events":[{"kind":"a","time":12}]}`: "/events/0/time must be a time",
		`{"error":"one too many"}`:            `answered "take" of count with an error: one too many`,
	} {
		report := fuzzSelf(t.Context(), t, third, time.Minute)
		if len(report.Errors) != 1 || !strings.Contains(report.Errors[0].Message, want) || !strings.HasSuffix(report.Errors[0].Message, end) || report.Verdict == checker.Pass {
			t.Errorf("%s: got %s with %v", third, report.Verdict, report.Errors)
		}
	}
}

func TestAHangIsAnErrorWithTheStepsSoFar(t *testing.T) {
	report := fuzzSelf(t.Context(), t, "hang", 3*time.Second)
	if len(report.Errors) != 1 || !strings.Contains(report.Errors[0].Message, `no answer to "take" of count within 3s`) || strings.Count(report.Errors[0].Message, ". count(") != 3 {
		t.Errorf("got %s with %v", report.Verdict, report.Errors)
	}
}

func TestTheEndOfTheSearchIsNotBlamedOnTheProgram(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if report := fuzzSelf(ctx, t, "hang", time.Hour); len(report.Errors) > 0 || report.Verdict != checker.Inconclusive {
		t.Errorf("got %s with %v", report.Verdict, report.Errors)
	}
}

func TestTheExamples(t *testing.T) {
	for interpreter, file := range map[string]string{"python3": "chat.py", "node": "chat.mjs"} {
		t.Run(file, func(t *testing.T) {
			if exec.Command(interpreter, "--version").Run() != nil {
				t.Skipf("install %s to run this example", interpreter)
			}
			ctx, command := t.Context(), interpreter+" examples/"+file
			careless, careful := subjectOf(ctx, t, command, time.Minute), subjectOf(ctx, t, command+" --careful", time.Minute)
			options := properties.Options{Runs: 20, Require: []string{"undone-stays-undone"}}
			properties.Check(t, careful, options)

			report, err := properties.Fuzz(ctx, careless, options)
			if err != nil || len(report.Findings) != 1 {
				t.Fatalf("got %+v, %v", report, err)
			}
			var steps []string
			for _, step := range report.Findings[0].Steps {
				steps = append(steps, step.Action+step.Args["turns"])
			}
			if got := strings.Join(steps, " "); got != "send undo1 restart" {
				t.Errorf("the steps are %s", got)
			}
			for subject, want := range map[properties.Subject]checker.ReplayOutcome{careless: checker.StillFails, careful: checker.NoLongerFails} {
				replayed, err := properties.Replay(ctx, subject, report.Findings[0], options)
				if err != nil || replayed.Search.Replay == nil || replayed.Search.Replay.Outcome != want {
					t.Errorf("want %s, got %+v, %v", want, replayed, err)
				}
			}
		})
	}
}
