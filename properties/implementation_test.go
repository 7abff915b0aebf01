package properties_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
)

func chatSubject(careful bool) properties.Subject {
	return properties.Implementation("chat", func() (properties.System, error) { return &chat{careful: careful}, nil }, spec.Builtin())
}

// recorder keeps what Check says to a test.
type recorder struct {
	rapid.TB
	logged, failed string
}

func (r *recorder) Logf(format string, args ...any)   { r.logged = fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.failed = fmt.Sprintf(format, args...) }

func TestCheck(t *testing.T) {
	broken, sound, unsure := &recorder{TB: t}, &recorder{TB: t}, &recorder{TB: t}
	properties.Check(broken, chatSubject(false), properties.Options{Seed: 3, Runs: 20})
	properties.Check(sound, chatSubject(true), properties.Options{Runs: 20})
	properties.Check(unsure, chatSubject(true), properties.Options{Runs: 20, Require: []string{"restore-binds"}})
	const want = `
error[undone-stays-undone]: the prompt was undone, but the model gets it again after a restart
   1. send
        > prompt.recorded p1
   2. undo
        > prompt.undone p1
   3. restart [fault]
        > history.restored
        > history.entered p1

FAIL: 1 error in chat (20 runs, `
	if !strings.HasPrefix(broken.failed, want) || !strings.Contains(broken.failed, "seed:             3\n") {
		t.Errorf("a fault gives %s", broken.failed)
	}
	if sound.failed != "" || !strings.Contains(sound.logged, "a sample") {
		t.Errorf("a pass gives %+v", sound)
	}
	if !strings.Contains(unsure.failed, "restore-binds never triggered") {
		t.Errorf("a doubt gives %+v", unsure)
	}
}

func TestMaxFaultsOfAnImplementation(t *testing.T) {
	report := mustFuzz(t, chatSubject(false), properties.Options{Runs: 20, MaxFaults: new(0)})
	if report.Verdict != checker.Pass || fmt.Sprint(report.Search.IdleActions) != "[restart]" {
		t.Errorf("got %s, never fired %v", outcome(report), report.Search.IdleActions)
	}
}

// listed is a System that a function stands for.
type listed func() []properties.Action

func (l listed) Actions() []properties.Action { return l() }

func emitting(name string, kind events.Kind) properties.Action {
	return properties.Action{Name: name, Do: func() ([]events.Event, error) { return []events.Event{{Kind: kind}}, nil }}
}

// third returns a subject that can idle or count, and that calls do at its third count.
func third(do func() ([]events.Event, error)) properties.Subject {
	return properties.Implementation("third", func() (properties.System, error) {
		n := 0
		count := properties.Action{Name: "count", Do: func() ([]events.Event, error) {
			if n++; n == 3 {
				return do()
			}
			return nil, nil
		}}
		return listed(func() []properties.Action { return []properties.Action{count, emitting("idle", "made.up")} }), nil
	}, spec.Builtin())
}

func always(actions ...properties.Action) properties.Subject {
	return properties.Implementation("always", func() (properties.System, error) {
		return listed(func() []properties.Action { return actions }), nil
	}, spec.Builtin())
}

func TestErrorsOfAnImplementation(t *testing.T) {
	const steps = "\nreached by these steps:\n   1. count\n   2. count\n   3. count"
	idle := emitting("idle", events.TurnStarted)
	for _, c := range []struct {
		subject      properties.Subject
		starts, ends string
	}{
		{third(func() ([]events.Event, error) { return nil, errors.New("disk full") }), "disk full" + steps, steps},
		{third(func() ([]events.Event, error) { panic("oops") }), "panic: oops\n", steps},
		{third(func() ([]events.Event, error) { return []events.Event{{}}, nil }), "an event has no Kind" + steps, ""},
		{always(idle, idle), "the action idle is listed twice", "in the initial state"},
		{always(properties.Action{Name: "idle"}), `the action "idle" needs both`, ""},
		{properties.Implementation("", func() (properties.System, error) { return nil, errors.New("no disk") }, spec.Builtin()), "cannot start a run: no disk", ""},
	} {
		report := mustFuzz(t, c.subject, properties.Options{})
		if len(report.Errors) != 1 || !strings.HasPrefix(report.Errors[0].Message, c.starts) || !strings.HasSuffix(report.Errors[0].Message, c.ends) || report.Verdict == checker.Pass {
			t.Errorf("want %q, got %s with %v", c.starts, report.Verdict, report.Errors)
		}
	}
}

