package properties_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
)

// transcript is a test that keeps all that rapid says to it.
type transcript struct {
	rapid.TB
	text   string
	failed bool
}

func (r *transcript) Logf(format string, args ...any) { r.text += fmt.Sprintf(format, args...) + "\n" }
func (r *transcript) Errorf(format string, args ...any) {
	r.Logf(format, args...)
	r.failed = true
}
func (r *transcript) Fatalf(format string, args ...any) { r.Errorf(format, args...) }
func (r *transcript) Failed() bool                      { return r.failed }
func (r *transcript) FailNow()                          {}

// matches returns the first group of each match in the text.
func (r *transcript) matches(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.text, -1) {
		found = append(found, match[1])
	}
	return found
}

func (r *transcript) drawn() []string    { return r.matches(`\[rapid\] draw step \d+: (\S+)`) }
func (r *transcript) reported() []string { return r.matches(`(?m)^ +\d+\. (\S+)`) }

func rapidCheck(t *testing.T, subject properties.Subject, options properties.Options) *transcript {
	said := &transcript{TB: t}
	properties.RapidCheck(said, subject, options)
	return said
}

func setFlag(t *testing.T, name, value string) {
	before := flag.Lookup(name).Value.String()
	t.Cleanup(func() { _ = flag.Set(name, before) })
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
}

func TestRapidShrinksTheInterleaving(t *testing.T) {
	want := []string{"send", "undo", "restart"}
	for seed := range 20 {
		setFlag(t, "rapid.seed", fmt.Sprint(1000*seed+1))
		said := rapidCheck(t, chatSubject(false), properties.Options{})
		if !said.failed || !slices.Equal(said.drawn(), want) || !slices.Equal(said.reported(), want) {
			t.Errorf("seed %d:\n%s", seed, said.text)
		}
	}
}

func TestTheMinimiserFinishesWhatRapidLeaves(t *testing.T) {
	setFlag(t, "rapid.shrinktime", "0s")
	long := 0
	for seed := range 5 {
		setFlag(t, "rapid.seed", fmt.Sprint(1000*seed+1))
		said := rapidCheck(t, chatSubject(false), properties.Options{})
		if !slices.Equal(said.reported(), []string{"send", "undo", "restart"}) {
			t.Errorf("seed %d:\n%s", seed, said.text)
		}
		if len(said.drawn()) > 3 {
			long++
		}
	}
	if long == 0 {
		t.Error("no run was left to minimise")
	}
}

func TestAFailFileHoldsTheInterleaving(t *testing.T) {
	t.Chdir(t.TempDir())
	setFlag(t, "rapid.nofailfile", "false")
	first := rapidCheck(t, chatSubject(false), properties.Options{})
	if files, _ := filepath.Glob("testdata/rapid/*/*.fail"); len(files) != 1 {
		t.Fatalf("the fail files are %q", files)
	}
	setFlag(t, "rapid.checks", "0") // Only the file can fail now.
	if again := rapidCheck(t, chatSubject(false), properties.Options{}); !again.failed || !slices.Equal(again.drawn(), first.drawn()) {
		t.Errorf("the file gives:\n%s", again.text)
	}
	if mended := rapidCheck(t, chatSubject(true), properties.Options{}); strings.Contains(mended.text, "violated") {
		t.Errorf("the file fails a sound chat:\n%s", mended.text)
	}
}

