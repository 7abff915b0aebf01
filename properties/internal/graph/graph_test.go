package graph

import (
	"context"
	"fmt"
	"testing"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec"
)

func TestAFullGraphStopsGrowingAndStillFinds(t *testing.T) {
	d, err := spec.ParseDesign("far.design.yaml", []byte(`
state: {x: 0, y: 0}
actions: [{name: right, do: [x = x + 1]}, {name: up, do: [y = y + 1]}]
rules: [{id: near, invariant: x < 4}]`), nil)
	if err != nil {
		t.Fatal(err)
	}
	g := New(machine.New(d.Compiled(), machine.Faults{}))
	g.limit = 3
	for seed := range uint64(20) {
		g.Begin()
		start := func(context.Context) (*Walk, error) { return g.Walk(), nil }
		result, err := explore.Search(t.Context(), start, explore.Options{Seed: seed, Runs: 20, Steps: 20, KeepGoing: true, Shortcut: g.Shortcut})
		if err != nil || len(result.Failures) != 1 || fmt.Sprint(result.Failures[0].Steps) != "[right right right right]" {
			t.Fatalf("seed %d: got %+v, %v", seed, result, err)
		}
		if len(g.nodes) > 2*g.limit+1 {
			t.Fatalf("seed %d: %d states are kept", seed, len(g.nodes))
		}
	}
}