func TestEventsThatTriggerNothingAreNoPass(t *testing.T) {
	report := mustFuzz(t, always(emitting("undo", "prompt.undid")), properties.Options{Runs: 2})
	if report.Verdict != checker.Inconclusive || !strings.Contains(fmt.Sprint(report.Search.Remarks), "prompt.undid") {
		t.Errorf("got %s with %q", report.Verdict, report.Search.Remarks)
	}
}

// asker asks once, and then may be able to go on.
type asker struct {
	asked, goesOn bool
	open          *int
}

func (a *asker) Actions() []properties.Action {
	if a.asked && !a.goesOn {
		return nil
	}
	return []properties.Action{{Name: "ask", Do: func() ([]events.Event, error) { a.asked = true; return []events.Event{{Kind: "asked"}}, nil }}}
}

func (a *asker) Close() error {
	*a.open--
	return nil
}

func TestAnObligationFailsOnlyWhereNoActionIsLeft(t *testing.T) {
	policy, err := spec.ParsePolicy("answers.policy.yaml", []byte(`kinds: [asked, answered]
rules: [{id: answered, invariant: event.kind == "asked" implies eventually event.kind == "answered"}]`))
	if err != nil {
		t.Fatal(err)
	}
	for goesOn, want := range map[bool]string{true: "pass", false: "fail answered[ask]"} {
		open := 0
		start := func() (properties.System, error) { open++; return &asker{goesOn: goesOn, open: &open}, nil }
		if got := outcome(mustFuzz(t, properties.Implementation("asker", start, []*spec.Policy{policy}), properties.Options{Runs: 5})); got != want || open != 0 {
			t.Errorf("got %s with %d runs not closed, want %s", got, open, want)
		}
	}
}

func TestAFailureThatDoesNotRepeatSaysSo(t *testing.T) {
	once := []events.Event{{Kind: events.ContextSwitched}}
	report := mustFuzz(t, third(func() (emitted []events.Event, _ error) { emitted, once = once, nil; return emitted, nil }), properties.Options{Runs: 5})
	if report.Verdict != checker.Fail || !strings.Contains(fmt.Sprint(report.Search.Remarks), "did not violate checkpoint-before-switch again") {
		t.Errorf("got %s with %q", report.Verdict, report.Search.Remarks)
	}
}

func TestCheckTakesARapidTest(t *testing.T) {
	said := &transcript{TB: t}
	rapid.Check(said, func(t *rapid.T) {
		properties.Check(t, chatSubject(false), properties.Options{Seed: rapid.Uint64().Draw(t, "seed"), Runs: 10})
	})
	if !said.failed || !strings.Contains(said.text, "error[undone-stays-undone]") {
		t.Error(said.text)
	}
}

func TestLongRunsOfCheapStepsGoOnToASampleThatCanPass(t *testing.T) {
	report := mustFuzz(t, always(emitting("restart", events.HistoryRestored), emitting("undo", events.PromptUndone)), properties.Options{Steps: 400})
	if report.Search.Runs != 100 {
		t.Errorf("got %s after %d runs", report.Verdict, report.Search.Runs)
	}
}

func TestReplayOfAnImplementation(t *testing.T) {
	for _, c := range []struct {
		careful           bool
		rule, steps, want string
		options           properties.Options
		says              string
	}{
		{false, "undone-stays-undone", "send undo restart send", "fail undone-stays-undone[send undo restart]", properties.Options{}, "still violates"},
		{true, "undone-stays-undone", "send undo restart", "pass", properties.Options{}, "now holds"},
		{true, "undone-stays-undone", "send undo undo", "pass", properties.Options{}, "step 3, undo, is no longer enabled"},
		{true, "undone-stays-undone", "send undo reboot", "inconclusive", properties.Options{}, "no action reboot"},
		{true, "of-old", "send undo restart", "inconclusive", properties.Options{}, "not in force"},
		{false, "undone-stays-undone", "send undo restart", "inconclusive", properties.Options{MaxFaults: new(0)}, "past --max-faults"},
	} {
		saved := checker.Finding{Rule: c.rule}
		for action := range strings.FieldsSeq(c.steps) {
			saved.Steps = append(saved.Steps, checker.Step{Action: action})
		}
		report, err := properties.Replay(t.Context(), chatSubject(c.careful), saved, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if said := fmt.Sprint(report.Search.Remarks, report.Doubts); outcome(report) != c.want || !strings.Contains(said, c.says) {
			t.Errorf("%s: got %s with %s", c.steps, outcome(report), said)
		}
	}
}