func TestRapidCheck(t *testing.T) {
	warned, err := spec.Select(spec.Builtin(), spec.Selection{Severity: map[string]string{"undone-stays-undone": "warning"}})
	if err != nil {
		t.Fatal(err)
	}
	lenient := properties.Implementation("chat", func() (properties.System, error) { return &chat{}, nil }, warned)
	for name, c := range map[string]struct {
		subject properties.Subject
		options properties.Options
		fails   bool
		says    string
	}{
		"a pass":            {chatSubject(true), properties.Options{Steps: 7}, false, "(100 runs, 700 steps)"},
		"no faults":         {chatSubject(false), properties.Options{MaxFaults: new(0)}, false, "restart"},
		"a warning":         {lenient, properties.Options{}, false, "is violated, but below"},
		"failing on one":    {lenient, properties.Options{FailOn: checker.Warning}, true, "warning[undone-stays-undone]"},
		"nothing checked":   {always(emitting("undo", "prompt.undid")), properties.Options{}, true, "nothing was checked"},
		"a required rule":   {chatSubject(true), properties.Options{Require: []string{"restore-binds"}}, true, "restore-binds never triggered"},
		"wrong options":     {chatSubject(true), properties.Options{Steps: -1}, true, "cannot be negative"},
		"a design":          {mustParse(t, detour), properties.Options{}, true, "error[outside]"},
		"the initial state": {mustParse(t, "state: {n: 0}\nactions: [{name: up}]\nrules: [{id: up, invariant: n == 1}]"), properties.Options{}, true, "error[up]"},
		"an error": {
			third(func() ([]events.Event, error) { return nil, errors.New("disk full") }), properties.Options{},
			true, "disk full\nreached by these steps:\n   1. count\n   2. count\n   3. count\n",
		},
	} {
		if said := rapidCheck(t, c.subject, c.options); said.failed != c.fails || !strings.Contains(said.text, c.says) {
			t.Errorf("%s:\n%s", name, said.text)
		}
	}
}

func TestAFuzzersInputDecidesTheSteps(t *testing.T) {
	taken := func(input []byte) (steps string) {
		var actions []properties.Action
		for name := range strings.SplitSeq("abcdefgh", "") {
			actions = append(actions, properties.Action{Name: name, Do: func() ([]events.Event, error) { steps += name; return nil, nil }})
		}
		t.Run("", func(t *testing.T) {
			rapid.MakeFuzz(properties.Property(always(actions...), properties.Options{Steps: 20}))(t, input)
		})
		return steps
	}
	const weights, step = 32, 16 // The bytes that rapid reads for each.
	input := make([]byte, weights+20*step)
	_, _ = rand.NewChaCha8([32]byte{}).Read(input)
	whole, cut := taken(input), taken(slices.Concat(input[:weights+5*step], input[weights+6*step:]))
	if len(whole) != 20 || cut != whole[:5]+whole[6:] || strings.Count(whole, whole[:1]) == 20 {
		t.Errorf("the input gives %s, and without the bytes of one step %s", whole, cut)
	}
}

func TestAnInputThatStartsWithZerosLeavesNoActionOut(t *testing.T) {
	taken := map[string]int{}
	var actions []properties.Action
	for name := range strings.SplitSeq("abcdefghijklmnop", "") {
		actions = append(actions, properties.Action{Name: name, Fault: name > "h", Do: func() ([]events.Event, error) { taken[name]++; return nil, nil }})
	}
	const weights, steps = 32, 400
	input := make([]byte, weights+steps*16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(input[weights:])
	rapid.MakeFuzz(properties.Property(always(actions...), properties.Options{Steps: steps}))(t, input)
	if len(taken) != len(actions) {
		t.Errorf("the run took %v", taken)
	}
}

// lock opens after one sequence of keys, and a wrong key jams it. Each
// tumbler is a branch of its own, as the stages of a protocol are.
type lock struct{ tumblers int }

func (l *lock) Actions() (keys []properties.Action) {
	for key := 0; key < 8 && l.tumblers >= 0; key++ {
		keys = append(keys, properties.Action{Name: "press", Args: map[string]string{"key": fmt.Sprint(key)}, Do: func() ([]events.Event, error) {
			return nil, l.press(key)
		}})
	}
	return keys
}

func (l *lock) press(key int) error {
	switch at := l.tumblers; {
	case at == 0 && key == 3, at == 1 && key == 1, at == 2 && key == 4, at == 3 && key == 7, at == 4 && key == 5,
		at == 5 && key == 2, at == 6 && key == 6, at == 7 && key == 0, at == 8 && key == 3:
		l.tumblers++
	case at == 9 && key == 5:
		return errors.New("the lock is open")
	default:
		l.tumblers = -1
	}
	return nil
}

// FuzzLock is meant to fail under -fuzz, where coverage leads to the one run in 8^10 that opens the lock.
func FuzzLock(f *testing.F) {
	subject := properties.Implementation("lock", func() (properties.System, error) { return &lock{}, nil }, spec.Builtin())
	properties.RapidFuzz(f, subject, properties.Options{Steps: 10})
}
