package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
)

// store loses its unsaved writes in a crash.
type store struct {
	unsaved, saved int
	locked, closed bool
	fragile        bool
}

func (s *store) Enabled() []Action {
	actions := []Action{{Name: "idle"}, {Name: "crash", Fault: true}}
	if s.locked {
		return append(actions, Action{Name: "unlock"}, Action{Name: "save"})
	}
	return append(actions, Action{Name: "lock"}, Action{Name: "write", Args: []string{"1"}}, Action{Name: "write", Args: []string{"2"}})
}

var errFragile = errors.New("cannot save")

func (s *store) Apply(a Action) ([]string, error) {
	switch a.Name {
	case "lock", "unlock":
		s.locked = !s.locked
	case "write":
		n, _ := strconv.Atoi(a.Args[0])
		s.unsaved += n
	case "save":
		if s.fragile {
			return nil, errFragile
		}
		s.saved, s.unsaved = s.saved+s.unsaved, 0
	case "crash":
		lost := s.unsaved
		if s.unsaved = 0; lost >= 4 {
			return []string{"lost"}, nil
		}
	}
	return nil, nil
}

func (s *store) Finish() ([]string, error) {
	if s.saved >= 2 && !s.locked {
		return []string{"left-unlocked"}, nil
	}
	return nil, nil
}

func (s *store) Close() error {
	s.closed = true
	return nil
}

func newStore(context.Context) (*store, error) { return &store{}, nil }

var minima = map[string]string{
	"lost":          "[write(2) write(2) crash]",
	"left-unlocked": "[write(2) lock save unlock]",
}

