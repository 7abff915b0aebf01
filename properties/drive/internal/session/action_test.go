package session

import (
	"strings"
	"testing"

	"github.com/reentry/reentry/properties/internal/explore"
)

// steps reads actions written as "prompt undo:1".
func steps(text string) (parsed []explore.Action) {
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word, ":")
		parsed = append(parsed, explore.Action{Name: parts[0], Args: parts[1:]})
	}
	return parsed
}

func TestAKnownFaultExplainsRunsThatDoTheSame(t *testing.T) {
	known := steps("prompt compact prompt undo:1")
	for run, want := range map[string]bool{
		"tool kill auto-compact:mid-turn fork undo:2":   true,
		"prompt begin:compaction finish undo:1":         true,
		"prompt compact second-process:undo":            true,
		"prompt undo:1 prompt compact":                  false,
		"begin:turn steer finish undo:1 restart prompt": false,
	} {
		if Explains(known, steps(run)) != want {
			t.Errorf("%s: want %t", run, want)
		}
	}
}

func TestSimplerStepsComeToAnEnd(t *testing.T) {
	var descend func(step explore.Action, depth int)
	descend = func(step explore.Action, depth int) {
		if depth > len(counts) {
			t.Fatalf("%s is still not the simplest", step)
		}
		for _, simpler := range Simpler(step) {
			descend(simpler, depth+1)
		}
	}
	for _, a := range Actions {
		for _, choice := range append([]string{""}, a.Choices...) {
			descend(a.step(choice), 0)
		}
	}
}