func mustSearch(t *testing.T, start Start[*store], opts Options) Result[*store] {
	t.Helper()
	result, err := Search(t.Context(), start, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEverySeedShrinksToTheMinimum(t *testing.T) {
	for seed := range uint64(100) {
		result := mustSearch(t, newStore, Options{Seed: seed, Runs: 200, Steps: 30, KeepGoing: true})
		if len(result.Failures) != len(minima) {
			t.Fatalf("seed %d: %d failures", seed, len(result.Failures))
		}
		for _, f := range result.Failures {
			if got := fmt.Sprint(f.Steps); got != minima[f.ID] || !f.Minimal || !f.Confirmed || !f.System.closed {
				t.Errorf("seed %d: %s: got %s in %+v", seed, f.ID, got, f)
			}
		}
	}
}

func TestCostlyShrinkingLeavesNoStepToRemove(t *testing.T) {
	for seed := range uint64(100) {
		starts := 0
		counted := func(ctx context.Context) (*store, error) { starts++; return newStore(ctx) }
		result := mustSearch(t, counted, Options{Seed: seed, Runs: 200, Steps: 12, Costly: true})
		if len(result.Failures) != 1 || starts-result.Runs > 30 {
			t.Fatalf("seed %d: %d failures after %d replays", seed, len(result.Failures), starts-result.Runs)
		}
		f := result.Failures[0]
		for i := range f.Steps {
			if run, _ := Replay(t.Context(), newStore, without(f.Steps, i, i+1), f.ID); len(run.Failed) > 0 {
				t.Errorf("seed %d: %v fails without step %d", seed, f.Steps, i+1)
			}
		}
	}
}

func TestSeedDecidesTheRuns(t *testing.T) {
	fired := func(seed uint64) string {
		return fmt.Sprint(mustSearch(t, newStore, Options{Seed: seed, Runs: 20, Steps: 30, KeepGoing: true}).Fired)
	}
	if first := fired(1); first != fired(1) || first == fired(2) {
		t.Errorf("seed 1 gave %s and %s, seed 2 gave %s", first, fired(1), fired(2))
	}
}

func TestMaxFaultsAndCoverage(t *testing.T) {
	result := mustSearch(t, newStore, Options{Runs: 200, Steps: 3, MaxFaults: new(0)})
	if len(result.Failures) != 0 || result.Runs != 200 || result.Steps != 600 || result.Fired["crash"] > 0 || result.Fired["write"]*result.Fired["save"] == 0 {
		t.Errorf("got %+v", result)
	}
}

func TestStoppingKeepsTheFailureSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := Search(ctx, newStore, Options{Runs: 100, Steps: 30, Progress: func(p Progress) {
		if p.Shrinking != "" {
			cancel()
		}
	}})
	if err != nil || !result.Stopped || len(result.Failures) != 1 || result.Failures[0].Minimal || result.Failures[0].Confirmed {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestErrorCarriesItsSteps(t *testing.T) {
	var last *store
	start := func(context.Context) (*store, error) { last = &store{fragile: true}; return last, nil }
	_, err := Search(t.Context(), start, Options{Runs: 100, Steps: 30, KeepGoing: true})
	stepErr, ok := errors.AsType[*StepError](err)
	if !ok || !errors.Is(err, errFragile) || stepErr.Steps[len(stepErr.Steps)-1].Name != "save" || !last.closed {
		t.Errorf("got %#v", err)
	}
}

func TestReplayStopsAtAStepThatIsNotEnabled(t *testing.T) {
	run, err := Replay(t.Context(), newStore, []Action{{Name: "crash"}, {Name: "save"}, {Name: "idle"}})
	if err != nil || len(run.Steps) != 1 || !run.Steps[0].Fault {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestExplainsKeepsDistinctFailuresOfOneRule(t *testing.T) {
	writes := func(steps []Action, size string) bool {
		return slices.ContainsFunc(steps, Action{Name: "write", Args: []string{size}}.Is)
	}
	result := mustSearch(t, newStore, Options{Runs: 2000, Steps: 12, KeepGoing: true, Explains: func(known, steps []Action) bool {
		return !writes(known, "2") || writes(steps, "2")
	}})
	var got []string
	for _, f := range result.Failures {
		if f.ID == "lost" {
			got = append(got, fmt.Sprint(f.Steps))
		}
	}
	if want := []string{minima["lost"], "[write(1) write(1) write(1) write(1) crash]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSimplerStepsTakeThePlaceOfOthers(t *testing.T) {
	simpler := func(a Action) []Action {
		if a.String() == "write(1)" {
			return []Action{{Name: "write", Args: []string{"2"}}}
		}
		return nil
	}
	for seed := range uint64(100) {
		result := mustSearch(t, newStore, Options{Seed: seed, Runs: 200, Steps: 12, Costly: true, Simpler: simpler})
		if f := result.Failures[0]; slices.ContainsFunc(f.Steps, func(a Action) bool { return simpler(a) != nil }) {
			t.Errorf("seed %d: got %v", seed, f.Steps)
		}
	}
}

// stack fails when all that it holds is cut at once.
type stack struct{ height int }

func cut(count int) Action { return Action{Name: "cut", Args: []string{strconv.Itoa(count)}} }

func (s *stack) Enabled() []Action {
	if s.height == 0 {
		return []Action{{Name: "push"}}
	}
	return []Action{{Name: "push"}, cut(s.height)}
}

func (s *stack) Apply(a Action) ([]string, error) {
	if a.Name == "cut" {
		return []string{"emptied"}, nil
	}
	s.height++
	return nil, nil
}

func (*stack) Finish() ([]string, error) { return nil, nil }
func (*stack) Close() error              { return nil }

func TestACountShrinksWithTheStepsThatItCounts(t *testing.T) {
	simpler := func(a Action) []Action {
		if a.Name != "cut" {
			return nil
		}
		count, _ := strconv.Atoi(a.Args[0])
		return []Action{cut(count - 1)}
	}
	start := func(context.Context) (*stack, error) { return &stack{}, nil }
	for seed := range uint64(20) {
		result, err := Search(t.Context(), start, Options{Seed: seed, Runs: 50, Steps: 12, Costly: true, Simpler: simpler})
		if err != nil || len(result.Failures) != 1 || fmt.Sprint(result.Failures[0].Steps) != "[push cut(1)]" {
			t.Errorf("seed %d: got %+v, %v", seed, result.Failures, err)
		}
	}
}
